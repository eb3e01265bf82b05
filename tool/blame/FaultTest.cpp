#include "tool/blame/FaultTest.h"

#include "tool/blame/Dumps.h"
#include "tool/pipeline/Comparison.h"
#include "tool/search/CrashSignature.h"
#include "tool/support/Workers.h"

namespace mirfix {

bool showsWrongValue(const Verdict &Difference) {
  StringRef Values = StringRef(Difference.Details).split('\n').first;
  return !Values.contains("undef") && !Values.contains('?');
}

/// An error of the validator's says nothing about llc, so it is no fault.
Expected<std::optional<Verdict>> FaultTest::examineHere(StringRef Text) const {
  Llc Limited = Compiler;
  // A candidate may send llc into a loop. A busy machine must not look like
  // one.
  if (timeout())
    Limited.Timeout = std::min(Compiler.Timeout, 5 * *timeout());
  Expected<LlcRun> Run = Limited.run(Flags, {BeforeName, Text, true});
  if (!Run)
    return Run.takeError();
  if (Fault.Kind != Finding::Compared) {
    if (Run->crashed() &&
        crashSignature(Run->Status, Run->Messages) == Fault.Result.Summary)
      return Fault.Result;
    return std::nullopt;
  }
  if (!Run->succeeded())
    return std::nullopt;
  MirFile Before(BeforeName, Text), After(AfterName, Run->Output);
  auto IsWanted = [&](const FunctionText &Function) {
    return Function.Name == Fault.Function;
  };
  auto Verdicts = expectedToOptional(
      compareFiles(Before, After, {.Validator = With, .Wanted = IsWanted}));
  if (!Verdicts || Verdicts->empty())
    return std::nullopt;
  const Verdict &Result = Verdicts->front().Result;
  if (Result.Is != Verdict::Differs ||
      (NeedsWrongValue && !showsWrongValue(Result)))
    return std::nullopt;
  return Result;
}

Expected<std::optional<Verdict>> FaultTest::examine(StringRef Text) const {
  return runIsolated("", [&] { return examineHere(Text); });
}

Expected<std::vector<bool>> FaultTest::run(ArrayRef<StringRef> Texts) {
  std::vector<bool> Passed;
  runTasks(
      Texts.size(), {.Jobs = jobs()},
      [&](size_t Index) { return examineHere(Texts[Index]); },
      [&](size_t, Expected<std::optional<Verdict>> Shown) {
        auto Result = expectedToOptional(std::move(Shown));
        Passed.push_back(Result && *Result);
      });
  return Passed;
}

} // namespace mirfix
