#include "tool/pipeline/CheckedPipeline.h"

#include "tool/search/Search.h"
#include "tool/support/Workers.h"

#include <map>

namespace mirfix {

Expected<CheckedResult> runCheckedPipeline(const MirFile &File,
                                           const Pipeline &Passes,
                                           PipelineOptions Options,
                                           const PipelineChecks &Checks) {
  Options.Tested = Checks.Test.has_value();
  Options.ListsRewrites |= Options.Tested;
  Options.ProvesEarly = Checks.Validator &&
                        Checks.Validator->Method != ValidateMethod::Runs &&
                        Passes.size() == 1;
  auto Run = [&]() -> Expected<CheckedResult> {
    CheckedResult Result;
    if (Error E = runPipeline(File, Passes, Options).moveInto(Result.Proposed))
      return E;
    if (Checks.Validator)
      if (Error E = validateChanges(File, Passes, Options, Result.Proposed,
                                    *Checks.Validator)
                        .moveInto(Result.Validated))
        return E;
    return Result;
  };
  Expected<CheckedResult> All = Run();
  if (!Checks.Test || !All || All->accepted().empty())
    return All;

  setActivity("running the test");
  Expected<std::unique_ptr<Test>> Command = createSuccessTest(*Checks.Test);
  if (!Command)
    return Command.takeError();
  Expected<bool> PassedBefore = (*Command)->passes(File.text());
  if (!PassedBefore)
    return PassedBefore.takeError();
  if (!*PassedBefore)
    return (*Command)->errorAfterRun(File.path(),
                                     "the test fails before any rewrite");

  // A rewrite is known from one run to the next by its place and its pass.
  std::map<std::pair<size_t, StringRef>, unsigned> Numbers;
  for (const Rewrite &R : All->Proposed.Rewrites)
    Numbers.try_emplace({R.Offset, R.Pass}, Numbers.size());
  auto RunWith = [&](const BitVector &Chosen) {
    Options.Permits = [&](StringRef Pass, size_t Offset) {
      auto Found = Numbers.find({Offset, Pass});
      return Chosen.all() || (Found != Numbers.end() && Chosen[Found->second]);
    };
    return Run();
  };
  Expected<BitVector> Kept = searchChanges(
      Numbers.size(), **Command, [&](const BitVector &Chosen) -> Candidate {
        if (auto Some = expectedToOptional(RunWith(Chosen)))
          return applyEdits(File.text(), Some->accepted());
        return std::nullopt;
      });
  if (!Kept)
    return Kept.takeError();
  return Kept->all() ? std::move(All) : RunWith(*Kept);
}

} // namespace mirfix
