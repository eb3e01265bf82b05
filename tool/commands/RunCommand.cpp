#include "tool/commands/RunCommand.h"

#include "tool/commands/InputLoader.h"
#include "tool/interpreter/InputOptions.h"
#include "tool/interpreter/Transcript.h"
#include "tool/mir/Parts.h"
#include "tool/mir/SourceMap.h"
#include "tool/support/Escape.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace mirfix {
namespace {

class RunCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  Error readInputs();
  Expected<StringSet<>> chooseFunctions(const MirFile &File) const;
  Expected<std::vector<Transcript>> runFunctions(const MirInput &Input) const;

  std::string Path;
  std::optional<std::string> Function, Favourites;
  std::vector<std::string> Sets;
  InputLoader Loader;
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
  O.target(Loader.Flags);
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

Expected<std::vector<Transcript>>
RunCommand::runFunctions(const MirInput &Input) const {
  const MirFile &File = Input.file();
  Expected<StringSet<>> Chosen = chooseFunctions(File);
  if (!Chosen)
    return Chosen.takeError();
  auto IsChosen = [&](const FunctionText &F) {
    return Chosen->contains(F.Name);
  };
  auto Run = [&](const ParsedFunction &Each) {
    setActivity("running function '" + Each.Text.Name + "'");
    SourceMap Map(File, Each);
    return transcribe(decodeFunction(Each.MF, {&Map, /*KeepText=*/true}), Given,
                      With);
  };
  std::vector<Transcript> Runs;
  if (Error E = withValidTarget(
          File, findTargets(File, Input.choice()), [&](auto Order) {
            return mapFunctions(File, Order.front(), availableCores(), Run,
                                IsChosen)
                .moveInto(Runs);
          }))
    return E;
  return Runs;
}

Expected<ExitCode> RunCommand::run(Reporter &Out) {
  if (Error E = readInputs())
    return E;
  Expected<MirInput> Input = Loader.load(Path);
  if (!Input)
    return Input.takeError();
  Expected<std::vector<Transcript>> Runs =
      runIsolated(Input->file().path(), [&] { return runFunctions(*Input); });
  if (!Runs)
    return Runs.takeError();
  ExitCode Code = ExitCode::Done;
  std::string Text;
  for (const Transcript &Run : *Runs) {
    Text += escapeLines(Run.Text);
    if (!Run.Ended)
      Code = ExitCode::Unjudged;
  }
  Out.printOutput(Text);
  return Code;
}

} // namespace

std::unique_ptr<Command> makeRunCommand() {
  return std::make_unique<RunCommand>();
}

} // namespace mirfix
