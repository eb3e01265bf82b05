#include "tool/commands/RewriteCommand.h"

#include "tool/commands/Batch.h"
#include "tool/commands/PassDescriptions.h"
#include "tool/support/Output.h"

#include "llvm/Support/Process.h"

namespace mirfix {
namespace {

class RewriteCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  Error checkModes() const;
  Error readOptions();
  Error checkPasses(const Pipeline &Groups) const;
  Expected<std::vector<FileJob>> planJobs(Reporter &Out);

  std::vector<std::string> Arguments;
  std::optional<std::string> PassNames, OutputPath, Explain, BisectLimit,
      LlcName;
  std::optional<unsigned> Jobs;
  bool ListPasses = false;
  BatchSettings Batch;
  JobSettings &Each = Batch.Each;
  Pipeline Passes;
  InputLoader Loader;
};

} // namespace

void RewriteCommand::addOptions(Options &O) {
  O.positionals("FILE", Arguments,
                "MIR files, directories of them, or - for standard input");
  O.value("passes", "A,B", PassNames,
          "The passes to run, in order; llvm:NAME is one of LLVM's. Default: "
          "cleanup");
  O.value("llc", "PATH", LlcName,
          "The compiler that runs the llvm: passes. Default: the built-in one");
  O.value("o", "FILE", OutputPath,
          "Write the result there, not to standard output");
  O.flag("i", Each.InPlace,
         "Rewrite the files in place. The passes must be named");
  O.flag("rewrite-tests", Each.RewriteTests,
         "Let -i change the instructions of a regression test");
  O.flag("diff", Each.Diff, "Print a unified diff of what would change");
  O.flag("check", Each.Check,
         "Print a warning for each rewrite that would be made");
  O.outputFormat("For --check, -i or -o FILE: text, json or github");
  O.target(Loader.Flags);
  O.repeated("function", "REGEX", Each.Functions.Patterns,
             "Touch only the functions whose names match");
  O.repeated("lines", "A:B", Each.Functions.Lines,
             "Touch only the functions on these lines");
  O.value("changed-since", "REV", Each.Functions.Revision,
          "Touch only the functions changed since this branch left REV");
  O.value("stdin-filename", "PATH", Loader.StdinName,
          "The file that standard input stands for");
  O.flag("validate", Each.Validate,
         "Keep only the changes that a proof or runs confirm");
  O.validator(Each.Validator);
  O.value("test", "CMD", Each.Test,
          "Keep only the rewrites under which CMD still succeeds");
  O.repeated("test-arg", "ARG", Each.TestArguments,
             "One more argument for CMD");
  O.jobs(Jobs);
  O.timeout(Each.Timeout, "Give up on a file after this much processor time");
  O.flag("list-passes", ListPasses, "List the passes");
  O.value("explain", "PASS", Explain,
          "Describe a pass; llvm:NAME lists LLVM's");
  O.flag("stats", Each.Stats, "Count each pass's rewrites");
  O.flag("print-changed", Each.PrintChanged,
         "Print a function after each pass that changes it");
  O.flag("verify-each", Each.VerifyEach,
         "Run the machine verifier after each pass");
  O.value("opt-bisect-limit", "N", BisectLimit,
          "Make and list the first N rewrites, or all for -1");
}

Error RewriteCommand::checkModes() const {
  bool Reports = Each.Check || Each.Diff;
  if (Arguments.empty())
    return usageError("no input; name a file, a directory or -, or see --help");
  if (Each.InPlace + OutputPath.has_value() + Reports > 1)
    return usageError("choose one of -i, -o, and --check or --diff");
  if (OutputPath == "")
    return usageError("-o needs a file name");
  if (Each.InPlace && is_contained(Arguments, "-"))
    return usageError("-i cannot rewrite standard input");
  if (Each.Format != OutputFormat::Text &&
      (Each.Diff ||
       (Each.writesOutputPath() && isStandardOutput(Each.OutputPath))))
    return usageError("--output-format needs standard output to itself; use "
                      "--check without --diff, -i or -o FILE");
  if (!Each.TestArguments.empty() && !Each.Test)
    return usageError("--test-arg needs --test");
  return Each.Functions.check();
}

