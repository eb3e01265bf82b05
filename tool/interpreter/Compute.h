// Runs the steps that compute values, and works out which bits of their results
// are undefined.

#ifndef MIRFIX_TOOL_INTERPRETER_COMPUTE_H
#define MIRFIX_TOOL_INTERPRETER_COMPUTE_H

#include "tool/interpreter/RegisterFile.h"

namespace mirfix {

/// A vector step writes only these Lanes, of WaveSize.
void compute(const step::Compute &Step, RegisterFile &Registers, uint64_t Lanes,
             unsigned WaveSize);

void guess(const step::Guess &Step, RegisterFile &Registers, uint64_t Lanes);

} // namespace mirfix

#endif
