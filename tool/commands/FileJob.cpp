#include "tool/commands/FileJob.h"

#include "tool/commands/VerdictReport.h"
#include "tool/mir/Translation.h"
#include "tool/pipeline/CheckedPipeline.h"
#include "tool/support/Diff.h"
#include "tool/support/Escape.h"
#include "tool/support/Output.h"
#include "tool/syntax/OffRegions.h"
#include "tool/syntax/RunLines.h"
#include "tool/tidy/FileCheckRule.h"
#include "tool/tidy/TextPass.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

struct JobRun {
  Position positionOf(const Rewrite &R) const {
    return File.positionOf(File.text().substr(R.Offset));
  }
  Diagnostic describe(Severity Level, const Rewrite &R) const {
    return {Level, File.path().str(), positionOf(R), R.What,
            "",    R.Function,        R.Pass};
  }
  Error holdBack(Pipeline &Passes, PipelineOptions Options);
  void logBisection(ArrayRef<Rewrite> Rewrites, const Bisection &Bisect);
  void reportValidation(const Validation &Validated);
  void listFindings(ArrayRef<Rewrite> Rewrites);
  Error write(ArrayRef<TextEdit> Edits);
  Error deliver(const CheckedResult &Result);
  Error run(unsigned Jobs, std::optional<Bisection> Bisect);

  const FileJob &Job;
  const JobSettings &Settings;
  const MirFile &File;
  FileReport &Outcome;
  /// Whether the output is the input, so that an edit to it could be lost.
  bool ReplacesInput =
      Settings.InPlace ||
      (!isStream(Settings.OutputPath) &&
       sys::fs::equivalent(Job.Input.Request.Path, Settings.OutputPath));
};

} // namespace

static std::vector<PassCount> countRewrites(ArrayRef<Rewrite> Rewrites) {
  StringMap<std::pair<size_t, StringSet<>>> ByPass;
  for (const Rewrite &R : Rewrites) {
    auto &[Count, Functions] = ByPass[R.Pass];
    ++Count;
    if (!R.Function.empty())
      Functions.insert(R.Function);
  }
  std::vector<PassCount> Counts;
  for (const auto &[Pass, Own] : ByPass)
    Counts.push_back({Pass.str(), Own.first, Own.second.size()});
  return Counts;
}

static bool onlyTidies(const PassGroup &Group) {
  const auto *Text = std::get_if<const TextPass *>(&Group);
  return Text && isTidyPass((*Text)->Help.Name);
}

/// Takes out the passes that change instructions, and counts what they would
/// have done.
Error JobRun::holdBack(Pipeline &Passes, PipelineOptions Options) {
  Pipeline Held = Passes;
  erase_if(Held, onlyTidies);
  erase_if(Passes, std::not_fn(onlyTidies));
  Options.ListsRewrites = true;
  Options.PrintChanged = false;
  Expected<PipelineResult> Result = runPipeline(File, Held, Options);
  if (!Result)
    return Result.takeError();
  Outcome.HeldBack = countRewrites(Result->Rewrites);
  Outcome.Unsupported = Result->Unsupported;
  Outcome.OtherGpu = Result->OtherGpu;
  return Error::success();
}

void JobRun::logBisection(ArrayRef<Rewrite> Rewrites, const Bisection &Bisect) {
  for (const Rewrite &R : Rewrites)
    Outcome.Text.addLog(
        escapeLine(formatv("BISECT: running rewrite ({0}) {1} on {2}:{3}: {4}",
                           Bisect.Made + ++Outcome.Bisected, R.Pass,
                           File.path(), positionOf(R).Line,
                           R.What.empty() ? "no change" : R.What)
                       .str()) +
        "\n");
}

void JobRun::reportValidation(const Validation &Validated) {
  Outcome.Verdicts = Validated.Verdicts;
  for (const auto &[Function, Result, Culprit] : Validated.Rejected) {
    Outcome.Code = worstOf(Outcome.Code, Result.exitCode());
    Outcome.Text.addDiagnostic(
        describeVerdict(File.path(), File.positionOf(Function->place()),
                        Function->Name, Result));
    if (!Culprit)
      continue;
    Diagnostic Note = describe(Severity::Note, *Culprit);
    Note.Message.insert(0, "the rewrite at fault: ");
    Outcome.Text.addDiagnostic(Note);
  }
}

void JobRun::listFindings(ArrayRef<Rewrite> Rewrites) {
  std::vector<std::pair<size_t, const Rewrite *>> ByOffset;
  for (const Rewrite &R : Rewrites)
    ByOffset.emplace_back(R.Offset, &R);
  sort(ByOffset);
  for (const Rewrite *R : make_second_range(ByOffset))
    Outcome.Text.addFinding(describe(Severity::Warning, *R));
}

Error JobRun::write(ArrayRef<TextEdit> Edits) {
  StringRef Path =
      Settings.InPlace ? Job.Input.Request.Path : Settings.OutputPath;
  std::optional<Diagnostic> Links = hardLinkNote(Path);
  if (Error E = ReplacesInput ? rewriteFile(Path, File.text(), Edits)
                              : writeOutput(Path, File.text(), Edits))
    return E;
  if (Links)
    Outcome.Text.addDiagnostic(*Links);
  return Error::success();
}

