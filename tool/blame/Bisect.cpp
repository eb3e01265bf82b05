// A comparison passes, differs or is unknown, and one that passes without a
// proof may have missed the fault. So the search keeps one version as its
// reference for as long as it can, and checks its answer on the two stages
// around the pass that it names.

#include "tool/blame/Bisect.h"

#include "tool/blame/Excerpt.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {
namespace {

/// A verdict, and the stages that it compares.
struct StageComparison {
  size_t Before, After;
  Verdict Result;

  bool differs() const { return Result.Is == Verdict::Differs; }
  bool isUnknown() const { return !differs() && !Result.passes(); }
};

class StageSearch {
public:
  StageSearch(Dumps &Stages, const std::string &Function, const Finding *Likely)
      : Stages(Stages), Function(Function), Likely(Likely) {}

  Expected<std::vector<Finding>> run(StageComparison Overall);

private:
  std::vector<size_t> stagesToTry(size_t Low, size_t High) const;
  Error compare(size_t Before, size_t After, StageComparison &Into);
  Expected<std::optional<size_t>> findReadableStage(size_t Low, size_t High);
  Error narrowDown(const StageComparison &Whole, unsigned Forks);
  Error bisect(StageComparison Shown);
  Error scan(StageComparison &Shown, size_t &Good, size_t &Bad);

  Dumps &Stages;
  const std::string &Function;
  const Finding *Likely;
  std::optional<Finding> Fault;
  std::vector<StageComparison> Gaps;
};

} // namespace

/// Names the passes that lead from one stage to a later one.
static std::string describePasses(const LlcPipeline &Pipeline, size_t From,
                                  size_t To) {
  std::string First = Pipeline.passBefore(From + 1).spelling(),
              Last = Pipeline.passBefore(To).spelling();
  if (To - From <= 2)
    return To - From == 1 ? First : First + " and " + Last;
  return "the " + utostr(To - From) + " passes from " + First + " to " + Last;
}

/// Says that the passes from stage Good to stage Bad have this verdict.
static Finding makeFinding(const Dumps &Stages, const std::string &Function,
                           size_t Good, size_t Bad,
                           const StageComparison &Shown) {
  const LlcPipeline &Pipeline = Stages.pipeline();
  Finding Found = {.Function = Function,
                   .Pass = Pipeline.passBefore(Bad).spelling(),
                   .Good = Good,
                   .Bad = Bad,
                   .Result = Shown.Result};
  if (Bad > Good + 1)
    Found.Remarks = "  stepped over " +
                    describePasses(Pipeline, Good, Bad - 1) +
                    ", which could not be judged" +
                    (Shown.differs() ? " and may be at fault instead\n" : "\n");
  if (!Shown.differs())
    return Found;
  const StageDump &Old = Stages.at(Shown.Before), &New = Stages.at(Shown.After);
  Found.BeforeFlags = *Old.Flags;
  Found.AfterFlags = *New.Flags;
  if (Shown.Before == Stages.firstStage() && Stages.hasReference())
    Found.Remarks +=
        "  the version before is GlobalISel's translation of the same IR\n";
  Found.Remarks += excerptOf(
      {*Old.File, *Old.Functions.lookup(Function), Shown.Result.BeforeLine},
      {*New.File, *New.Functions.lookup(Function), Shown.Result.AfterLine});
  return Found;
}

/// The stages between Low and High. Those around the likely pass come first,
/// and then the nearest to the middle.
std::vector<size_t> StageSearch::stagesToTry(size_t Low, size_t High) const {
  std::vector<size_t> Order;
  for (size_t Stage = Low + 1; Stage < High; ++Stage)
    Order.push_back(Stage);
  std::ranges::stable_sort(Order, {}, [&](size_t Stage) {
    return std::pair(!Likely || (Stage != Likely->Good && Stage != Likely->Bad),
                     AbsoluteDifference(2 * Stage, Low + High));
  });
  return Order;
}

