// Has the solver look for inputs on which a goal that was not proved is false.
//
// It solves for a wave with one active lane, in the first iteration of each
// loop. Each load may give any value, so addresses are no part of the question:
// runs then find out where to put those values. Of a float operation it knows
// only that it is a function. So the inputs may show nothing, and are no more
// than suspects until the interpreter has run them.

#ifndef MIRFIX_TOOL_PROVE_SUSPECTS_H
#define MIRFIX_TOOL_PROVE_SUSPECTS_H

#include "tool/prove/Attempt.h"

namespace mirfix::proof {

/// Inputs that the calling convention allows, on which a witness may hold.
std::vector<Inputs> findSuspects(Attempt &A, ArrayRef<Cond> Witnesses);

} // namespace mirfix::proof

#endif
