// Reads the options of `reduce`, checks the input and the test, and keeps the
// output file up to date.

#include "tool/commands/ReduceCommand.h"

#include "tool/commands/InputLoader.h"
#include "tool/mir/Parts.h"
#include "tool/mir/Translation.h"
#include "tool/pipeline/Llc.h"
#include "tool/reduce/Candidates.h"
#include "tool/reduce/MiscompileTest.h"
#include "tool/reduce/Reducer.h"
#include "tool/search/CommandTest.h"
#include "tool/support/Output.h"
#include "tool/syntax/OffRegions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace mirfix {
namespace {

class ReduceCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  Error checkUsage() const;
  TestCommand testCommand() const;
  Error adoptTargetOfTest();
  Expected<std::unique_ptr<Test>> createTest(const ConfiguredInput &From);
  std::string reproducingCommand(const GpuTarget &Target) const;
  Error reduceFile(const MirFile &File, const GpuTarget &Target, Test &T,
                   Reporter &Out) const;

  std::string Input, Output;
  std::optional<std::string> SuccessCommand, CrashCommand, Passes, LlcName;
  std::vector<std::string> Arguments;
  bool Miscompile = false, PreserveDebugEnvironment = false;
  std::optional<Seconds> Timeout;
  unsigned Jobs = 1;
  InputLoader Loader;
  ValidateOptions Validating;
  /// The passes of --miscompile.
  Pipeline Groups;
};

void ReduceCommand::addOptions(Options &O) {
  O.positional("FILE", Input, "The file to reduce. It is never changed");
  O.value("o", "OUT", Output, "Where to keep the best result so far");
  O.value("test", "CMD", SuccessCommand,
          "Keep the candidates on which CMD exits with 0");
  O.value("crash", "CMD", CrashCommand,
          "Keep those on which CMD fails as it does on FILE; {} is the path");
  O.repeated("test-arg", "ARG", Arguments,
             "An argument for CMD, before the candidate's path");
  O.flag("miscompile", Miscompile,
         "Keep those whose behaviour is changed by -passes");
  O.value("passes", "A,B", Passes,
          "The passes for --miscompile; llvm:NAME is one of LLVM's");
  O.value("llc", "PATH", LlcName,
          "The compiler that runs the llvm: passes. Default: the built-in one");
  O.timeout(Timeout,
            "End CMD after this long (default: 10 times its first run)");
  O.value("j", "N", Jobs, "Test N candidates at once (default: 1)");
  O.flag("preserve-debug-environment", PreserveDebugEnvironment,
         "Let LLVM's tools symbolize stack traces and dump core");
  O.target(Loader.Flags);
  O.validator(Validating);
}

Error ReduceCommand::checkUsage() const {
  if (SuccessCommand.has_value() + CrashCommand.has_value() + Miscompile != 1)
    return usageError("reduce needs one of --test, --crash and --miscompile");
  if (Passes && !Miscompile)
    return usageError("--miscompile and -passes go together");
  if (LlcName && !Miscompile)
    return usageError("--llc needs --miscompile; CMD names its own programs");
  if (Miscompile && !Arguments.empty())
    return usageError("--test-arg needs --test or --crash");
  if (Output.empty())
    return usageError("reduce needs -o OUT");
  if (Jobs == 0)
    return usageError("-j needs at least 1");
  if (sys::fs::equivalent(Input, Output))
    return errorIn(Output, "this is the input, which reduce never changes");
  return Error::success();
}

TestCommand ReduceCommand::testCommand() const {
  return {SuccessCommand.value_or(CrashCommand.value_or("")), Arguments, Input,
          Timeout, Jobs};
}

/// An llc call in the test command counts for more than the file, and the flags
/// for more than that.
Error ReduceCommand::adoptTargetOfTest() {
  if (Miscompile)
    return Error::success();
  Expected<std::vector<std::string>> Words = testCommand().words();
  if (!Words)
    return Words.takeError();
  for (const GpuTarget &Called : runLineTargets("RUN: " + join(*Words, " ")))
    for (auto Part :
         {&GpuTarget::Triple, &GpuTarget::CPU, &GpuTarget::Features})
      if ((Loader.Flags.*Part).empty())
        Loader.Flags.*Part = Called.*Part;
  return Error::success();
}

/// The first of the file's targets for which it is valid.
Expected<GpuTarget> chooseTarget(const MirInput &Input) {
  const MirFile &File = Input.file();
  GpuTarget Chosen;
  if (Error E = withValidTarget(
          File, findTargets(File, Input.choice()), [&](auto Order) {
            Chosen = Order.front();
            auto Read = [&] {
              return readFunctions(File, Chosen, availableCores());
            };
            return runIsolated(File.path(), Read).takeError();
          }))
    return E;
  return Chosen;
}

Expected<std::unique_ptr<Test>>
ReduceCommand::createTest(const ConfiguredInput &From) {
  if (!PreserveDebugEnvironment)
    makeCrashesCheap();
  if (Miscompile) {
    if (!Passes && !From.Passes)
      return usageError("--miscompile and -passes go together");
    if (!Passes)
      Groups = *From.Passes;
    else if (Error E =
                 parsePipeline(*Passes, LlcName.has_value()).moveInto(Groups))
      return E;
    std::optional<Llc> Compiler;
    if (LlcName) {
      if (Error E = Llc::find(*LlcName).moveInto(Compiler))
        return E;
      Compiler->Timeout = defaultTimeout(From.Size);
    }
    return std::make_unique<MiscompileTest>(From.Request.Name, Groups,
                                            From.Request.Target, Validating,
                                            Jobs, Timeout, Compiler);
  }
  return CrashCommand ? createCrashTest(testCommand())
                      : createSuccessTest(testCommand());
}