Error StageSearch::compare(size_t Before, size_t After, StageComparison &Into) {
  Into = {Before, After};
  return Stages.compareOne(Before, After, Function).moveInto(Into.Result);
}

Expected<std::optional<size_t>> StageSearch::findReadableStage(size_t Low,
                                                               size_t High) {
  std::vector<size_t> Order = stagesToTry(Low, High);
  // Selection is what most often cannot be judged.
  if (std::optional<size_t> Selected =
          Stages.pipeline().stageAfter("finalize-isel");
      !Likely && Selected && Low < *Selected && *Selected < High)
    Order.insert(Order.begin(), *Selected);
  // Each try is a run of llc, so they move away ever faster.
  for (size_t Index = 0; Index < Order.size(); Index += 1 + Index / 4 * 2) {
    Expected<std::string> Obstacle = Stages.obstacle(Order[Index], Function);
    if (!Obstacle)
      return Obstacle.takeError();
    if (Obstacle->empty())
      return Order[Index];
  }
  return std::nullopt;
}

/// Narrows an unknown verdict down to the passes that cause it. Forks is how
/// often both halves may be unknown: a function that can never be judged should
/// not cost a run for each pass.
Error StageSearch::narrowDown(const StageComparison &Whole, unsigned Forks) {
  if (Fault || Whole.Result.passes())
    return Error::success();
  if (Whole.differs())
    return bisect(Whole);
  std::optional<size_t> Middle;
  if (Error E = findReadableStage(Whole.Before, Whole.After).moveInto(Middle))
    return E;
  if (Middle) {
    StageComparison Early, Late;
    if (Error E = compare(Whole.Before, *Middle, Early))
      return E;
    if (Error E = compare(*Middle, Whole.After, Late))
      return E;
    bool IsFork = Early.isUnknown() && Late.isUnknown();
    if (!IsFork || Forks > 0) {
      if (Error E = narrowDown(Early, Forks - IsFork))
        return E;
      return narrowDown(Late, Forks - IsFork);
    }
  }
  Gaps.push_back(Whole);
  return Error::success();
}

/// Looks for two neighbours that differ, among the stages that Shown spans.
Error StageSearch::scan(StageComparison &Shown, size_t &Good, size_t &Bad) {
  for (size_t Stage : seq(Shown.Before, Shown.After)) {
    StageComparison Step;
    if (Error E = compare(Stage, Stage + 1, Step))
      return E;
    if (Step.differs()) {
      std::tie(Good, Bad, Shown) = std::tuple(Stage, Stage + 1, Step);
      break;
    }
  }
  return Error::success();
}

Error StageSearch::bisect(StageComparison Shown) {
  size_t Good = Shown.Before, Bad = Shown.After;
  DenseSet<size_t> SteppedOver;
  while (true) {
    std::vector<size_t> Open = stagesToTry(Good, Bad);
    erase_if(Open, [&](size_t Stage) { return SteppedOver.contains(Stage); });
    if (Open.empty())
      break;
    size_t Middle = Open.front();
    StageComparison Early, Late;
    if (Error E = compare(Shown.Before, Middle, Early))
      return E;
    if (Early.Result.passes()) {
      Good = Middle;
    } else if (Early.differs()) {
      std::tie(Bad, Shown) = std::tuple(Middle, Early);
    } else if (Error E = compare(Middle, Bad, Late)) {
      return E;
    } else if (Late.differs()) {
      std::tie(Good, Shown) = std::tuple(Middle, Late);
    } else if (Late.Result.passes()) {
      Bad = Middle;
    } else {
      SteppedOver.insert(Middle);
    }
  }

  if (Shown.Before != Good || Shown.After != Bad) {
    StageComparison Near;
    if (Error E = compare(Good, Bad, Near))
      return E;
    if (Near.differs())
      Shown = Near;
    // The runs must have missed the fault at some stage.
    else if (Near.Result.passes())
      if (Error E = scan(Shown, Good, Bad))
        return E;
  }
  Fault = makeFinding(Stages, Function, Good, Bad, Shown);
  return Error::success();
}

