// Summarises each instruction so that two versions of a function can be lined
// up, whatever their numbering. What can't affect behaviour is left out: kill
// and dead flags, debug locations, and the IR names in memory operands.

#ifndef MIRFIX_TOOL_INTERPRETER_LISTING_H
#define MIRFIX_TOOL_INTERPRETER_LISTING_H

#include "tool/interpreter/Program.h"

#include "llvm/CodeGen/MachineBasicBlock.h"

namespace mirfix {

/// Appends the instruction or the block's label to the listing.
void addToListing(Program &Out, const MachineInstr &MI, unsigned Block);
void addToListing(Program &Out, const MachineBasicBlock &MBB, unsigned Block);

/// A hash of an operand that is no register or block.
uint64_t hashOfConstant(const MachineOperand &MO);

} // namespace mirfix

#endif
