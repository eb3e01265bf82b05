#include "tool/commands/RewriteCommand.h"

#include "passes/PassTable.h"
#include "tool/commands/Batch.h"
#include "tool/commands/Config.h"
#include "tool/commands/Inputs.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Workers.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

namespace mirfix {
namespace {

class RewriteCommand : public Command {
public:
  void addOptions(Options &O) override;
  ExitCode run() override;

private:
  Error checkModes() const;
  Error readOptions();
  Error checkPasses(const Pipeline &Stages) const;
  Expected<std::vector<FileJob>> planJobs(ExitCode &Code);

  std::vector<std::string> Arguments;
  std::optional<std::string> PassNames, OutputPath, Explain, BisectLimit;
  std::optional<unsigned> Jobs;
  std::string Format = "text", StdinName;
  bool ListPasses = false;
  GpuTarget Target;
  BatchSettings Batch;
  JobSettings &Each = Batch.Each;
  Pipeline Passes;
  ConfigFinder Configs;
};

} // namespace

void RewriteCommand::addOptions(Options &O) {
  O.positionals("FILE", Arguments,
                "MIR files, directories of them, or - for standard input");
  O.value("passes", "A,B", PassNames,
          "The passes to run, in order. Default: cleanup");
  O.value("o", "FILE", OutputPath,
          "Write the result there, not to standard output");
  O.flag("i", Each.InPlace,
         "Rewrite the files in place. The passes must be named");
  O.flag("diff", Each.Diff, "Print a unified diff of what would change");
  O.flag("check", Each.Check,
         "Print a warning for each rewrite that would be made");
  O.value("output-format", "FORMAT", Format,
          "For --check: text, json or github");
  O.target(Target);
  O.repeated("function", "REGEX", Each.Functions.Patterns,
             "Touch only the functions whose names match");
  O.repeated("lines", "A:B", Each.Functions.Lines,
             "Touch only the functions on these lines");
  O.value("changed-since", "REV", Each.Functions.Revision,
          "Touch only the functions that differ from this git revision");
  O.value("stdin-filename", "PATH", StdinName,
          "The file that standard input stands for");
  O.flag("validate", Each.Validate,
         "Keep only the changes that pass a check by execution");
  Each.Validator.addTo(O);
  O.value("test", "CMD", Each.Test,
          "Keep only the rewrites under which CMD still succeeds");
  O.repeated("test-arg", "ARG", Each.TestArguments,
             "One more argument for CMD");
  O.jobs(Jobs);
  O.flag("list-passes", ListPasses, "List the passes");
  O.value("explain", "PASS", Explain, "Describe a pass, with an example");
  O.flag("stats", Each.Stats, "Count each pass's rewrites");
  O.flag("print-changed", Each.PrintChanged,
         "Print a function after each pass that changes it");
  O.flag("verify-each", Each.VerifyEach,
         "Run the machine verifier after each pass");
  O.value("opt-bisect-limit", "N", BisectLimit,
          "Make and list the first N rewrites, or all for -1");
}

static ExitCode listPasses() {
  std::string List;
  for (const PassHelp *Pass : allPasses())
    List += formatv("{0,-16}{1}\n", Pass->Name, Pass->Summary);
  return printOutput(List);
}

static std::string indented(StringRef Lines) {
  std::string Result;
  while (!Lines.empty())
    if (StringRef Line = takeLine(Lines); Line == "\n")
      Result += Line;
    else
      Result += ("    " + Line).str();
  return Result;
}

static ExitCode explain(StringRef Name) {
  Expected<const PassHelp *> Found = findPass(Name);
  if (!Found)
    return report(Found.takeError());
  const PassHelp &Pass = **Found;
  std::string Text = formatv("{0}: {1}\n", Pass.Name, Pass.Summary);
  if (!Pass.Description.empty())
    Text += formatv("\n{0}\n", Pass.Description.trim());
  if (!Pass.Before.empty())
    Text += "\nBefore:\n\n" + indented(Pass.Before) + "\nAfter:\n\n" +
            indented(Pass.After);
  return printOutput(Text);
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
  if (Each.Format != OutputFormat::Text && (!Each.Check || Each.Diff))
    return usageError("--output-format needs --check, without --diff");
  if (!Each.TestArguments.empty() && !Each.Test)
    return usageError("--test-arg needs --test");
  return Each.Functions.check();
}

Error RewriteCommand::readOptions() {
  if (Arguments.empty() && !StdinName.empty())
    Arguments = {"-"};
  if (Error E = parsePipeline(PassNames.value_or("cleanup")).moveInto(Passes))
    return E;
  if (Error E = parseOutputFormat(Format).moveInto(Each.Format))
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

Error RewriteCommand::checkPasses(const Pipeline &Stages) const {
  if (!Target.CPU.empty() && !isSupportedGpu(Target.CPU) &&
      any_of(Stages, [](const Stage &S) { return !S.Rewrites.empty(); }))
    return usageError(
        "-mcpu=" + Target.CPU +
        " is not supported: the rewriting passes are for gfx9 and gfx10");
  return Error::success();
}

/// Reports the faults that cost only some of the files, and sets Code for them.
Expected<std::vector<FileJob>> RewriteCommand::planJobs(ExitCode &Code) {
  auto Failed = [&](Error E) { Code = report(std::move(E)); };
  std::vector<InputFile> Inputs = findInputs(Arguments, Failed);
  if (Inputs.size() != 1 && !Each.InPlace && !Each.Check && !Each.Diff)
    return usageError(
        "found " + Twine(Inputs.size()) +
        " input files; for any number but one, use -i, --check or --diff");

  std::vector<FileJob> Planned;
  for (auto &[Path, Size] : Inputs) {
    std::string Name = Path != "-"         ? Path
                       : StdinName.empty() ? "<stdin>"
                                           : StdinName;
    const Config *Project = nullptr;
    if (Error E = Configs.find(Name).moveInto(Project))
      Failed(std::move(E));
    if (!Project)
      continue;
    FileJob Job = {Path, Name, Size, nullptr, {Target, Project->Target}};
    if (!Project->excludes(Name)) {
      if (Each.InPlace && !PassNames && !Project->Passes)
        return usageError(
            "-i needs the passes to be named, by -passes or in "
            ".gcn-mirfix.yaml, "
            "because a test's input is often wasteful on purpose");
      Job.Passes = PassNames || !Project->Passes ? &Passes : &*Project->Passes;
      if (Error E = checkPasses(*Job.Passes))
        return E;
    } else if (Each.InPlace || Each.Check || Each.Diff) {
      continue;
    }
    Planned.push_back(std::move(Job));
  }
  return Planned;
}

ExitCode RewriteCommand::run() {
  if (ListPasses)
    return listPasses();
  if (Explain)
    return explain(*Explain);
  if (Error E = readOptions())
    return report(std::move(E));
  ExitCode Code = ExitCode::Done;
  Expected<std::vector<FileJob>> Planned = planJobs(Code);
  if (!Planned)
    return report(Planned.takeError());
  return worstOf(Code, runBatch(*Planned, Batch));
}

std::unique_ptr<Command> makeRewriteCommand() {
  return std::make_unique<RewriteCommand>();
}

} // namespace mirfix
