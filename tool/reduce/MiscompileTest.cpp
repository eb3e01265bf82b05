// Runs the passes and the validator on each candidate, in a child process.

#include "tool/reduce/MiscompileTest.h"

#include "tool/pipeline/Validation.h"
#include "tool/support/Recovery.h"
#include "tool/support/Workers.h"

namespace mirfix {

/// Returns whether it took the solver. The error says what happened instead.
Expected<bool> MiscompileTest::requireDifference(StringRef Text) const {
  MirFile File(Path, Text);
  PipelineOptions Options = {.Target = Target, .ListsRewrites = false};
  std::optional<Llc> Limited = Compiler;
  if (Limited) {
    Limited->Timeout = timeout().value_or(Limited->Timeout);
    Options.Compiler = &*Limited;
  }
  Expected<PipelineResult> Result = runPipeline(File, Passes, Options);
  if (!Result)
    return toError({.Message = "the passes fail, which --crash can reduce:",
                    .Details = toString(Result.takeError())});
  if (!Result->Unsupported.empty())
    return usageError(
        "the passes do not support " + Result->Unsupported +
        (Result->OtherGpu.empty()
             ? ""
             : "; -mcpu=" + Result->OtherGpu + " picks one that they do"));
  if (Result->Edits.empty())
    return toError(
        {.Message = "the passes change nothing",
         .Details = Result->Notes.empty() ? "" : Result->Notes.front().What});

  Expected<std::vector<FunctionVerdict>> Verdicts =
      judgeChanges(File, Result->Edits, Options, With);
  if (!Verdicts)
    return Verdicts.takeError();
  Diagnostic Instead = {.Message = "the validator finds no difference"};
  for (const FunctionVerdict &Each : *Verdicts) {
    if (Each.Result.Is == Verdict::Differs)
      return Each.Result.IsFromSolver;
    if (!Each.Result.passes())
      Instead.Details += (Instead.Details.empty() ? "" : "\n") + Each.Name +
                         ": " + Each.Result.text();
  }
  return toError(std::move(Instead));
}

Expected<std::vector<bool>> MiscompileTest::run(ArrayRef<StringRef> Texts) {
  std::vector<bool> Passed;
  std::optional<std::string> LackOfMemory;
  bool WasFoundByRuns = false;
  runTasks(
      Texts.size(), {.Jobs = jobs(), .Timeout = timeout()},
      [&](size_t Index) { return requireDifference(Texts[Index]); },
      [&](size_t, Expected<bool> Differs) {
        if (Differs && !*Differs)
          WasFoundByRuns = true;
        Passed.push_back(bool(Differs));
        LastRun = Differs ? Diagnostic{.Message = "the validator finds a "
                                                  "difference"}
                          : toDiagnostic(Differs.takeError());
        if (isLackOfMemory(LastRun.Message))
          LackOfMemory = LastRun.Message;
      });
  // The first text is the input, and decides for all candidates.
  if (std::exchange(IsFirst, false))
    With.UsesSolver = !WasFoundByRuns;
  if (LackOfMemory)
    return errorIn(Path, *LackOfMemory);
  return Passed;
}

} // namespace mirfix
