// Whether a virtual register holds one value for the wave, one for each lane,
// or a lane mask. Early in the pipeline its class or bank does not always say.

#ifndef MIRFIX_TOOL_INTERPRETER_REGISTERKINDS_H
#define MIRFIX_TOOL_INTERPRETER_REGISTERKINDS_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

enum class RegisterKind : uint8_t {
  Vector,
  Scalar,
  /// A `vreg_1`: a lane mask that is written lane by lane.
  LaneBits,
  /// An s1 that is a lane mask. Generic instructions write it lane by lane.
  Condition,
};

/// By the register's index. An SGPR that is computed from
/// a VGPR is a vector, as si-fix-sgpr-copies would make it.
std::vector<RegisterKind> findRegisterKinds(const MachineFunction &MF);

} // namespace mirfix

#endif
