#include "passes/rewrite/FunctionCopy.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

FunctionCopy::FunctionCopy(const MachineFunction &Original)
    : Original(Original),
      Copy(const_cast<Function &>(Original.getFunction()), Original.getTarget(),
           Original.getSubtarget(), Original.getContext(),
           Original.getFunctionNumber()) {
  Copy.cloneInfoFrom(Original,
                     DenseMap<MachineBasicBlock *, MachineBasicBlock *>());
  Copy.getProperties() = Original.getProperties();
  const MachineRegisterInfo &MRI = Original.getRegInfo();
  if (MRI.isUpdatedCSRsInitialized()) {
    SmallVector<MCPhysReg> Saved;
    for (const MCPhysReg *Reg = MRI.getCalleeSavedRegs(); *Reg; ++Reg)
      Saved.push_back(*Reg);
    Copy.getRegInfo().setCalleeSavedRegs(Saved);
  }
  Copy.getRegInfo().freezeReservedRegs();
}

MachineFunction &FunctionCopy::refresh() {
  while (!Copy.empty())
    Copy.erase(&Copy.back());
  Copy.RenumberBlocks();
  Instructions.clear();
  Blocks.clear();

  std::vector<MachineBasicBlock *> ByNumber(Original.getNumBlockIDs());
  for (const MachineBasicBlock &MBB : Original) {
    Copy.push_back(Copy.CreateMachineBasicBlock());
    ByNumber[MBB.getNumber()] = &Copy.back();
    Blocks[&Copy.back()] = &MBB;
  }
  for (const MachineBasicBlock &From : Original) {
    MachineBasicBlock &To = *ByNumber[From.getNumber()];
    To.setAlignment(From.getAlignment());
    if (From.hasAddressTaken() || From.isEHPad() ||
        From.isInlineAsmBrIndirectTarget())
      To.setMachineBlockAddressTaken();
    for (const MachineBasicBlock *Successor : From.successors())
      To.addSuccessorWithoutProb(ByNumber[Successor->getNumber()]);
    for (const auto &LiveIn : From.liveins_dbg())
      To.addLiveIn(LiveIn);
    for (const MachineInstr &MI : From.instrs()) {
      MachineInstr *Clone = Copy.CloneMachineInstr(&MI);
      for (MachineOperand &MO : Clone->operands())
        if (MO.isMBB())
          MO.setMBB(ByNumber[MO.getMBB()->getNumber()]);
      To.insert(To.instr_end(), Clone);
      if (MI.isBundledWithPred())
        Clone->bundleWithPred();
      Instructions[Clone] = &MI;
    }
  }
  return Copy;
}

} // namespace mirfix
