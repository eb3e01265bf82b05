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

/// A reduction must not drift from one of these to another, which would be
/// another fault, or none.
static auto kindOf(const Verdict &Difference) {
  bool MissesWait = StringRef(Difference.Summary).contains("a wait");
  bool HarmsCaller = StringRef(Difference.Details).contains("the caller's");
  return std::pair(MissesWait, HarmsCaller);
}

static std::optional<Verdict> findDifference(const FaultCheck &Check,
                                             const MirFile &Before,
                                             StringRef After) {
  auto IsWanted = [&](const FunctionText &Function) {
    return Function.Name == Check.Fault.Function;
  };
  auto Verdicts = expectedToOptional(
      compareFiles(Before, MirFile(AfterName, After),
                   {.Validator = Check.Validator, .Wanted = IsWanted}));
  if (!Verdicts || Verdicts->empty())
    return std::nullopt;
  const Verdict &Result = Verdicts->front().Result;
  if (Result.Is != Verdict::Differs ||
      kindOf(Result) != kindOf(Check.Fault.Result) ||
      (Check.NeedsWrongValue && !showsWrongValue(Result)))
    return std::nullopt;
  return Result;
}

/// Any other failure than the one that is sought means that it does not show.
static std::optional<Verdict> examineHere(const FaultCheck &Check,
                                          StringRef Text, Seconds Timeout) {
  MirFile Before(BeforeName, Text);
  if (Check.Linked) {
    auto Result = expectedToOptional(runPipeline(Before, *Check.Linked));
    if (!Result || Result->Edits.empty())
      return std::nullopt;
    return findDifference(Check, Before, applyEdits(Text, Result->Edits));
  }
  Llc Compiler = Check.Compiler;
  Compiler.Timeout = std::min(Compiler.Timeout, Timeout);
  auto Run =
      expectedToOptional(Compiler.run(Check.Flags, {BeforeName, Text, true}));
  const Finding &Fault = Check.Fault;
  if (Run && Run->succeeded() && Fault.Kind == Finding::Compared)
    return findDifference(Check, Before, Run->Output);
  if (Run && Run->crashed() && Fault.Kind != Finding::Compared &&
      crashSignature(Run->Status, Run->Messages) == Fault.Result.Summary)
    return Fault.Result;
  return std::nullopt;
}

std::optional<Verdict> FaultCheck::examine(StringRef Text) const {
  auto Examine = [&] { return examineHere(*this, Text, Compiler.Timeout); };
  return expectedToOptional(runIsolated("", Examine)).value_or(std::nullopt);
}

Expected<std::vector<bool>> FaultTest::run(ArrayRef<StringRef> Texts) {
  // A candidate may send a pass into a loop. A busy machine must not look like
  // one, or the result would depend on the load.
  Seconds Limit = timeout() ? 5 * *timeout() : Check.Compiler.Timeout;
  std::vector<bool> Passed;
  runTasks(
      Texts.size(), {.Jobs = jobs(), .Timeout = Limit},
      [&](size_t Index) {
        return examineHere(Check, Texts[Index], Limit).has_value();
      },
      [&](size_t, Expected<bool> Shows) {
        Passed.push_back(expectedToOptional(std::move(Shows)).value_or(false));
      });
  return Passed;
}

} // namespace mirfix
