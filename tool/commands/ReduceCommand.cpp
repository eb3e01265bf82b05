// Reads the options of `reduce`, checks the input and the test, and keeps the
// output file up to date.

#include "tool/commands/ReduceCommand.h"

#include "tool/mir/Parts.h"
#include "tool/reduce/Candidates.h"
#include "tool/reduce/MiscompileTest.h"
#include "tool/reduce/Reducer.h"
#include "tool/search/CommandTest.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Files.h"
#include "tool/support/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace mirfix {
namespace {

class ReduceCommand : public Command {
public:
  void addOptions(Options &O) override;
  ExitCode run() override {
    Error Failure = reduceInput();
    return Failure ? report(std::move(Failure)) : ExitCode::Done;
  }

private:
  Error checkUsage() const;
  TestCommand testCommand() const;
  Expected<GpuTarget> chooseTarget(const MirFile &File) const;
  Expected<std::unique_ptr<Test>> createTest() const;
  Error reduceInput() const;

  std::string Input, Output;
  std::optional<std::string> SuccessCommand, CrashCommand, Passes;
  std::vector<std::string> Arguments;
  bool Miscompile = false, PreserveDebugEnvironment = false;
  std::optional<double> Timeout;
  unsigned Jobs = 1;
  GpuTarget Flags;
  ValidateOptions Validating;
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
  O.value("passes", "A,B", Passes, "The passes for --miscompile");
  O.value("timeout", "SECONDS", Timeout,
          "End CMD after this long (default: 10 times its first run)");
  O.value("j", "N", Jobs, "Test N candidates at once (default: 1)");
  O.flag("preserve-debug-environment", PreserveDebugEnvironment,
         "Let LLVM's tools symbolize stack traces and dump core");
  O.target(Flags);
  Validating.addTo(O);
}

Error ReduceCommand::checkUsage() const {
  if (SuccessCommand.has_value() + CrashCommand.has_value() + Miscompile != 1)
    return usageError("reduce needs one of --test, --crash and --miscompile");
  if (Miscompile != Passes.has_value())
    return usageError("--miscompile and -passes go together");
  if (Miscompile && !Arguments.empty())
    return usageError("--test-arg needs --test or --crash");
  if (Output.empty())
    return usageError("reduce needs -o OUT");
  if (Timeout && !(*Timeout > 0 && *Timeout < 1e9))
    return usageError("--timeout needs a positive number of seconds");
  if (Jobs == 0)
    return usageError("-j needs at least 1");
  if (sys::fs::equivalent(Input, Output))
    return errorIn(Output, "this is the input, which reduce never changes");
  return Error::success();
}

TestCommand ReduceCommand::testCommand() const {
  return {SuccessCommand.value_or(CrashCommand.value_or("")), Arguments, Input,
          std::optional<Seconds>(Timeout), Jobs};
}

/// The first of the file's targets that can read it. An llc call in the test
/// command counts for more than the file, and the flags for more than that.
Expected<GpuTarget> ReduceCommand::chooseTarget(const MirFile &File) const {
  GpuTarget Given = Flags;
  for (const GpuTarget &Called :
       runLineTargets("RUN: " + join(testCommand().words(), " ")))
    for (auto Part :
         {&GpuTarget::Triple, &GpuTarget::CPU, &GpuTarget::Features})
      if ((Given.*Part).empty())
        Given.*Part = Called.*Part;

  std::string FirstFailure;
  for (const GpuTarget &Target : findTargets(File, {Given})) {
    auto Read = mapParts(File, Target, availableCores(),
                         [](ParsedFile &) { return std::string(); });
    if (Read)
      return Target;
    if (std::string Failure = toString(Read.takeError()); FirstFailure.empty())
      FirstFailure = std::move(Failure);
  }
  return createStringError(FirstFailure);
}

Expected<std::unique_ptr<Test>> ReduceCommand::createTest() const {
  if (Miscompile) {
    Expected<Pipeline> Parsed = parsePipeline(*Passes);
    if (!Parsed)
      return Parsed.takeError();
    return std::make_unique<MiscompileTest>(Input, *Parsed, Flags, Validating,
                                            Jobs,
                                            std::optional<Seconds>(Timeout));
  }
  // As llvm-reduce does: symbolizing a crash takes far longer than the crash.
  if (!PreserveDebugEnvironment) {
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/0);
    sys::Process::PreventCoreFiles();
  }
  return CrashCommand ? createCrashTest(testCommand())
                      : createSuccessTest(testCommand());
}

Error checkTest(const MirFile &File, Test &T) {
  Expected<bool> Passed = T.passes(File.text());
  if (!Passed)
    return Passed.takeError();
  if (!*Passed)
    return errorIn(File.path(),
                   "the input is not interesting: " + T.describeLastRun());
  Passed = T.passes("");
  if (!Passed)
    return Passed.takeError();
  if (*Passed)
    return usageError("an empty file is interesting too, so the test does not "
                      "depend on the input: " +
                      T.describeLastRun());
  return Error::success();
}

/// A pipe or a terminal would get every version, one after another.
bool canBeReplaced(StringRef Path) {
  return Path != "-" &&
         (!sys::fs::exists(Path) || sys::fs::is_regular_file(Path));
}

Error ReduceCommand::reduceInput() const {
  if (Error Failure = checkUsage())
    return Failure;
  Expected<std::unique_ptr<Test>> T = createTest();
  if (!T)
    return T.takeError();
  Expected<std::unique_ptr<MemoryBuffer>> Buffer = readInput(Input);
  if (!Buffer)
    return Buffer.takeError();
  MirFile File(Input, (*Buffer)->getBuffer());
  Expected<GpuTarget> Target = chooseTarget(File);
  if (!Target)
    return Target.takeError();
  if (File.functions().empty())
    return errorIn(Input, "there is no machine function to reduce");

  if (!Miscompile && needsRepair(File))
    errs() << Input << ": note: llc cannot read this file as it is; "
           << "gcn-mirfix -passes=repair mends it\n";

  ReductionProgress Progress(**T);
  if (Error Failure = checkTest(File, **T))
    return Failure;
  if (std::string Goal = (*T)->describeGoal(); !Goal.empty())
    errs() << "looking for: " << Goal << "\n";
  bool SavesEach = canBeReplaced(Output);
  auto Save = [&](StringRef Text) {
    return SavesEach ? writeOutput(Output, Text) : Error::success();
  };
  if (Error Failure = Save(File.text()))
    return Failure;
  Progress.setText(File.text());
  Progress.log("input");

  Expected<std::string> Best = reduce(File, *Target, **T, Progress, Save);
  if (!Best)
    return Best.takeError();
  Progress.log("result");
  return SavesEach ? Error::success() : writeOutput(Output, *Best);
}

} // namespace

std::unique_ptr<Command> makeReduceCommand() {
  return std::make_unique<ReduceCommand>();
}

} // namespace mirfix
