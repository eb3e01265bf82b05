// Chooses the instruction that sets a register to a constant or another
// register, given the banks and how late the code is.

#ifndef MIRFIX_PASSES_REWRITE_MOVES_H
#define MIRFIX_PASSES_REWRITE_MOVES_H

#include "passes/rewrite/Rewriter.h"

namespace mirfix {

/// A move of Bits into Result, to stand in place of the instruction at P.
std::optional<Draft> draftMove(Rewriter &R, Point P,
                               const MachineOperand &Result, uint64_t Bits);

/// A copy, or a move where a copy would be wrong, of a register or a symbol.
std::optional<Draft> draftCopy(Rewriter &R, Point P,
                               const MachineOperand &Result,
                               const MachineOperand &Source);

/// LLVM writes a 32-bit constant sign-extended.
inline MachineOperand immediate32(uint32_t Bits) {
  return MachineOperand::CreateImm(int32_t(Bits));
}

} // namespace mirfix

#endif