Error RewriteCommand::readOptions() {
  if (Arguments.empty() && !Loader.StdinName.empty())
    Arguments = {"-"};
  if (LlcName) {
    if (Error E = Llc::find(*LlcName).moveInto(Each.Compiler))
      return E;
    makeCrashesCheap();
  }
  if (Error E =
          parsePipeline(PassNames.value_or("cleanup"), LlcName.has_value())
              .moveInto(Passes))
    return E;
  if (BisectLimit) {
    Batch.Bisect = {SIZE_MAX};
    if (BisectLimit != "-1" &&
        StringRef(*BisectLimit).getAsInteger(10, Batch.Bisect->Limit))
      return usageError("--opt-bisect-limit: '" + *BisectLimit +
                        "' is not a count or -1");
  }
  Each.OutputPath = OutputPath.value_or("-");
  // A test script may write to a fixed path, so two run at once only on
  // request.
  Batch.Jobs = Jobs.value_or(Each.Test ? 1 : availableCores());
  Each.Colour = Each.Diff && sys::Process::StandardOutIsDisplayed() &&
                sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
                sys::Process::GetEnv("TERM") != "dumb";
  return checkModes();
}

Error RewriteCommand::checkPasses(const Pipeline &Groups) const {
  const GpuTarget &Target = Loader.Flags;
  if (!Target.CPU.empty() && !isSupportedGpu(Target.CPU) &&
      any_of(Groups, [](const PassGroup &Group) {
        return std::holds_alternative<RewritePassList>(Group);
      }))
    return usageError(
        "-mcpu=" + Target.CPU +
        " is not supported: the rewriting passes are for gfx6 to gfx12.0");
  return Error::success();
}

/// Reports the faults that cost only some of the files.
Expected<std::vector<FileJob>> RewriteCommand::planJobs(Reporter &Out) {
  bool AnyFailed = false;
  std::vector<ConfiguredInput> Inputs = Loader.findAll(Arguments, [&](Error E) {
    AnyFailed = true;
    Out.fail(std::move(E));
  });
  std::vector<FileJob> Planned;
  if (Each.writesOutputPath() && AnyFailed)
    return Planned;
  if (Each.writesOutputPath() && Inputs.size() != 1)
    return usageError(
        "found " + Twine(Inputs.size()) +
        " input files; for any number but one, use -i, --check or --diff");

  for (ConfiguredInput &Input : Inputs) {
    if (Input.IsExcluded) {
      if (Each.writesOutputPath())
        Planned.push_back({std::move(Input), nullptr});
      continue;
    }
    if (Each.InPlace && !PassNames && !Input.Passes)
      return usageError("-i needs the passes to be named, by -passes or in "
                        ".gcn-mirfix.yaml, because a test's input is often "
                        "wasteful on purpose");
    const Pipeline *Own = PassNames || !Input.Passes ? &Passes : Input.Passes;
    if (Error E = checkPasses(*Own))
      return E;
    Planned.push_back({std::move(Input), Own});
  }
  return Planned;
}

Expected<ExitCode> RewriteCommand::run(Reporter &Out) {
  if (ListPasses)
    return Out.printHelp(listPasses());
  if (Explain) {
    Expected<std::string> Text = explainPass(*Explain);
    if (!Text)
      return Text.takeError();
    return Out.printHelp(*Text);
  }
  Each.Format = Out.format();
  if (Error E = readOptions())
    return E;
  Expected<std::vector<FileJob>> Planned = planJobs(Out);
  if (!Planned)
    return Planned.takeError();
  return runBatch(*Planned, Batch, Out);
}

std::unique_ptr<Command> makeRewriteCommand() {
  return std::make_unique<RewriteCommand>();
}

} // namespace mirfix
