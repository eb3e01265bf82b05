// Has the solver look for inputs on which a goal that was not proved is false.
//
// It solves for a wave with one active lane, in the first iteration of each
// loop, with memory that stores do not change. Where there are many float
// operations, it knows only that they are functions. So the inputs may show
// nothing, and are no more than suspects until the interpreter has run them.

#ifndef MIRFIX_TOOL_PROVE_SUSPECTS_H
#define MIRFIX_TOOL_PROVE_SUSPECTS_H

#include "tool/prove/Attempt.h"

namespace mirfix::proof {

/// The inputs are ones that the calling convention allows.
std::vector<Inputs> findSuspects(Attempt &A, Cond Witness);

} // namespace mirfix::proof

#endif
