// Finds the blocks that no input can reach, so that deleting them need not be
// tested by reaching them.

#ifndef MIRFIX_TOOL_VALIDATE_DEADBLOCKS_H
#define MIRFIX_TOOL_VALIDATE_DEADBLOCKS_H

#include "tool/interpreter/Program.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

/// A bit for each of P.Blocks. The program is run with every input undefined: a
/// branch whose condition is still defined does not depend on the inputs.
BitVector findDeadBlocks(const Program &P);

} // namespace mirfix

#endif
