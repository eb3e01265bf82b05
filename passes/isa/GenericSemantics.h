// GlobalISel's opcodes and the amdgcn intrinsics, in terms of the operations
// that the machine's opcodes use.

#ifndef MIRFIX_PASSES_ISA_GENERICSEMANTICS_H
#define MIRFIX_PASSES_ISA_GENERICSEMANTICS_H

#include "passes/isa/Computation.h"
#include "passes/isa/GenericRoles.h"

#include "llvm/CodeGenTypes/LowLevelType.h"

namespace mirfix {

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

} // namespace mirfix

#endif
