// Compares what two runs showed to the outside.
//
// The events that keep their order are compared in turn. Between them, plain
// stores and exports pile up, and are compared as a whole at the next event
// that lets another agent look.

#ifndef MIRFIX_TOOL_VALIDATE_DIFFERENCE_H
#define MIRFIX_TOOL_VALIDATE_DIFFERENCE_H

#include "tool/validate/Agreement.h"

namespace mirfix {

/// The first difference, as far as both runs got.
std::optional<Difference> findDifference(const RunPair &Runs);

/// Whether the difference could come from how the runs happened to decide
/// undefined conditions, and so shows nothing.
bool mayBeChance(const Difference &Found, const RunPair &Runs);

} // namespace mirfix

#endif
