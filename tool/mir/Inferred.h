// The properties that LLVM's parser gives to a function whose text is silent.

#ifndef MIRFIX_TOOL_MIR_INFERRED_H
#define MIRFIX_TOOL_MIR_INFERRED_H

#include "passes/support/LLVM.h"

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

} // namespace mirfix

#endif
