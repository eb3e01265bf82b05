// GlobalISel's opcodes and the amdgcn intrinsics, in terms of the operations
// that the machine's opcodes use.

#ifndef MIRFIX_PASSES_ISA_GENERICSEMANTICS_H
#define MIRFIX_PASSES_ISA_GENERICSEMANTICS_H

#include "passes/isa/Computation.h"
#include "passes/isa/Roles.h"
#include "passes/isa/Traits.h"

#include "llvm/CodeGenTypes/LowLevelType.h"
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

/// What a generic instruction computes for each element.
struct GenericOperation {
  Signature Does;
  Modifiers With;
  /// The operands that are A, B and C.
  std::array<int8_t, 3> Sources = {NoOperand, NoOperand, NoOperand};
  int8_t FlagIn = NoOperand;
  /// It takes its vector operands whole, as a dot product does.
  bool IsWhole = false;
  /// An element is an integer of more than 64 bits, or may be before it is
  /// clamped. Its type then says only whether it is signed.
  bool IsWide = false;
};

/// For result number Result. A flag that the operation gives is the second
/// result, or the only one of a compare. Nothing if MI is no such operation.
std::optional<GenericOperation> genericOperationOf(const MachineInstr &MI,
                                                   unsigned Result = 0);

/// As MemoryForm::Update, for a generic atomic on a value of this type.
std::optional<Signature> genericAtomicOf(unsigned Opcode, LLT Type);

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
