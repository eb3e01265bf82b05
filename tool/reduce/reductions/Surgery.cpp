// Takes instructions out, and keeps a block's branches and edges in step.

#include "tool/reduce/reductions/Surgery.h"

#include "passes/isa/Opcodes.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

InstrList instructionsWhere(MachineFunction &MF,
                            function_ref<bool(const MachineInstr &)> Wanted) {
  InstrList Found;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB.instrs())
      if (Wanted(MI))
        Found.push_back(&MI);
  return Found;
}

void discard(MachineInstr &MI) {
  if (!MI.isInsideBundle())
    while (MI.isBundledWithSucc())
      MI.getNextNode()->removeFromBundle();
  MI.removeFromBundle();
}

MachineInstrBuilder insertBefore(MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator Where,
                                 unsigned Opcode) {
  const TargetInstrInfo &TII = *MBB.getParent()->getSubtarget().getInstrInfo();
  return BuildMI(MBB, Where, DebugLoc(), TII.get(Opcode));
}

bool isStandIn(const MachineInstr &MI) {
  if (MI.isBundled())
    return false;
  return MI.isImplicitDef() || MI.getOpcode() == TargetOpcode::G_IMPLICIT_DEF ||
         (MI.getOpcode() == commonOpcodes().Nop && MI.getNumOperands() > 1);
}

bool isGeneric(Register Reg, const MachineRegisterInfo &MRI) {
  return Reg.isVirtual() && !MRI.getRegClassOrNull(Reg);
}

SmallVector<MachineBasicBlock *, 2> branchTargets(const MachineInstr &MI) {
  SmallVector<MachineBasicBlock *, 2> Targets;
  for (const MachineOperand &MO : const_mi_bundle_ops(MI))
    if (MO.isMBB())
      Targets.push_back(MO.getMBB());
  return Targets;
}

static SmallVector<MachineBasicBlock *> namedBlocks(MachineBasicBlock &MBB) {
  SmallVector<MachineBasicBlock *> Named;
  for (const MachineInstr &MI : MBB.terminators())
    append_range(Named, branchTargets(MI));
  return Named;
}

static bool canRunOffItsEnd(const MachineBasicBlock &MBB) {
  auto Last = MBB.getLastNonDebugInstr();
  return Last == MBB.end() || !Last->isBarrier();
}

void updateSuccessors(MachineBasicBlock &MBB) {
  SmallVector<MachineBasicBlock *> Wanted = namedBlocks(MBB);
  if (canRunOffItsEnd(MBB) && MBB.getNextNode())
    Wanted.push_back(MBB.getNextNode());
  for (MachineBasicBlock *Old : to_vector(MBB.successors()))
    if (!is_contained(Wanted, Old))
      MBB.removeSuccessor(Old);
  for (MachineBasicBlock *New : Wanted)
    if (!MBB.isSuccessor(New))
      MBB.addSuccessor(New);
  MBB.normalizeSuccProbs();
}

void updateBranch(MachineBasicBlock &MBB) {
  SmallVector<MachineBasicBlock *> Named = namedBlocks(MBB);
  for (MachineBasicBlock *Successor : MBB.successors())
    if (canRunOffItsEnd(MBB) && !is_contained(Named, Successor) &&
        Successor != MBB.getNextNode())
      insertBefore(MBB, MBB.end(), commonOpcodes().Branch).addMBB(Successor);
}

} // namespace mirfix
