// When two actions are the same, and when their order does not matter.

#ifndef MIRFIX_TOOL_PROVE_ACTIONS_H
#define MIRFIX_TOOL_PROVE_ACTIONS_H

#include "tool/prove/Effects.h"

namespace mirfix::proof {

/// Two values that must be equal where Care holds, in their low Width bits.
struct Goal {
  Val Old, New;
  Cond Care;
  unsigned Width = 32;
};

/// What must hold for the second version's action to stand for the first's.
/// Nothing if they are of different kinds.
std::optional<SmallVector<Goal>> goalsFor(Graph &G, const Action &Old,
                                          const Action &New);

/// Both are of the first version.
bool areIndependent(Attempt &A, const Action &One, const Action &Other);

} // namespace mirfix::proof

#endif
