// What kind of instruction a generic opcode or an amdgcn intrinsic is. Those
// that compute a value are described in GenericSemantics.h.

#ifndef MIRFIX_PASSES_ISA_GENERICROLES_H
#define MIRFIX_PASSES_ISA_GENERICROLES_H

#include "passes/isa/Roles.h"
#include "passes/isa/Traits.h"

#include "llvm/IR/Intrinsics.h"

namespace mirfix {

/// Whether MI is G_* or G_AMDGPU_*.
bool isGeneric(const MachineInstr &MI);

/// not_intrinsic unless MI is a G_INTRINSIC of some kind.
Intrinsic::ID intrinsicOf(const MachineInstr &MI);

/// The index of MI's first operand that is neither a result nor an intrinsic's
/// name.
unsigned firstArgumentOf(const MachineInstr &MI);

/// Traits::Steers, but also for the intrinsics that become SI_IF and its kin.
Control steeringOf(const MachineInstr &MI);

/// roleOf(), but also for the intrinsics that become STRICT_WWM and its kin.
Role roleOf(const MachineInstr &MI);

/// The stem of MI's opcode. For an amdgcn intrinsic, it is that of the vector
/// opcode of the same name, which need not exist.
std::string opcodeNameFor(const MachineInstr &MI);

/// The target's generic opcodes that are not arithmetic.
enum class GenericRole : uint8_t {
  None,
  AnyLane,     ///< Whether any active lane's condition holds.
  Broadcast,   ///< A scalar condition as one for each lane.
  ReadAnyLane, ///< A value that is the same in all lanes.
  WaveAddress, ///< A stack pointer as the address that a lane sees.
  CompareSwap, ///< Its data is a vector of the new and the expected value.
};

GenericRole genericRoleOf(unsigned Opcode);

/// G_AMDGPU_LOAD_D16_*, which loads one half of its result.
struct HalfLoad {
  bool IsHigh, IsSigned;
};

std::optional<HalfLoad> halfLoadOf(unsigned Opcode);

} // namespace mirfix

#endif
