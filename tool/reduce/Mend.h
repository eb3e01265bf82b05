// Makes a function valid again after a reduction took something out of it.

#ifndef MIRFIX_TOOL_REDUCE_MEND_H
#define MIRFIX_TOOL_REDUCE_MEND_H

#include "passes/LLVM.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

/// Matches each PHI to its block's predecessors, removes half of a call frame,
/// and marks as `undef` each use that no definition reaches.
void mendFunction(MachineFunction &MF);

} // namespace mirfix

#endif
