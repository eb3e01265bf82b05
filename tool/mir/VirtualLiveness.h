// LLVM's verifier carries every virtual register through every block, which is
// quadratic. For a large function this makes the same checks register by
// register, and leaves the verifier only the registers that may fail them.

#ifndef MIRFIX_TOOL_MIR_VIRTUALLIVENESS_H
#define MIRFIX_TOOL_MIR_VIRTUALLIVENESS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/BitVector.h"

#include <vector>

namespace llvm {
class MachineFunction;
class MachineOperand;
} // namespace llvm

namespace mirfix {

/// By index, the virtual registers that may lack a value where they are read.
/// The verifier finds no fault in the liveness of the others.
BitVector findDoubtfulRegisters(MachineFunction &MF);

/// While it lives, virtual registers may look as if none were ever live: reads
/// are `undef` and definitions `dead`. Those that are in any doubt stay as they
/// are, for the verifier to judge in full.
class HiddenVirtualLiveness {
public:
  explicit HiddenVirtualLiveness(MachineFunction &MF);
  HiddenVirtualLiveness(const HiddenVirtualLiveness &) = delete;
  ~HiddenVirtualLiveness();

private:
  std::vector<MachineOperand *> Reads, Definitions;
};

} // namespace mirfix

#endif
