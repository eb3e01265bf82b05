// Questions about one instruction that its opcode alone does not answer.

#ifndef MIRFIX_PASSES_ISA_INSTRUCTIONS_H
#define MIRFIX_PASSES_ISA_INSTRUCTIONS_H

#include "passes/isa/Traits.h"

#include "llvm/CodeGen/MachineInstr.h"

namespace mirfix {

inline const Traits &traitsOf(const MachineInstr &MI) {
  return traitsOf(MI.getOpcode());
}

StringRef opcodeName(const MachineInstr &MI);

bool isExecUse(const MachineOperand &MO);

/// Whether the opcode's description lists this implicit operand's register.
bool isDeclared(const MachineOperand &Implicit);

/// Whether the implicit operand names a super-register of an explicit one, only
/// to say that it is live.
bool isSuperRegisterHint(const MachineOperand &Implicit);

/// Whether MI has an `implicit $m0` of its own, as under GPR indexing.
bool readsIndex(const MachineInstr &MI);

/// Whether the operand is marked `undef` but read all the same. On gfx90a, llc
/// swaps the amount of a 64-bit shift out of a VGPR that the shift misreads,
/// and marks what it moves in that way so as not to update liveness.
bool isFalselyUndef(const MachineOperand &MO);

/// Whether MI's implicit operands are those of its opcode. A copy may also say
/// that it reads EXEC.
bool hasOnlyDeclaredOperands(const MachineInstr &MI);

/// Whether a pass may change MI at all. Bundles are left whole, and a label on
/// an instruction means that something depends on its size or place.
inline bool isRewritable(const MachineInstr &MI) {
  return !MI.isBundled() && !MI.getPreInstrSymbol() && !MI.getPostInstrSymbol();
}

/// Whether MI is a real move of a register to itself. These mend hazards.
bool isRealSelfMove(const MachineInstr &MI);

/// Whether MI is a load that nothing outside can see.
bool isPlainLoad(const MachineInstr &MI);

/// Whether si-wqm will run what feeds MI with more lanes than EXEC shows.
bool widensLanes(const MachineInstr &MI);

/// Whether MI is the `_term` form of a scalar operation.
bool isLaneMaskTerminator(const MachineInstr &MI);

/// Whether MI is a plain S_BRANCH or S_CBRANCH_* to a block.
bool isDirectBranch(const MachineInstr &MI);

/// Whether MI is a kill or a demote.
inline bool isKill(const MachineInstr &MI) {
  return is_contained({Control::KillMask, Control::KillFloat, Control::Demote},
                      traitsOf(MI).Steers);
}

/// Whether MI is a return or a tail call, and not the end of the program.
inline bool returnsToCaller(const MachineInstr &MI) {
  return MI.isReturn(MachineInstr::IgnoreBundle) &&
         traitsOf(MI).Steers != Control::EndProgram;
}

} // namespace mirfix

#endif
