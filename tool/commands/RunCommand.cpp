#include "tool/commands/RunCommand.h"

#include "tool/commands/LoadedFile.h"
#include "tool/interpreter/InputOptions.h"
#include "tool/interpreter/Transcript.h"
#include "tool/mir/SourceMap.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Wire.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace mirfix {
namespace {

class RunCommand : public Command {
public:
  void addOptions(Options &O) override;
  ExitCode run() override;

private:
  Error readInputs();
  Expected<StringSet<>> chooseFunctions(const MirFile &File) const;
  std::string runPart(const ParsedFile &Part, const StringSet<> &Chosen) const;
  Expected<std::vector<std::string>> runFile();

  std::string Path;
  std::optional<std::string> Function, Favourites;
  std::vector<std::string> Sets;
  GpuTarget Flags;
  Inputs Given;
  TranscriptOptions With;
};

void RunCommand::addOptions(Options &O) {
  O.positional("FILE", Path, "A MIR file, or - for standard input");
  O.value("function", "NAME", Function,
          "Run only this function, or those that match it as a regex");
  O.repeated("set", "REG=A,B", Sets,
             "Give a register these values on entry, repeated over the lanes");
  O.value("seed", "N", Given.Seed, "Vary the other inputs");
  O.value("favour", "A,B", Favourites,
          "Make these values common among the other inputs");
  O.flag("wide-literals", Given.KeepsWideLiterals,
         "Read a 64-bit literal as written, although the hardware has only 32 "
         "bits for it");
  O.flag("trace", With.ShowsEachInstruction,
         "Show each instruction with EXEC and its results");
  O.value("max-steps", "N", With.MaxSteps,
          "Give up on a function after this many steps");
  O.target(Flags);
}

Error RunCommand::readInputs() {
  for (const std::string &Set : Sets)
    if (Error E = parseSetOption(Set, Given))
      return E;
  return Favourites ? parseFavourOption(*Favourites, Given) : Error::success();
}

Expected<StringSet<>> RunCommand::chooseFunctions(const MirFile &File) const {
  StringSet<> Chosen;
  Regex Pattern(Function.value_or(".*"));
  for (const FunctionText &Each : File.functions()) {
    if (Each.Name == Function)
      return StringSet<>{Each.Name};
    if (Pattern.isValid() && Pattern.match(Each.Name))
      Chosen.insert(Each.Name);
  }
  if (Chosen.empty() && Function)
    return errorIn(Path, "no function matches '" + *Function + "'");
  return Chosen;
}

std::string RunCommand::runPart(const ParsedFile &Part,
                                const StringSet<> &Chosen) const {
  std::vector<Transcript> Runs;
  for (const ParsedFunction &Each : Part.functions()) {
    if (!Chosen.contains(Each.Text.Name))
      continue;
    setActivity("running function '" + Each.Text.Name + "'");
    SourceMap Map(Part.file(), Each);
    Runs.push_back(transcribe(
        decodeFunction(Each.MF, {&Map, /*KeepText=*/true}), Given, With));
  }
  return encode(std::move(Runs));
}

Expected<std::vector<std::string>> RunCommand::runFile() {
  if (Error E = readInputs())
    return E;
  Expected<std::unique_ptr<LoadedFile>> Loaded = loadFile(Path, Flags);
  if (!Loaded)
    return Loaded.takeError();
  const MirFile &File = (*Loaded)->File;
  Expected<StringSet<>> Chosen = chooseFunctions(File);
  if (!Chosen)
    return Chosen.takeError();
  return mapPartsContained(
      File, (*Loaded)->Targets[0], availableCores(),
      [&](ParsedFile &Part) { return runPart(Part, *Chosen); },
      [&](const FunctionText &Each) { return Chosen->contains(Each.Name); });
}

ExitCode RunCommand::run() {
  Expected<std::vector<std::string>> Parts = runFile();
  if (!Parts)
    return report(Parts.takeError());
  ExitCode Code = ExitCode::Done;
  std::string Text;
  for (const std::string &Part : *Parts) {
    for (const Transcript &Run : decode<std::vector<Transcript>>(Part)) {
      Text += Run.Text;
      if (!Run.Ended)
        Code = ExitCode::Unjudged;
    }
  }
  return worstOf(Code, printOutput(Text));
}

} // namespace

std::unique_ptr<Command> makeRunCommand() {
  return std::make_unique<RunCommand>();
}

} // namespace mirfix
