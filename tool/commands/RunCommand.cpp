#include "tool/commands/RunCommand.h"

#include "tool/commands/InputLoader.h"
#include "tool/commands/RunArguments.h"
#include "tool/commands/RunLaunch.h"
#include "tool/commands/RunOptions.h"
#include "tool/interpreter/Transcript.h"
#include "tool/mir/SourceMap.h"
#include "tool/mir/Translation.h"
#include "tool/support/Escape.h"
#include "tool/support/Workers.h"

#include "llvm/Support/Regex.h"

namespace mirfix {
namespace {

/// What the child process has left for its parent to print.
struct RunOutcome {
  Report Printed;
  ExitCode Code = ExitCode::Done;

  auto fields() { return std::tie(Printed, Code); }
};

class RunCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  bool launches() const { return Grid || Group || !Arguments.empty(); }
  Error readWaveOptions();
  Error readLaunchOptions();
  Expected<std::vector<unsigned>> chooseFunctions(const MirFile &File) const;
  ExitCode runWaves(const ParsedFile &File,
                    ArrayRef<const ParsedFunction *> Chosen, Report &Out) const;
  Expected<RunOutcome> runFile(const MirInput &Input,
                               OutputFormat Format) const;

  std::string Path;
  std::optional<std::string> Function, Favourites, Grid, Group;
  std::optional<uint64_t> Seed;
  std::vector<std::string> Sets, Arguments;
  InputLoader Loader;
  Inputs Given;
  TranscriptOptions With;
  LaunchRequest Request;
};

void RunCommand::addOptions(Options &O) {
  O.positional("FILE", Path, "A MIR file, or - for standard input");
  O.value("function", "NAME", Function,
          "Run only this function, or those that match it as a regex");
  O.value("grid", "X[,Y[,Z]]", Grid,
          "Launch a kernel with this many work-items");
  O.value("group", "X[,Y[,Z]]", Group,
          "Put this many work-items in a workgroup");
  O.repeated("arg", "TYPE[N]=V,V", Arguments,
             "Give the kernel its next argument: a value such as f32=2.5, or a "
             "buffer such as 'i32[64]=0..63' or 'u8[16]=@FILE'");
  O.repeated("set", "REG=A,B", Sets,
             "Give a register these values on entry, repeated over the lanes, "
             "or with *ADDRESS=VALUE a word of memory");
  O.value("seed", "N", Seed, "Vary the other inputs");
  O.value("favour", "A,B", Favourites,
          "Make these values common among the other inputs");
  O.flag("wide-literals", Given.KeepsWideLiterals,
         "Read a 64-bit literal as written, although the hardware has only 32 "
         "bits for it");
  O.flag("check-waits", With.ChecksWaits,
         "Note each use of a load's result that no wait covers");
  O.flag("ignore-fences", With.IgnoresFences,
         "Let memory stay as it is at a fence");
  O.flag("trace", With.ShowsEachInstruction,
         "Show each instruction with EXEC and its results");
  O.value("max-steps", "N", With.MaxSteps,
          "Give up on a function or a launch after this many steps");
  O.outputFormat("text, json or github");
  O.target(Loader.Flags);
}

Error RunCommand::readWaveOptions() {
  Given.Seed = Seed.value_or(0);
  for (const std::string &Set : Sets)
    if (Error E = parseSetOption(Set, Given))
      return E;
  return Favourites ? parseFavourOption(*Favourites, Given) : Error::success();
}

Error RunCommand::readLaunchOptions() {
  if (!Sets.empty() || Seed || Favourites || Given.KeepsWideLiterals ||
      With.ShowsEachInstruction || With.ChecksWaits || With.IgnoresFences)
    return usageError(
        "--set, --seed, --favour, --wide-literals, --check-waits, "
        "--ignore-fences and --trace are for a "
        "single wave, and can't go with --grid, --group or --arg");
  Request.MaxSteps = With.MaxSteps.value_or(Request.MaxSteps);
  if (Error E = Grid ? parseExtent("--grid", *Grid, Request.Dimensions)
                           .moveInto(Request.Grid)
                     : Error::success())
    return E;
  if (Error E = Group ? parseExtent("--group", *Group, Request.Dimensions)
                            .moveInto(Request.Group)
                      : Error::success())
    return E;
  for (const std::string &Text : Arguments)
    if (Error E =
            parseArgument(Text).moveInto(Request.Arguments.emplace_back()))
      return E;
  return Error::success();
}

Expected<std::vector<unsigned>>
RunCommand::chooseFunctions(const MirFile &File) const {
  std::vector<unsigned> Chosen;
  Regex Pattern(Function.value_or(".*"));
  for (auto [Index, Each] : enumerate(File.functions())) {
    if (Each.Name == Function)
      return std::vector<unsigned>{unsigned(Index)};
    if (Pattern.isValid() && Pattern.match(Each.Name))
      Chosen.push_back(Index);
  }
  if (Chosen.empty() && Function)
    return errorIn(Path, "no function matches '" + *Function + "'");
  return Chosen;
}

/// As text, a transcript is printed while it grows, so a long one takes no
/// memory.
ExitCode RunCommand::runWaves(const ParsedFile &File,
                              ArrayRef<const ParsedFunction *> Chosen,
                              Report &Out) const {
  Reporter Direct;
  ExitCode Code = ExitCode::Done;
  for (const ParsedFunction &Each : make_pointee_range(Chosen)) {
    setActivity("running function '" + Each.Text.Name + "'");
    SourceMap Map(File.file(), Each);
    Diagnostic Record = toDiagnostic(File.file().errorAt(Each.Text.Text, ""));
    bool IsComplete =
        transcribe(decodeFunction(Each.MF, {&Map, /*KeepText=*/true}), Given,
                   With, [&](StringRef Lines) {
                     if (Out.Format == OutputFormat::Text)
                       Direct.printOutput(escapeLines(Lines));
                     else
                       Record.Message += Lines;
                   });
    Code = worstOf(Code, IsComplete ? ExitCode::Done : ExitCode::Unjudged);
    Record.Level = IsComplete ? Severity::Note : Severity::Warning;
    Record.Function = Each.Text.Name;
    if (Out.Format != OutputFormat::Text)
      Out.addFinding(Record);
  }
  return Direct.finish(Code);
}

Expected<RunOutcome> RunCommand::runFile(const MirInput &Input,
                                         OutputFormat Format) const {
  const MirFile &File = Input.file();
  Expected<std::vector<unsigned>> Chosen = chooseFunctions(File);
  if (!Chosen)
    return Chosen.takeError();
  // A kernel may call any function, and a part may need another.
  std::optional<ParsedFile> Parsed;
  if (Error E = withValidTarget(
          File, findTargets(File, Input.choice()), [&](auto Order) {
            if (!launches())
              Parsed = expectedToOptional(
                  ParsedFile::parse(File, Order.front(), *Chosen));
            Error E =
                Parsed
                    ? Error::success()
                    : ParsedFile::parse(File, Order.front()).moveInto(Parsed);
            if (!E)
              return E;
            Diagnostic Failure = toDiagnostic(std::move(E));
            Failure.IsInvalidInput = true;
            return toError(std::move(Failure));
          }))
    return E;
  // A function of another version may have been skipped, with a note.
  std::vector<const ParsedFunction *> Read;
  for (unsigned Index : *Chosen)
    if (const ParsedFunction *Each = Parsed->find(File.functions()[Index].Name))
      Read.push_back(Each);
  bool SkipsSome = Read.size() < Chosen->size();

  RunOutcome Outcome{{Format}, SkipsSome ? ExitCode::Unjudged : ExitCode::Done};
  if (SkipsSome && Read.empty())
    return Outcome;
  if (!launches())
    Outcome.Code =
        worstOf(Outcome.Code, runWaves(*Parsed, Read, Outcome.Printed));
  else if (Error E = reportLaunch(*Parsed, Read, Request, Outcome.Printed)
                         .moveInto(Outcome.Code))
    return E;
  return Outcome;
}

Expected<ExitCode> RunCommand::run(Reporter &Out) {
  if (Error E = launches() ? readLaunchOptions() : readWaveOptions())
    return E;
  Expected<MirInput> Input = Loader.load(Path);
  if (!Input)
    return Input.takeError();
  for (const Diagnostic &Note : readingNotes(Input->file()))
    Out.diagnose(Note);
  Expected<RunOutcome> Outcome = runIsolated(
      Input->file().path(), [&] { return runFile(*Input, Out.format()); });
  if (!Outcome)
    return Outcome.takeError();
  Out.print(Outcome->Printed);
  return Outcome->Code;
}

} // namespace

std::unique_ptr<Command> makeRunCommand() {
  return std::make_unique<RunCommand>();
}

} // namespace mirfix
