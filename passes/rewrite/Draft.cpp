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

MachineOperand asExplicit(const MachineOperand &MO) {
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

void Draft::writeTo(MachineInstr &MI) const {
  MachineFunction &MF = *MI.getMF();
  while (MI.getNumOperands())
    MI.removeOperand(MI.getNumOperands() - 1);
  MI.setDesc(MF.getSubtarget().getInstrInfo()->get(Opcode));
  for (const MachineOperand &MO : Operands)
    MI.addOperand(MF, MO);
}

} // namespace mirfix
