// Removes the operands and live-ins that an instruction or block can lose and
// still be valid.

#include "passes/isa/Names.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/reduce/reductions/Surgery.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

/// The parser wants the implicit operands that the opcode's description lists.
static bool isOptional(const MachineOperand &MO) {
  if (!MO.isReg() || !MO.isImplicit())
    return MO.isRegMask();
  const MCInstrDesc &Desc = MO.getParent()->getDesc();
  return MO.getReg().isVirtual() ||
         none_of(MO.isDef() ? Desc.implicit_defs() : Desc.implicit_uses(),
                 [&](MCPhysReg Listed) {
                   return registerTable().regsOverlap(Listed, MO.getReg());
                 });
}

void removeImplicitOperands(MachineFunction &MF, Oracle &O) {
  for (MachineInstr *MI : instructionsWhere(
           MF, [](const MachineInstr &MI) { return !MI.isInlineAsm(); }))
    for (unsigned Index = MI->getNumOperands(); Index-- > 0;)
      if (isOptional(MI->getOperand(Index)) && O.agrees())
        MI->removeOperand(Index);
}

/// A PHI has an input for each predecessor, so the most that can go is the
/// input's value.
void removePhiInputs(MachineFunction &MF, Oracle &O) {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &Phi : MBB.phis())
      for (MachineOperand &MO : Phi.all_uses())
        if (MO.readsReg() && !isGeneric(MO.getReg(), MF.getRegInfo()) &&
            O.agrees())
          MO.setIsUndef();
}

void removeLiveIns(MachineFunction &MF, Oracle &O) {
  for (MachineBasicBlock &MBB : MF)
    for (const auto &LiveIn : O.choose(to_vector(MBB.liveins_dbg())))
      MBB.removeLiveIn(LiveIn.PhysReg);
}

} // namespace mirfix
