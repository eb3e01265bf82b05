// Plants the faults that the late passes of llc could make.

#ifndef MIRFIX_TEST_UNIT_VALIDATE_STAGEFAULTS_H
#define MIRFIX_TEST_UNIT_VALIDATE_STAGEFAULTS_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

struct PlantedFault {
  StringLiteral Name;
  /// Whether the fault can go into this instruction.
  bool (*Suits)(const MachineInstr &);
  /// Calls Visit while the function has the fault.
  void (*Plant)(MachineInstr &, function_ref<void()> Visit);
};

ArrayRef<PlantedFault> stageFaults();

} // namespace mirfix

#endif
