// Reads the options of `blame`, gives each file to a worker, and makes a test
// of the first fault.

#include "tool/commands/BlameCommand.h"

#include "tool/blame/Calls.h"
#include "tool/blame/Reproducer.h"
#include "tool/commands/BlameReport.h"
#include "tool/commands/InputLoader.h"
#include "tool/commands/ProgressLine.h"
#include "tool/support/Files.h"
#include "tool/support/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace mirfix {
namespace {

struct BlamedFile {
  Report Text;
  BlameTotals Totals;
  bool HasFailed = false;
  /// With only the file's first fault, if it has any.
  std::optional<CallFindings> Fault;

  auto fields() { return std::tie(Text, Totals, HasFailed, Fault); }
};

class BlameCommand : public Command {
public:
  void addOptions(Options &O) override;
  Expected<ExitCode> run(Reporter &Out) override;

private:
  Error readOptions(Reporter &Out);
  Error findInputs(Reporter &Out);
  Expected<BlameInput> load(const ConfiguredInput &From);
  Expected<BlamedFile> blameFile(const ConfiguredInput &From,
                                 OutputFormat Format);
  Error writeTest(const ConfiguredInput &From, const CallFindings &Call,
                  Reporter &Out);

  std::vector<std::string> Arguments, FlagWords;
  std::optional<std::string> LlcName, OutputPath;
  std::optional<Seconds> Timeout;
  BlameOptions With;
  InputLoader Loader;

  std::optional<Llc> Compiler;
  std::optional<LlcFlags> Flags;
  std::vector<ConfiguredInput> Inputs;
  /// It is read once, here, because both a worker and -o need it.
  std::unique_ptr<MemoryBuffer> StandardInput;
};

} // namespace

void BlameCommand::addOptions(Options &O) {
  O.positionals("FILE", Arguments,
                "Files of IR, bitcode or MIR, or directories of them");
  O.value("llc", "PATH", LlcName,
          "The compiler to check. Default: llc, or llc-22 if that is too old");
  O.value("o", "TEST", OutputPath, "Write a reduced test of the first fault");
  O.flag("all", With.JudgesEachPass, "Give a verdict for every pass");
  O.validator(With.Validator);
  O.outputFormat("text, json or github");
  O.target(Loader.Flags);
  O.jobs(With.Jobs);
  O.timeout(Timeout, "End a run of llc, or a comparison, after this long");
  O.trailing(FlagWords, "Flags after -- go to llc. Without them, each file's "
                        "RUN lines give the flags.");
}

Error BlameCommand::readOptions(Reporter &Out) {
  if (Arguments.empty())
    return usageError("no input; name a file or a directory, or see --help");
  if (OutputPath && (OutputPath->empty() || isStandardOutput(*OutputPath)))
    return usageError("-o needs the name of a file");
  if (!FlagWords.empty()) {
    std::vector<std::string> Files;
    Flags.emplace(FlagWords, Files);
    if (!Files.empty())
      return usageError("'" + Files.front() +
                        "' is not a flag for llc; inputs go before --");
    if (Flags->has("o"))
      return usageError("llc's output is not kept; -o before -- writes a test");
    Flags = Flags->without({"x"});
  }
  if (Error E = (LlcName ? Llc::find(*LlcName) : Llc::findDefault())
                    .moveInto(Compiler))
    return E;
  if (!LlcName)
    Out.diagnose(
        noteIn("", "checking " + Compiler->path() + "; --llc names another"));
  return Error::success();
}

Error BlameCommand::findInputs(Reporter &Out) {
  Loader.Extensions = {".ll", ".bc", ".mir"};
  Inputs = Loader.findAll(Arguments, [&](Error E) { Out.fail(std::move(E)); });
  erase_if(Inputs, std::mem_fn(&ConfiguredInput::IsExcluded));
  for (ConfiguredInput &Input : Inputs) {
    if (OutputPath && sys::fs::equivalent(Input.Request.Path, *OutputPath))
      return errorIn(*OutputPath,
                     "this is an input, which blame never changes");
    if (Input.Request.Path == "-")
      if (Error E = readTextOrBitcode("-").moveInto(StandardInput))
        return E;
  }
  return Error::success();
}

/// Also sets the time limits for this input.
Expected<BlameInput> BlameCommand::load(const ConfiguredInput &From) {
  std::unique_ptr<MemoryBuffer> Own;
  if (From.Request.Path != "-")
    if (Error E = readTextOrBitcode(From.Request.Path).moveInto(Own))
      return E;
  StringRef Bytes = (Own ? Own : StandardInput)->getBuffer();
  if (is_contained({".cl", ".c", ".cpp", ".hip"},
                   sys::path::extension(From.Request.Name)))
    return errorIn(From.Request.Name,
                   "this is source code; clang makes IR of it with -S "
                   "-emit-llvm, and for HIP --offload-device-only");
  // Bitcode holds about ten times as much code as text does.
  Compiler->Timeout = Timeout.value_or(
      defaultTimeout(Bytes.size() * (isBitcodeFile(Bytes) ? 10 : 1)));
  setTimeout(Timeout || With.Validator.Runs == 0
                 ? std::optional(Compiler->Timeout)
                 : std::nullopt);
  return BlameInput(From.Request.Name, Bytes);
}

