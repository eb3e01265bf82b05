// How near a function's branches are to the end of their range. In late code
// branch-relaxation may have run, and nothing would mend one that gets longer.

#ifndef MIRFIX_PASSES_ANALYSIS_BRANCHRANGE_H
#define MIRFIX_PASSES_ANALYSIS_BRANCHRANGE_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

enum class BranchRange : uint8_t {
  /// Every branch would reach even if every instruction grew all it can.
  Ample,
  /// They reach as long as no instruction grows.
  Tight,
  /// Even shorter code may need enough padding to put one out of range.
  Exhausted,
};

BranchRange measureBranchRange(const MachineFunction &MF);

} // namespace mirfix

#endif
