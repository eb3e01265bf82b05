// Compares two events that are no accesses: their lanes and operands, and at a
// return the registers that the caller relies on.

#ifndef MIRFIX_TOOL_VALIDATE_OPERANDS_H
#define MIRFIX_TOOL_VALIDATE_OPERANDS_H

#include "tool/validate/Agreement.h"

namespace mirfix {

std::optional<Difference> compareOperands(const RunPair &Runs, size_t Old,
                                          size_t New);

} // namespace mirfix

#endif
