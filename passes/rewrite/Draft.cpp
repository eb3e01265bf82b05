#include "passes/rewrite/Draft.h"

#include "passes/isa/Registers.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

static MachineOperand withFlagsOf(const MachineOperand &MO, bool Implicit) {
  return MachineOperand::CreateReg(
      MO.getReg(), MO.isDef(), Implicit, MO.isKill(), MO.isDead(), MO.isUndef(),
      /*isEarlyClobber=*/false, MO.getSubReg(), /*isDebug=*/false,
      /*isInternalRead=*/false,
      !Implicit && MO.getReg().isPhysical() && MO.isRenamable());
}

/// An explicit operand for the same register, with the flags that still apply.
static MachineOperand asExplicit(const MachineOperand &MO) {
  return MO.isReg() ? withFlagsOf(detached(MO), false) : detached(MO);
}

Draft::Draft(const MachineInstr &MI) : Opcode(MI.getOpcode()) {
  for (const MachineOperand &MO : MI.operands())
    Operands.push_back(detached(MO));
}

Draft::Draft(unsigned Opcode, ArrayRef<MachineOperand> Explicit,
             ArrayRef<MachineOperand> Old, bool Wave32)
    : Opcode(Opcode) {
  for (const MachineOperand &MO : Explicit)
    Operands.push_back(asExplicit(MO));

  auto AddImplicit = [&](MCRegister Reg, bool IsDef) {
    if (Wave32 && Reg == specialRegisters().Vcc)
      Reg = specialRegisters().VccLo;
    MachineOperand Implicit = MachineOperand::CreateReg(Reg, IsDef, true);
    for (const MachineOperand &MO : Old)
      if (isSameRegister(MO, Implicit) && MO.isDef() == IsDef)
        Implicit = withFlagsOf(MO, true);
    Operands.push_back(Implicit);
  };
  for (MCRegister Reg : desc().implicit_defs())
    AddImplicit(Reg, true);
  for (MCRegister Reg : desc().implicit_uses())
    AddImplicit(Reg, false);
}

void Draft::substitute(unsigned Index, const MachineOperand &New) {
  MachineOperand Old = std::exchange(Operands[Index], New);
  for (MachineOperand &MO : Operands)
    if (isSameRegister(MO, Old) && MO.isUse() && !MO.isImplicit() &&
        !MO.isTied() && !MO.isUndef())
      MO = New;
}

bool Draft::hasShapeOf(const MachineInstr &MI) const {
  auto Alike = [](const MachineOperand &New, const MachineOperand &Old) {
    if (New.isReg() && Old.isReg())
      return New.isDef() == Old.isDef() && New.isImplicit() == Old.isImplicit();
    return (New.isImm() && (Old.isImm() || (Old.isReg() && !Old.isTied()))) ||
           (New.isReg() && Old.isImm()) || New.isIdenticalTo(Old);
  };
  return Opcode == MI.getOpcode() && equal(Operands, MI.operands(), Alike);
}

/// Changes a register or an immediate in place, which keeps any tie.
static void assign(MachineOperand &MO, const MachineOperand &New) {
  if (New.isImm())
    return MO.ChangeToImmediate(New.getImm(), New.getTargetFlags());
  if (!New.isReg())
    return;
  if (MO.isReg())
    MO.setReg(New.getReg());
  else
    MO.ChangeToRegister(New.getReg(), /*isDef=*/false);
  MO.setSubReg(New.getSubReg());
  MO.setIsUndef(New.isUndef());
  if (MO.isUse())
    MO.setIsKill(New.isKill());
  else
    MO.setIsDead(New.isDead());
  if (New.getReg().isPhysical())
    MO.setIsRenamable(New.isRenamable());
}

void Draft::writeTo(MachineInstr &MI) const {
  if (hasShapeOf(MI)) {
    for (auto [MO, New] : zip_equal(MI.operands(), Operands))
      assign(MO, New);
    return;
  }
  MachineFunction &MF = *MI.getMF();
  while (MI.getNumOperands())
    MI.removeOperand(MI.getNumOperands() - 1);
  MI.setDesc(MF.getSubtarget().getInstrInfo()->get(Opcode));
  for (const MachineOperand &MO : Operands)
    MI.addOperand(MF, MO);
}

} // namespace mirfix
