// The instructions of late code that another one refers to by their distance.
// To delete one, or move it to another unit, would shift what that refers to.

#ifndef MIRFIX_PASSES_ANALYSIS_COUNTEDINSTRUCTIONS_H
#define MIRFIX_PASSES_ANALYSIS_COUNTEDINSTRUCTIONS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

DenseSet<const MachineInstr *>
findCountedInstructions(const MachineFunction &MF);

} // namespace mirfix

#endif
