// What LLVM's parser infers where the text of a function does not say.

#ifndef MIRFIX_TOOL_MIR_INFERRED_H
#define MIRFIX_TOOL_MIR_INFERRED_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MIRPrinter.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

inline bool looksLikeSSA(const MachineFunction &MF) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  return all_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    const MachineOperand *Def = MRI.getOneDef(Reg);
    return Def ? Def->getSubReg() == 0 : MRI.def_empty(Reg);
  });
}

inline bool hasNoPhis(const MachineFunction &MF) {
  return all_of(MF,
                [](auto &MBB) { return MBB.empty() || !MBB.front().isPHI(); });
}

/// Those of a block with no `successors:`, in the parser's order.
inline SmallVector<MachineBasicBlock *, 4>
inferredSuccessors(const MachineBasicBlock &MBB) {
  SmallVector<MachineBasicBlock *, 4> Successors;
  bool FallsThrough = false;
  guessSuccessors(MBB, Successors, FallsThrough);
  auto *Next = const_cast<MachineBasicBlock *>(MBB.getNextNode());
  if (FallsThrough && Next && !is_contained(Successors, Next))
    Successors.push_back(Next);
  return Successors;
}

} // namespace mirfix

#endif