Expected<std::vector<Finding>> StageSearch::run(StageComparison Overall) {
  std::string Remark;
  if (Overall.isUnknown() && Stages.hasReference()) {
    Expected<std::string> Obstacle = Stages.obstacle(Overall.Before, Function);
    if (!Obstacle)
      return Obstacle.takeError();
    if (!Obstacle->empty()) {
      Remark = "  compared with the output of " +
               Stages.pipeline().passBefore(Overall.Before + 1).spelling() +
               ", so selection is not checked: " + *Obstacle + "\n";
      if (Error E = compare(Overall.Before + 1, Overall.After, Overall))
        return E;
    }
  }
  if (Error E = narrowDown(Overall, /*Forks=*/2))
    return E;

  std::vector<Finding> Findings;
  for (size_t Index = 0; Index < Gaps.size(); ++Index) {
    StageComparison Gap = Gaps[Index];
    while (Index + 1 < Gaps.size() && Gaps[Index + 1].Before == Gap.After)
      Gap.After = Gaps[++Index].After;
    Findings.push_back(
        makeFinding(Stages, Function, Gap.Before, Gap.After, Gap));
  }
  if (Fault) {
    for (const Finding &Gap : Findings)
      Remark += "  stepped over " +
                describePasses(Stages.pipeline(), Gap.Good, Gap.Bad) + ": " +
                Gap.Result.Summary + "\n";
    Findings = {std::move(*Fault)};
  }
  if (Findings.empty())
    Findings.push_back({.Function = Function,
                        .Result = Overall.Result.passes()
                                      ? Overall.Result
                                      : Verdict{Verdict::Agrees, "in steps"}});
  Findings.back().Remarks.insert(0, Remark);
  return Findings;
}

Expected<std::vector<Finding>> searchStages(Dumps &Stages, size_t Last,
                                            const std::string &Function,
                                            Verdict Overall,
                                            const Finding *Likely) {
  return StageSearch(Stages, Function, Likely)
      .run({Stages.firstStage(), Last, std::move(Overall)});
}

Expected<std::vector<std::vector<Finding>>>
judgeEachPass(Dumps &Stages, size_t Last, ArrayRef<std::string> Functions) {
  std::vector<std::vector<Finding>> Findings(Functions.size());
  // For each function, the latest stage at which it could be read.
  std::vector<size_t> Readable(Functions.size(), Stages.firstStage());
  for (size_t Stage : seq(Stages.firstStage() + 1, Last + 1)) {
    std::map<size_t, std::vector<size_t>> Groups;
    for (auto [Index, Before] : enumerate(Readable))
      Groups[Before].push_back(Index);
    for (const auto &[Before, Members] : Groups) {
      std::vector<std::string> Names;
      for (size_t Index : Members)
        Names.push_back(Functions[Index]);
      auto Verdicts = Stages.compare(Before, Stage, Names);
      if (!Verdicts)
        return Verdicts.takeError();
      for (auto [Index, Result] : zip_equal(Members, *Verdicts)) {
        StageComparison Step = {Before, Stage, std::move(Result)};
        std::string Obstacle;
        if (Step.isUnknown())
          if (Error E =
                  Stages.obstacle(Stage, Functions[Index]).moveInto(Obstacle))
            return E;
        Findings[Index].push_back(
            makeFinding(Stages, Functions[Index],
                        Step.differs() ? Before : Stage - 1, Stage, Step));
        if (Obstacle.empty())
          Readable[Index] = Stage;
      }
    }
    // A hundred dumps of a large file would not fit in memory.
    for (size_t Old : seq(Stages.firstStage() + 1, Stage))
      if (!is_contained(Readable, Old))
        Stages.forget(Old);
  }
  return Findings;
}

} // namespace mirfix
