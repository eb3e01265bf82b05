// Compares accesses by what they do to each byte in each lane, so that their
// order, their width and their addressing mode do not matter.

#ifndef MIRFIX_TOOL_VALIDATE_EFFECTS_H
#define MIRFIX_TOOL_VALIDATE_EFFECTS_H

#include "tool/validate/Agreement.h"

namespace mirfix {

struct EffectRules {
  /// Whether an access counts even if it leaves memory as it was.
  bool CountsAccesses = false;
  /// Whether only the last value counts, whichever lane stores it.
  bool MergesLanes = false;
  /// Whether an access to this address counts at all. By default, all do.
  function_ref<bool(uint64_t)> IsSeen;
  /// The events to name for a version that has no such access.
  size_t OldEnd, NewEnd;
};

/// The lists have the numbers of events, in order.
std::optional<Difference> compareEffects(const RunPair &Runs,
                                         ArrayRef<size_t> Old,
                                         ArrayRef<size_t> New,
                                         const EffectRules &Rules);

} // namespace mirfix

#endif
