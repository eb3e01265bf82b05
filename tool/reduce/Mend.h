// Makes a function valid again after a reduction took something out of it.

#ifndef MIRFIX_TOOL_REDUCE_MEND_H
#define MIRFIX_TOOL_REDUCE_MEND_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/CodeGen/Register.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

class Mender {
public:
  /// Make it before anything changes the function.
  explicit Mender(MachineFunction &MF);

  /// Matches each PHI to its block's predecessors, removes half of a call
  /// frame, and marks as `undef` each use that no definition reaches any more.
  void mend();

private:
  void mendVirtualUses();

  MachineFunction &MF;
  /// Without tracksRegLiveness, the author may have left some undefined.
  DenseSet<Register> NeverDefined;
};

} // namespace mirfix

#endif