Expected<BlamedFile> BlameCommand::blameFile(const ConfiguredInput &From,
                                             OutputFormat Format) {
  Expected<BlameInput> Input = load(From);
  if (!Input)
    return Input.takeError();
  Expected<LlcCalls> Found = findCalls(*Input, Flags, From.Request.Target);
  if (!Found)
    return Found.takeError();
  BlamedFile Result = {.Text = {Format}};
  for (const Diagnostic &Note : Found->Notes)
    Result.Text.addDiagnostic(Note);

  BlameOptions Own = With;
  Own.Jobs = std::max<size_t>(With.Jobs / Inputs.size(), 1);
  for (const LlcFlags &Call : Found->Calls) {
    Expected<CallFindings> Judged =
        blameCall(*Compiler, Input->forLlc(), Call, Own);
    if (!Judged) {
      Diagnostic Failure =
          toDiagnostic(inFile(From.Request.Name, Judged.takeError()));
      Failure.Details = "  with " + Call.text();
      // Such a RUN line is for another version, or for a build with assertions.
      if (!Flags && StringRef(Failure.Message)
                        .contains("Unknown command line argument")) {
        Failure.Level = Severity::Warning;
        Failure.Message.insert(0, "skipped a RUN line: ");
      }
      Result.Text.addDiagnostic(Failure);
      Result.HasFailed |= Failure.Level == Severity::Error;
      continue;
    }
    Result.Totals.add(*Judged);
    reportFindings(*Judged, *Input, *Compiler, Result.Text);
    auto First = find_if(Judged->Findings, std::mem_fn(&Finding::isFault));
    if (!Result.Fault && First != Judged->Findings.end())
      Result.Fault = {Judged->Pipeline, {*First}};
  }
  return Result;
}

Error BlameCommand::writeTest(const ConfiguredInput &From,
                              const CallFindings &Call, Reporter &Out) {
  Expected<BlameInput> Input = load(From);
  if (!Input)
    return Input.takeError();
  Expected<Reproducer> Test =
      makeReproducer({*Compiler, Input->forLlc(), Call.Pipeline,
                      Call.Findings.front(), With, *OutputPath});
  if (!Test)
    return Test.takeError();
  std::optional<Diagnostic> Links = hardLinkNote(*OutputPath);
  if (Error E = writeOutput(*OutputPath, Test->Text))
    return E;
  if (Links)
    Out.diagnose(*Links);
  if (!Test->IsMir && StringRef(*OutputPath).ends_with(".mir"))
    Out.diagnose(noteIn(*OutputPath, "this test is IR, so give it a name that "
                                     "ends in .ll before you commit it"));

  Diagnostic Done =
      noteIn(*OutputPath, "wrote " + *OutputPath + ": " + Test->Size);
  if (!Test->ShrinkCommand.empty())
    Done.Details = "  to shrink it: " + Test->ShrinkCommand;
  Report Printed = {Out.format()};
  Printed.addVerdict(Done);
  Out.print(Printed);
  return Error::success();
}

Expected<ExitCode> BlameCommand::run(Reporter &Out) {
  if (Error E = readOptions(Out))
    return E;
  if (Error E = findInputs(Out))
    return E;
  makeCrashesCheap();

  ProgressLine Progress;
  auto Tick = [&](size_t Finished, StringRef Activity) {
    Progress.show(Finished, Inputs.size(), Activity);
  };
  BlameTotals Totals;
  bool HasFailed = false;
  std::optional<std::pair<size_t, CallFindings>> FirstFault;
  runTasks(
      Inputs.size(), {.Jobs = With.Jobs, .Tick = Tick},
      [&](size_t Index) { return blameFile(Inputs[Index], Out.format()); },
      [&](size_t Index, Expected<BlamedFile> File) {
        Progress.clear();
        HasFailed |= !File || File->HasFailed;
        if (!File)
          return Out.fail(inFile(Inputs[Index].Request.Name, File.takeError()));
        Out.print(File->Text);
        Totals.add(File->Totals);
        if (File->Fault && !FirstFault)
          FirstFault.emplace(Index, std::move(*File->Fault));
      });

  // Asking for the version takes a run, which a correct input is spared.
  if (LlcName && (HasFailed || Totals.exitCode() != ExitCode::Done))
    if (std::optional<unsigned> Version = Compiler->version();
        Version && *Version < VersionRange::Oldest)
      return usageError(formatv("{0} is version {1}, and only the MIR of "
                                "version {2} or later can be judged",
                                *LlcName, *Version, VersionRange::Oldest));
  if (Totals.Calls == 0 && !HasFailed)
    return usageError("nothing to check: no input has a RUN line in which llc "
                      "compiles it for amdgcn; give llc's flags after --");
  if (Totals.Calls != 0 && Out.format() == OutputFormat::Text)
    Out.printOutput(Totals.text());
  if (OutputPath && FirstFault)
    if (Error E = writeTest(Inputs[FirstFault->first], FirstFault->second, Out))
      return E;
  if (OutputPath && !FirstFault)
    Out.diagnose(noteIn(*OutputPath, "not written, as no fault was found"));
  return HasFailed ? ExitCode::Failed : Totals.exitCode();
}

std::unique_ptr<Command> makeBlameCommand() {
  return std::make_unique<BlameCommand>();
}

} // namespace mirfix
