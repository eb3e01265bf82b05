#include "tool/interpreter/Access.h"

namespace mirfix {

AccessPlace AccessPlace::plus(StepBuilder &B, SlotPair Offset) const {
  if (Offset.Lo == slot::Zero && Offset.Hi == slot::Zero)
    return *this;
  AccessPlace Moved = *this;
  if (IsWide)
    Moved.Address = Address.Lo == slot::Zero && Address.Hi == slot::Zero
                        ? Offset
                        : B.onPairs(Operation::Add, {Address, Offset});
  else
    Moved.Address.Lo = Address.Lo == slot::Zero
                           ? Offset.Lo
                           : B.onWords(Operation::Add, {Address.Lo, Offset.Lo});
  return Moved;
}

static uint32_t addRules(StepBuilder &B, const MachineInstr &MI,
                         const AccessPlace &At, bool IsStore) {
  B.Out.Accesses.push_back(accessRulesOf(MI, IsStore));
  B.Out.Accesses.back().Policy = At.Policy;
  return B.Out.Accesses.size() - 1;
}

/// A scalar access takes the address that the lanes share.
static AccessPlace wordAt(StepBuilder &B, const AccessPlace &Start,
                          unsigned Offset) {
  AccessPlace At = Start.plus(B, B.constantPair(Offset));
  if (!At.IsPerLane)
    At.Address = B.asScalar(At.Address);
  return At;
}

Slots loadBytes(StepBuilder &B, const MachineInstr &MI, const AccessPlace &From,
                unsigned Bytes) {
  uint32_t Rules = addRules(B, MI, From, /*IsStore=*/false);
  Slots Words;
  for (unsigned Offset = 0; Offset < Bytes; Offset += 4) {
    AccessPlace At = wordAt(B, From, Offset);
    Words.push_back(B.temporary(At.IsPerLane));
    B.emit(step::Access{false, At.IsPerLane, At.Space,
                        uint8_t(std::min(Bytes - Offset, 4U)), At.Address,
                        Words.back(), Rules, Offset != 0});
  }
  return Words;
}

void storeBytes(StepBuilder &B, const MachineInstr &MI, const AccessPlace &To,
                unsigned Bytes, ArrayRef<Slot> Data) {
  uint32_t Rules = addRules(B, MI, To, /*IsStore=*/true);
  for (unsigned Offset = 0; Offset < Bytes; Offset += 4) {
    AccessPlace At = wordAt(B, To, Offset);
    B.emit(step::Access{true, At.IsPerLane, At.Space,
                        uint8_t(std::min(Bytes - Offset, 4U)), At.Address,
                        Data[Offset / 4], Rules, Offset != 0});
  }
}

void storeToLds(StepBuilder &B, const MachineInstr &MI, Slot Base,
                ArrayRef<Slot> Data) {
  Slot InWave = B.perLaneConstant(
      [&](unsigned Lane) { return Lane * 4 * PowerOf2Ceil(Data.size()); });
  storeBytes(B, MI,
             {AddressSpace::Local,
              {B.onWords(Operation::Add, {B.asScalar(Base), InWave})},
              true,
              false},
             4 * Data.size(), Data);
}

SlotPair updateAtomically(StepBuilder &B, const MachineInstr &MI,
                          const AccessPlace &At, const Signature &Update,
                          SlotPair Data, SlotPair Expected) {
  const Semantics &S = semanticsOf(Update);
  SlotPair Old = B.temporaryPair(true);
  // The policy of an atomic also says whether it has a result.
  AccessPlace Bare = At;
  Bare.Policy &= ~1U;
  B.emit(step::Atomic{{true, true, At.Space,
                       uint8_t(divideCeil(S.resultWidth(), 8)), At.Address,
                       slot::Zero, addRules(B, MI, Bare, /*IsStore=*/true)},
                      &Computation::get(S),
                      Data,
                      Expected,
                      Old});
  return Old;
}

} // namespace mirfix
