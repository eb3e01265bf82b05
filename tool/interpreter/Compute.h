// Runs the steps that compute values, and works out which bits of their results
// are undefined.

#ifndef MIRFIX_TOOL_INTERPRETER_COMPUTE_H
#define MIRFIX_TOOL_INTERPRETER_COMPUTE_H

#include "tool/interpreter/RegisterFile.h"

namespace mirfix {

/// A step for each lane writes only the wanted lanes.
void compute(const step::Compute &Step, RegisterFile &Registers,
             LaneSelection Lanes);

void hashInputs(const step::Uninterpreted &Step, RegisterFile &Registers,
                uint64_t Lanes);

} // namespace mirfix

#endif
