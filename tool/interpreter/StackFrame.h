// A function's part of the stack, before or after prologepilog lays it out.
//
// The stack grows upwards, and addresses count the bytes of one lane. The
// arguments lie at the stack pointer that the function is given. Its objects
// lie above them, and its callees' arguments at the stack pointer that it sets.

#ifndef MIRFIX_TOOL_INTERPRETER_STACKFRAME_H
#define MIRFIX_TOOL_INTERPRETER_STACKFRAME_H

#include "passes/support/LLVM.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class MachineFunction;
class MachineMemOperand;
class Value;
} // namespace llvm

namespace mirfix {

struct StackObject {
  std::string Name;
  /// The offset is from StackFrame::base().
  uint32_t Size = 0, Offset = 0;
  /// It takes no memory, or holds a spilled register.
  bool IsInternal = false;
  /// Whether an operand names it.
  bool IsNamed = false;
  /// Whether its address may get to a callee.
  bool Escapes = true;
  /// The same in each version of a function that has the object. 0 if the
  /// versions can't be told to share it.
  unsigned Identity = 0;

  bool contains(uint32_t At) const { return At - Offset < Size; }
};

struct StackFrame {
  static constexpr uint32_t StackAlignment = 16;

  /// By frame index.
  std::vector<StackObject> Objects;
  /// The size takes in the arguments.
  uint32_t ArgumentBytes = 0, Size = 0, Alignment = 1;
  /// If not, the offsets and the size are ours, and so is keeping the stack
  /// pointer and the callee-saved registers.
  bool IsLaidOut = false;
  /// Whether the stack starts here, and whether it goes on above the objects.
  bool IsBottom = false, Grows = false;
  /// Whether the stack pointer moves on after the prologue.
  bool IsDynamic = false;
  /// The indices of the objects that are not internal, by offset.
  std::vector<unsigned> Sorted;

  /// To be called when the objects have changed.
  void sortObjects();
  uint32_t base(uint32_t Incoming) const {
    return (Incoming + Alignment - 1) & -Alignment;
  }
  /// What the prologue adds to the stack pointer.
  uint32_t growth() const;
  /// The object at this offset, unless it is internal.
  const StackObject *find(uint32_t Offset) const;
};

StackFrame describeFrame(const MachineFunction &MF, bool IsEntry);

/// The frame index of the object that an access stays within, if it is known.
/// Underlying is what its pointer is based on.
std::optional<unsigned> stackObjectOf(const MachineFunction &MF,
                                      const MachineMemOperand &Memory,
                                      const Value *Underlying);

} // namespace mirfix

#endif
