// Finds the code that no input can reach, so that changing it need not be
// tested by reaching it.

#ifndef MIRFIX_TOOL_VALIDATE_DEADCODE_H
#define MIRFIX_TOOL_VALIDATE_DEADCODE_H

#include "tool/interpreter/Program.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

/// A bit for each entry of the listing. The program is run with every input
/// undefined: a branch whose condition is still defined does not depend on the
/// inputs.
BitVector findDeadCode(const Program &P);

} // namespace mirfix

#endif
