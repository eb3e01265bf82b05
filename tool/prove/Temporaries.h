// Finds the slots that no loop needs to carry.

#ifndef MIRFIX_TOOL_PROVE_TEMPORARIES_H
#define MIRFIX_TOOL_PROVE_TEMPORARIES_H

#include "tool/prove/Layers.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix::proof {

/// By Layers::indexOf(): the slots that seem to be read only soon after they
/// are written, with no branch or change of EXEC in between. A mistake here can
/// only make a proof fail.
BitVector findTemporaries(const Program &P, const Layers &Registers);

} // namespace mirfix::proof

#endif
