// Runs the passes and the validator on each candidate, in a child process.

#include "tool/reduce/MiscompileTest.h"

#include "tool/pipeline/Validation.h"
#include "tool/support/Workers.h"

#include <cmath>
#include <unistd.h>

namespace mirfix {

/// The error says what happened instead.
Error MiscompileTest::requireDifference(StringRef Text) const {
  MirFile File(Path, Text);
  PipelineOptions Options = {.Target = {Flags}};
  Expected<PipelineResult> Result = runPipeline(File, Passes, Options);
  if (!Result)
    return createStringError("the passes fail, which --crash can reduce:\n" +
                             toString(Result.takeError()));
  if (!Result->Unsupported.empty())
    return createStringError("the passes do not support " +
                             Result->Unsupported + "; -mcpu picks one GPU");
  if (Result->Edits.empty())
    return createStringError("the passes change nothing\n" + Result->Log);

  Expected<Validation> Checked =
      validateChanges(File, Passes, Options, *Result, With);
  if (!Checked)
    return Checked.takeError();
  if (Checked->Counts[Verdict::Differs] == 0)
    return createStringError("the validator finds no difference\n" +
                             Checked->Report);
  return Error::success();
}

Expected<std::vector<bool>> MiscompileTest::run(ArrayRef<StringRef> Texts) {
  std::vector<bool> Passed;
  runTasks(
      Texts.size(), jobs(),
      [&](size_t Index) {
        alarm(std::ceil(timeout().value_or(Seconds(0)).count()));
        std::string Instead = toString(requireDifference(Texts[Index]));
        alarm(0);
        return Instead;
      },
      [&](size_t, const TaskResult &Result) {
        LastRun = StringRef(Result.Crash.value_or(Result.Output)).rtrim();
        Passed.push_back(LastRun.empty());
      });
  return Passed;
}

} // namespace mirfix
