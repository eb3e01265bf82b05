// Which IR values in memory operands decide the instructions that llc selects.

#ifndef MIRFIX_TOOL_TIDY_IR_MEMORYNEEDS_H
#define MIRFIX_TOOL_TIDY_IR_MEMORYNEEDS_H

#include "passes/support/LLVM.h"

namespace llvm {
class MachineFunction;
class MachineInstr;
class MachineMemOperand;
} // namespace llvm

namespace mirfix {

/// Whether the function's memory operands must keep their IR values and their
/// alias metadata.
bool needsMemoryValues(const MachineFunction &MF);

/// Whether GlobalISel may make a scalar load of this only because its IR value
/// says that the address is the same in all lanes.
bool isUniformByValue(const MachineInstr &MI, const MachineMemOperand &Access);

} // namespace mirfix

#endif