Error JobRun::deliver(const CheckedResult &Result) {
  const PipelineResult &Proposed = Result.Proposed;
  if (Settings.Check || Settings.Diff) {
    if (Proposed.Edits.empty())
      return Error::success();
    Outcome.Code = worstOf(Outcome.Code, ExitCode::WouldChange);
    if (Settings.Check)
      listFindings(Proposed.Rewrites);
    if (Settings.Diff)
      Outcome.Hunks = diffHunks(File.text(), Proposed.Edits, Settings.Colour);
    return Error::success();
  }
  if (Settings.InPlace && Result.accepted().empty())
    return Error::success();
  if (Error E = write(Result.accepted()))
    return E;
  // The passes of `tidy` see to it that CHECK lines stay true.
  if (Settings.InPlace && !Settings.Test &&
      !all_of(Proposed.Rewrites, [](auto &R) { return isTidyPass(R.Pass); }) &&
      hasFileCheckLines(File.text()))
    Outcome.Text.addDiagnostic(
        noteIn(File.path(), "its CHECK lines may now be outdated; "
                            "update_mir_test_checks.py regenerates them"));
  return Error::success();
}

Error JobRun::run(unsigned Jobs, std::optional<Bisection> Bisect) {
  Outcome.Unmatched = Settings.Functions.findUnmatched(File);
  // This is the only input, so the command fails.
  if (Settings.writesOutputPath() && !Outcome.Unmatched.empty())
    return Error::success();
  if (!Job.Passes)
    return deliver({});
  PipelineOptions Options = {Job.Input.Request.Target, Jobs,
                             Settings.VerifyEach, Settings.PrintChanged};
  std::optional<Llc> Compiler = Settings.Compiler;
  if (Compiler) {
    Compiler->Timeout =
        Settings.Timeout.value_or(defaultTimeout(File.text().size()));
    Options.Compiler = &*Compiler;
  }
  Expected<SelectedFunctions> Selected = Settings.Functions.apply(File);
  if (!Selected)
    return Selected.takeError();
  if (Selected->IsUntouched)
    return deliver({});
  Options.Selects = std::move(Selected->Selects);

  Pipeline Passes = *Job.Passes;
  if (Settings.InPlace && !Settings.RewriteTests &&
      !all_of(Passes, onlyTidies) && isRegressionTest(File.text())) {
    if (Error E = holdBack(Passes, Options))
      return E;
    if (Passes.empty())
      return Error::success();
  }

  Options.ListsRewrites = Settings.Check || Settings.Stats || Bisect;
  if (Bisect)
    Options.Limit = Bisect->Limit - Bisect->Made;
  PipelineChecks Checks;
  if (Settings.Validate)
    Checks.Validator = Settings.Validator;
  if (Settings.Test)
    Checks.Test = {*Settings.Test, Settings.TestArguments, File.path().str(),
                   std::nullopt, Jobs};
  Expected<CheckedResult> Result =
      runCheckedPipeline(File, Passes, Options, Checks);
  if (!Result)
    return Result.takeError();

  if (!OffRegions(File).coversFile())
    for (const Diagnostic &Note : readingNotes(File))
      Outcome.Text.addDiagnostic(Note);

  PipelineResult &Proposed = Result->Proposed;
  if (Bisect)
    logBisection(Proposed.Rewrites, *Bisect);
  erase_if(Proposed.Rewrites, [](const Rewrite &R) { return R.What.empty(); });
  if (Settings.Stats)
    Outcome.Stats = countRewrites(Proposed.Rewrites);
  Outcome.Text.addLog(Proposed.Log);
  StringSet<> Noted;
  for (const Rewrite &Note : Proposed.Notes)
    if (Noted.insert(Note.What).second)
      Outcome.Text.addDiagnostic(describe(Severity::Note, Note));
  if (!Proposed.Unsupported.empty()) {
    Outcome.Unsupported = Proposed.Unsupported;
    Outcome.OtherGpu = Proposed.OtherGpu;
  }
  if (Result->Validated)
    reportValidation(*Result->Validated);
  return deliver(*Result);
}

FileReport runJob(const FileJob &Job, const JobSettings &Settings,
                  unsigned Jobs, std::optional<Bisection> Bisect) {
  FileReport Outcome = {.Text = {Settings.Format}};
  setActivity("reading the file");
  Expected<MirInput> Input = MirInput::read(Job.Input.Request);
  // --test and --runs can make the work as long as the user likes.
  if (Input && !Settings.Timeout && !Settings.Test && !Settings.Validator.Runs)
    setTimeout(defaultTimeout(Input->file().text().size()));
  Error E = Input.takeError();
  if (!E)
    E = JobRun{Job, Settings, Input->file(), Outcome}.run(Jobs, Bisect);
  if (E) {
    Outcome.Code = ExitCode::Failed;
    Outcome.Text.addDiagnostic(
        toDiagnostic(inFile(Job.Input.Request.Name, std::move(E))));
  }
  return Outcome;
}

} // namespace mirfix
