// All the facts about one function. Each analysis builds on those before it.

#ifndef MIRFIX_PASSES_ANALYSIS_ANALYSES_H
#define MIRFIX_PASSES_ANALYSIS_ANALYSES_H

#include "passes/analysis/Expressions.h"
#include "passes/analysis/KnownBits.h"
#include "passes/analysis/LiveRanges.h"
#include "passes/analysis/Liveness.h"
#include "passes/analysis/Stage.h"

namespace mirfix {

struct Analyses {
  Analyses(MachineFunction &MF, bool Wave32, ArrayRef<std::string> NamedPasses)
      : MF(MF), Pipeline(MF, NamedPasses), Order(MF), Defs(MF, Order),
        Exec(Order, Defs, Wave32), Held(Order, Defs, Exec),
        Tracker(Order, Defs, Exec, Held),
        Computed(MF.getRegInfo(), Order, Defs, Exec, Held),
        Ranges(MF, Order, Defs, Pipeline) {}

  /// Many functions never need it, so it is worked out on first use.
  Liveness &liveness() {
    return Live ? *Live : Live.emplace(MF, Order, Defs, Exec);
  }

  MachineFunction &MF;
  Stage Pipeline;
  ProgramOrder Order;
  Definitions Defs;
  Lanes Exec;
  Values Held;
  BitTracker Tracker;
  Expressions Computed;
  LiveRanges Ranges;
  std::optional<Liveness> Live;
};

/// A fact that Kept states of the rewritten function and fresh analyses deny,
/// if there is one. It is slow, and for checking that rewrites keep the facts
/// true.
std::optional<std::string> findStaleFact(Analyses &Kept);

} // namespace mirfix

#endif
