// Splits a load or store into words, whatever instruction makes it. Accesses
// are then seen by address, so that neither the addressing mode nor the width
// matters.

#ifndef MIRFIX_TOOL_INTERPRETER_ACCESS_H
#define MIRFIX_TOOL_INTERPRETER_ACCESS_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

struct AccessPlace {
  AddressSpace Space;
  SlotPair Address;
  /// Whether each lane makes the access, and whether an address has 64 bits.
  bool IsPerLane, IsWide;
  /// The cache policy and the like.
  uint32_t Policy = 0;

  AccessPlace plus(StepBuilder &B, SlotPair Offset) const;
};

/// The operands of a buffer instruction.
struct BufferAddress {
  Slots Descriptor;
  std::optional<Slot> Index;
  /// An offset, or with IsPointer an address.
  SlotPair Vector;
  Slot Scalar = slot::Zero;
  uint32_t Immediate = 0;
  bool IsPointer = false, IsPerLane = true;
};

AccessPlace placeInBuffer(StepBuilder &B, const MachineInstr &MI,
                          const BufferAddress &At);

/// The last word is zero-extended.
Slots loadBytes(StepBuilder &B, const MachineInstr &MI, const AccessPlace &From,
                unsigned Bytes);
void storeBytes(StepBuilder &B, const MachineInstr &MI, const AccessPlace &To,
                unsigned Bytes, ArrayRef<Slot> Data);
/// Each lane's words follow those of the lane before, from Base on. The lanes
/// must agree on that.
void storeToLds(StepBuilder &B, const MachineInstr &MI, Slot Base,
                ArrayRef<Slot> Data);

/// Returns what the memory held.
SlotPair updateAtomically(StepBuilder &B, const MachineInstr &MI,
                          const AccessPlace &At, const Signature &Update,
                          SlotPair Data, SlotPair Expected);

} // namespace mirfix

#endif
