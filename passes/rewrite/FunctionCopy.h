// A scratch copy of a function that has no virtual registers.

#ifndef MIRFIX_PASSES_REWRITE_FUNCTIONCOPY_H
#define MIRFIX_PASSES_REWRITE_FUNCTIONCOPY_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

class FunctionCopy {
public:
  explicit FunctionCopy(const MachineFunction &Original);

  /// Makes the copy equal to the original as it is now, and returns it.
  MachineFunction &refresh();

  /// Null for an instruction that was added to the copy.
  const MachineInstr *originalOf(const MachineInstr &MI) const {
    return Instructions.lookup(&MI);
  }
  const MachineBasicBlock &originalOf(const MachineBasicBlock &MBB) const {
    return *Blocks.at(&MBB);
  }

private:
  const MachineFunction &Original;
  MachineFunction Copy;
  DenseMap<const MachineInstr *, const MachineInstr *> Instructions;
  DenseMap<const MachineBasicBlock *, const MachineBasicBlock *> Blocks;
};

} // namespace mirfix

#endif
