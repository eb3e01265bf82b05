#include "passes/isa/Instructions.h"

#include "passes/isa/Names.h"
#include "passes/isa/Registers.h"
#include "passes/isa/Roles.h"

namespace mirfix {

StringRef opcodeName(const MachineInstr &MI) {
  return opcodeTable().getName(MI.getOpcode());
}

bool isExecUse(const MachineOperand &MO) {
  return MO.isReg() && MO.isUse() && MO.getReg().isPhysical() &&
         physicalWords(MO.getReg()).First == word::ExecLo;
}

bool isDeclared(const MachineOperand &Implicit) {
  const MCInstrDesc &Desc = Implicit.getParent()->getDesc();
  Register Reg = Implicit.getReg();
  // In wave32 the parser narrows $vcc to $vcc_lo.
  if (Reg == specialRegisters().VccLo)
    Reg = specialRegisters().Vcc;
  return is_contained(
      Implicit.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(), Reg);
}

bool isSuperRegisterHint(const MachineOperand &Implicit) {
  if (!Implicit.getReg().isPhysical())
    return false;
  WordRange Whole = physicalWords(Implicit.getReg());
  return any_of(Implicit.getParent()->explicit_operands(),
                [&](const MachineOperand &MO) {
                  return MO.isReg() && MO.getReg().isPhysical() &&
                         (MO.isDef() || Implicit.isUse()) &&
                         Whole.overlaps(physicalWords(MO.getReg()));
                });
}

bool readsIndex(const MachineInstr &MI) {
  return any_of(MI.implicit_operands(), [](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.getReg() == specialRegisters().M0 &&
           !isDeclared(MO);
  });
}

bool isFalselyUndef(const MachineOperand &MO) {
  if (!MO.isUndef() || MO.isDef() || !MO.getReg().isPhysical())
    return false;
  auto Is = [](const MachineInstr *MI, Role Wanted) {
    return MI && roleOf(MI->getOpcode()) == Wanted;
  };
  const MachineInstr *Earlier = MO.getParent()->getPrevNode();
  while (Is(Earlier, Role::Nop))
    Earlier = Earlier->getPrevNode();
  return Is(MO.getParent(), Role::Swap) || Is(Earlier, Role::Swap);
}

bool hasOnlyDeclaredOperands(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  unsigned Declared = Desc.implicit_defs().size() + Desc.implicit_uses().size();
  unsigned Implicit = MI.getNumOperands() - MI.getNumExplicitOperands();
  if (MI.isCopy() && Implicit == 1)
    return isExecUse(MI.getOperand(2));
  // The parser insists on every declared operand.
  return Implicit == Declared;
}

bool isRealSelfMove(const MachineInstr &MI) {
  if (!traitsOf(MI).Move || MI.isCopy())
    return false;
  const MachineOperand &Source = MI.getOperand(1);
  return Source.isReg() && Source.getReg().isPhysical() &&
         Source.getReg() == MI.getOperand(0).getReg();
}

bool isPlainLoad(const MachineInstr &MI) {
  return hasFormat(MI.getDesc(), AnyMemory) && MI.mayLoad() && !MI.mayStore() &&
         !MI.hasUnmodeledSideEffects() && MI.getNumExplicitDefs() > 0 &&
         !MI.memoperands_empty() &&
         none_of(MI.memoperands(), [](const MachineMemOperand *Access) {
           return Access->isVolatile() || Access->isAtomic() ||
                  Access->isStore();
         });
}

bool widensLanes(const MachineInstr &MI) {
  // The two colours of a dual-source blend are exchanged between lanes.
  constexpr int64_t BlendSources[] = {21, 22};
  return traitsOf(MI).WidensLanes ||
         (hasFormat(MI.getDesc(), EXPORT) && MI.getOperand(0).isImm() &&
          is_contained(BlendSources, MI.getOperand(0).getImm()));
}

bool isDirectBranch(const MachineInstr &MI) {
  Control Steers = traitsOf(MI).Steers;
  return Steers >= Control::Branch && Steers <= Control::BranchIfExecNonZero &&
         isRewritable(MI) && hasOnlyDeclaredOperands(MI) &&
         MI.getOperand(0).isMBB();
}

bool isLaneMaskTerminator(const MachineInstr &MI) {
  return MI.getDesc().isTerminator() && opcodeName(MI).ends_with("_term");
}

} // namespace mirfix
