// An instruction that is not in the function yet.

#ifndef MIRFIX_PASSES_REWRITE_DRAFT_H
#define MIRFIX_PASSES_REWRITE_DRAFT_H

#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"

namespace mirfix {

/// A copy that belongs to no instruction, and so can be changed freely.
inline MachineOperand detached(MachineOperand MO) {
  MO.clearParent();
  return MO;
}

inline bool isSameRegister(const MachineOperand &A, const MachineOperand &B) {
  return A.isReg() && B.isReg() && A.getReg() == B.getReg() &&
         A.getSubReg() == B.getSubReg();
}

struct Draft {
  unsigned Opcode;
  /// The explicit operands, then the implicit ones.
  SmallVector<MachineOperand, 12> Operands;

  /// MI as it stands.
  explicit Draft(const MachineInstr &MI);

  /// An instruction with exactly the implicit operands that its opcode
  /// declares. They take their flags from the same registers among Old.
  Draft(unsigned Opcode, ArrayRef<MachineOperand> Explicit,
        ArrayRef<MachineOperand> Old, bool Wave32);

  const MCInstrDesc &desc() const { return opcodeTable().get(Opcode); }

  /// Puts New in place of operand Index, and of each other untied, explicit use
  /// of that register. Some opcodes need a repeated source to stay repeated.
  void substitute(unsigned Index, const MachineOperand &New);

  /// Whether it differs from MI in registers and immediates at most.
  bool hasShapeOf(const MachineInstr &MI) const;

  /// Gives MI this opcode and these operands. Unless the shape is the same,
  /// they move, and only the ties that the opcode declares survive.
  void writeTo(MachineInstr &MI) const;
};

inline ArrayRef<MachineOperand> operandsOf(const MachineInstr &MI) {
  return {MI.operands_begin(), MI.operands_end()};
}

} // namespace mirfix

#endif
