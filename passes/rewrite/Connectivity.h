// LLVM requires the values of a virtual register to hang together: each must
// reach a read together with another, or be read by the instruction that writes
// the next. Taking a read or an edge away can leave two groups that share only
// the name, and the verifier then refuses the live interval. LiveIntervals
// gives each group a register of its own only if some write is dead.

#ifndef MIRFIX_PASSES_REWRITE_CONNECTIVITY_H
#define MIRFIX_PASSES_REWRITE_CONNECTIVITY_H

#include "passes/analysis/Analyses.h"
#include "passes/rewrite/Plan.h"

namespace mirfix {

/// Whether the plan may take a register's values apart. It also says so where
/// finding out would take more than a bounded time.
bool mayDisconnectValues(const Plan &Planned, const Analyses &Facts);

} // namespace mirfix

#endif
