// What all parts of one attempt at a proof share.

#ifndef MIRFIX_TOOL_PROVE_ATTEMPT_H
#define MIRFIX_TOOL_PROVE_ATTEMPT_H

#include "tool/prove/Choices.h"
#include "tool/prove/Equality.h"
#include "tool/prove/Lemmas.h"
#include "tool/prove/Masks.h"
#include "tool/prove/Prove.h"

namespace mirfix::proof {

struct Obstacle {
  StringRef What;
  std::optional<unsigned> BeforeEntry, AfterEntry;
  /// It is a goal that failed, and not something that is beyond the method.
  bool IsGoal = false;
  /// The lanes that would show a difference, if that can be said, and those in
  /// which it would begin.
  Cond Witness = Never, Onset = Never;
};

struct Attempt {
  Attempt(const ProofSide &Before, const ProofSide &After, ProofEffort Effort)
      : Before(Before), After(After),
        Work(200'000 +
             1000 * int64_t(Before.P.Steps.size() + After.P.Steps.size())),
        G(Work, Before.P.WaveSize), Rules(G), Lanes(G, Rules), Picks(G),
        Deeper(Effort == ProofEffort::WithSolver ? std::make_unique<Lemmas>(G)
                                                 : nullptr),
        Equal(G, Rules, Deeper.get()) {}

  /// The first one counts.
  void fail(const Obstacle &Found) {
    if (!Failure && !Work.isSpent())
      Failure = Found;
  }
  const ProofSide &side(bool IsFirstVersion) const {
    return IsFirstVersion ? Before : After;
  }
  bool hasFailed() const { return Failure || Work.isSpent(); }
  uint8_t storesOrderedBefore(unsigned BeforeEntry) const {
    return OrderedStores.empty() ? 0 : OrderedStores[BeforeEntry];
  }

  const ProofSide &Before, &After;
  /// The second version has waits in their place.
  const bool LowersFences =
      Before.P.Stage.HasFences && !After.P.Stage.HasFences &&
      After.P.Stage.HasSoftWaits && !After.P.Timings.empty();
  Budget Work;
  Graph G;
  Normaliser Rules;
  Masks Lanes;
  Choices Picks;
  std::unique_ptr<Lemmas> Deeper;
  Equality Equal;
  std::optional<Obstacle> Failure;
  /// If waits are checked, StoreKinds by entry: those that the first version
  /// has ordered before it, and those that the second may not have finished.
  std::vector<uint8_t> OrderedStores, UnfinishedStores;
  /// Source::LaneConstant numbers these.
  std::vector<const LaneValues *> LaneConstants;
  /// With a solver, the first version's steps that made its loads.
  DenseMap<Val, const step::Access *> LoadSteps;
  /// For the symbols of loops, their values in the first iteration.
  DenseMap<Val, Val> FirstValues;
};

} // namespace mirfix::proof

#endif
