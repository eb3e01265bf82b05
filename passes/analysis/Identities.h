// The rules by which an integer operation equals a constant or one of its
// sources.

#ifndef MIRFIX_PASSES_ANALYSIS_IDENTITIES_H
#define MIRFIX_PASSES_ANALYSIS_IDENTITIES_H

#include "passes/analysis/KnownBits.h"

namespace mirfix {

struct Simplified {
  /// The operand that the result equals, or else null and the constant. For a
  /// compare, the constant says whether it holds.
  const MachineOperand *Source = nullptr;
  uint64_t Constant = 0;
};

/// The constant or source that MI equals, if a rule finds one. MI is at Read,
/// and has the foldable semantics S.
std::optional<Simplified> simplify(const Semantics &S, Site Read,
                                   const MachineInstr &MI, Lanes &Exec,
                                   Values &Held, BitTracker &Tracker);

} // namespace mirfix

#endif
