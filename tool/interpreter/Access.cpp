#include "tool/interpreter/Access.h"

#include "tool/interpreter/Hash.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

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

static void observe(StepBuilder &B, const AccessPlace &At, unsigned Bytes,
                    std::optional<Slot> Data) {
  if (B.Launch)
    return;
  step::Event Seen{At.IsPerLane ? step::Event::NeedsLanes : step::Event::Plain,
                   0,
                   mix(At.Key, Bytes * 2 + Data.has_value()),
                   {{"address", {At.Address.Lo}}}};
  if (At.IsWide || At.Address.Hi != slot::Zero)
    Seen.Operands[0].Value.push_back(At.Address.Hi);
  if (Data)
    Seen.Operands.push_back({"data", {B.extract(*Data, 0, Bytes * 8)}});
  B.emit(std::move(Seen));
}

/// A scalar access takes the address that the lanes share.
static AccessPlace wordAt(StepBuilder &B, const AccessPlace &Start,
                          unsigned Offset) {
  AccessPlace At = Start.plus(B, B.constantPair(Offset));
  if (!At.IsPerLane)
    At.Address = {B.asScalar(At.Address.Lo), B.asScalar(At.Address.Hi)};
  return At;
}

Slots loadBytes(StepBuilder &B, const MachineInstr &MI, const AccessPlace &From,
                unsigned Bytes) {
  bool IsConstant =
      From.Space == AddressSpace::Global && readsConstantMemory(MI);
  Slots Words;
  for (unsigned Offset = 0; Offset < Bytes; Offset += 4) {
    AccessPlace At = wordAt(B, From, Offset);
    uint8_t Size = std::min(Bytes - Offset, 4U);
    if (MI.hasOrderedMemoryRef())
      observe(B, At, Size, std::nullopt);
    Words.push_back(B.temporary(At.IsPerLane));
    B.emit(step::Access{false, At.IsPerLane,
                        IsConstant ? AddressSpace::Constant : At.Space, Size,
                        At.Address, Words.back(), Offset != 0});
  }
  return Words;
}

void storeBytes(StepBuilder &B, const AccessPlace &To, unsigned Bytes,
                ArrayRef<Slot> Data) {
  for (unsigned Offset = 0; Offset < Bytes; Offset += 4) {
    AccessPlace At = wordAt(B, To, Offset);
    uint8_t Size = std::min(Bytes - Offset, 4U);
    observe(B, At, Size, Data[Offset / 4]);
    B.emit(step::Access{true, At.IsPerLane, At.Space, Size, At.Address,
                        Data[Offset / 4]});
  }
}

SlotPair updateAtomically(StepBuilder &B, const AccessPlace &At,
                          const Signature &Update, SlotPair Data,
                          SlotPair Expected) {
  assert(B.Launch);
  const Semantics &S = semanticsOf(Update);
  SlotPair Old = B.temporaryPair(true);
  B.emit(step::Atomic{{true, true, At.Space,
                       uint8_t(divideCeil(S.resultWidth(), 8)), At.Address,
                       slot::Zero},
                      &Computation::get(S),
                      Data,
                      Expected,
                      Old});
  return Old;
}

bool readsConstantMemory(const MachineInstr &MI) {
  return !MI.memoperands_empty() &&
         all_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
           return Memory->isInvariant() ||
                  AMDGPU::isConstantAddressSpace(Memory->getAddrSpace());
         });
}

} // namespace mirfix
