// Splits a load or store into words, whatever instruction makes it. Stores are
// then seen by address, so that neither the addressing mode nor the width of an
// access matters.

#ifndef MIRFIX_TOOL_INTERPRETER_ACCESS_H
#define MIRFIX_TOOL_INTERPRETER_ACCESS_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

struct AccessPlace {
  AddressSpace Space;
  SlotPair Address;
  /// Whether each lane makes the access, and whether an address has 64 bits.
  bool IsPerLane, IsWide;
  /// What else tells such accesses apart, such as the cache policy.
  uint64_t Key;

  AccessPlace plus(StepBuilder &B, SlotPair Offset) const;
};

/// The last word is zero-extended.
Slots loadBytes(StepBuilder &B, const MachineInstr &MI, const AccessPlace &From,
                unsigned Bytes);
void storeBytes(StepBuilder &B, const AccessPlace &To, unsigned Bytes,
                ArrayRef<Slot> Data);

/// Only in a launch. Returns what the memory held.
SlotPair updateAtomically(StepBuilder &B, const AccessPlace &At,
                          const Signature &Update, SlotPair Data,
                          SlotPair Expected);

} // namespace mirfix

#endif