/// For a RUN line. It is empty for --test, which says only yes or no.
std::string ReduceCommand::reproducingCommand(const GpuTarget &Target) const {
  std::vector<std::string> Words;
  if (CrashCommand) {
    Words = cantFail(testCommand().wordsFor("%s"));
  } else if (Miscompile) {
    const auto *OnlyLLVMs = Groups.size() == 1
                                ? std::get_if<LLVMPassList>(&Groups.front())
                                : nullptr;
    LlcFlags Flags(Target);
    Words = {OnlyLLVMs ? "llc" : "gcn-mirfix"};
    append_range(Words, Flags.words());
    if (OnlyLLVMs) {
      append_values(Words, "-run-pass=" + join(*OnlyLLVMs, ","), "-o", "-");
    } else {
      append_values(Words, "-passes=" + printPipeline(Groups), "--validate");
      if (LlcName)
        Words.push_back("--llc=" + *LlcName);
      if (Validating.Seed != 0)
        Words.push_back("--seed=" + utostr(Validating.Seed));
      if (Validating.Runs != 0)
        Words.push_back("--runs=" + utostr(Validating.Runs));
    }
    Words.emplace_back("%s");
  }
  return quoteForLit(Words);
}

/// Puts the command in the first RUN line, unless the text has that already.
std::string withRunLine(StringRef Text, StringRef Command) {
  std::string Line = ("# RUN: " + Command + lineEndingOf(Text)).str();
  std::string Result = Text.str();
  if (!Command.empty() && !Text.contains(Line))
    Result.insert(Text.size() - withoutByteOrderMark(Text).size(), Line);
  return Result;
}

Error checkTest(const MirFile &File, Test &T) {
  Expected<bool> Passed = T.passes(File.text());
  if (!Passed)
    return Passed.takeError();
  if (!*Passed)
    return T.errorAfterRun(File.path(), "the input is not interesting");
  Passed = T.passes("");
  if (!Passed)
    return Passed.takeError();
  if (*Passed)
    return T.errorAfterRun("", "an empty file is interesting too, so the test "
                               "does not depend on the input");
  return Error::success();
}

Error ReduceCommand::reduceFile(const MirFile &File, const GpuTarget &Target,
                                Test &T, Reporter &Out) const {
  ReductionProgress Progress(T);
  if (Error Failure = checkTest(File, T))
    return Failure;
  if (std::string Goal = T.describeGoal(); !Goal.empty())
    Out.log("looking for: " + Goal + "\n");
  // The test sees the new RUN line too, and it is left out if it is in the way.
  std::string Start = withRunLine(File.text(), reproducingCommand(Target));
  Expected<bool> AcceptsLine = T.passes(Start);
  if (!AcceptsLine)
    return AcceptsLine.takeError();
  if (!*AcceptsLine)
    Start = File.text();
  // A stream would get every version, one after another.
  bool SavesEach = !isStream(Output);
  auto Save = [&](StringRef Text) {
    return SavesEach ? writeOutput(Output, Text) : Error::success();
  };
  std::optional<Diagnostic> Links = hardLinkNote(Output);
  if (Error Failure = Save(Start))
    return Failure;
  if (Links)
    Out.diagnose(*Links);
  Progress.setText(File.text());
  Progress.log("input");

  Expected<std::string> Best =
      reduce(MirFile(File.path(), Start), Target, T, Progress, Save);
  if (!Best)
    return Best.takeError();
  if (!SavesEach)
    if (Error Failure = writeOutput(Output, *Best))
      return Failure;
  Expected<bool> StillPasses = T.passesAgain(*Best);
  if (!StillPasses)
    return StillPasses.takeError();
  Progress.log("result");
  if (!*StillPasses)
    return T.errorAfterRun("", "the test is flaky, so the result cannot be "
                               "trusted; it was interesting once, but now");
  return Error::success();
}

Expected<ExitCode> ReduceCommand::run(Reporter &Out) {
  if (Error Failure = checkUsage())
    return Failure;
  if (Error Failure = adoptTargetOfTest())
    return Failure;
  Expected<ConfiguredInput> Configured = Loader.configure(Input);
  if (!Configured)
    return Configured.takeError();
  Expected<std::unique_ptr<Test>> T = createTest(*Configured);
  if (!T)
    return T.takeError();
  Expected<MirInput> Loaded = MirInput::read(Configured->Request);
  if (!Loaded)
    return Loaded.takeError();
  const MirFile &File = Loaded->file();
  if (Error Failure = checkMarkers(File))
    return Failure;
  if (Validating.Runs == 0)
    setTimeout(defaultTimeout(File.text().size()));
  Expected<GpuTarget> Target = chooseTarget(*Loaded);
  if (!Target)
    return Target.takeError();
  for (const Diagnostic &Note : readingNotes(File))
    Out.diagnose(Note);
  if (File.functions().empty())
    return errorIn(File.path(), "there is no machine function to reduce");
  if (!Miscompile && needsRepair(File))
    Out.diagnose(noteIn(File.path(), "llc cannot read this file as it is; "
                                     "gcn-mirfix -passes=repair mends it"));
  if (Error Failure = reduceFile(File, *Target, **T, Out))
    return Failure;
  return ExitCode::Done;
}

} // namespace

std::unique_ptr<Command> makeReduceCommand() {
  return std::make_unique<ReduceCommand>();
}

} // namespace mirfix
