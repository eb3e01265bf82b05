#include "tool/validate/Assumptions.h"

#include "tool/interpreter/AliasFacts.h"

namespace mirfix {

void Assumptions::checkRange() {
  const step::Access &Load = *std::exchange(Ranged, nullptr);
  auto [Least, End, Bytes] = Running.program().Accesses[Load.Rules].Range;
  SlotPair Words = {Load.Data};
  if (Bytes == 8) {
    if (!Load.IsContinuation || !LowWord) {
      LowWord = Load.Data;
      return;
    }
    Words = {*std::exchange(LowWord, std::nullopt), Load.Data};
  }
  uint64_t Mask = lowBitMask(8 * Bytes), Span = (End - Least) & Mask;
  for (unsigned At = 0; At < Load.Bytes; At += Bytes)
    forEachLane(Running.exec(), [&, Least = Least](unsigned Lane) {
      uint64_t Value = Running.registers().lane(Words, Lane).Value >> 8 * At;
      if (((Value - Least) & Mask) >= Span)
        Broken |= uint64_t(1) << Lane;
    });
}

void Assumptions::checkUniform(Slot Value) {
  const RegisterFile &Registers = Running.registers();
  forEachLane(Running.exec(), [&](unsigned Lane) {
    if (Registers.lane(Value, Lane).ones() !=
        Registers.lane(Value, countr_zero(Running.exec())).ones())
      Broken |= uint64_t(1) << Lane;
  });
}

void Assumptions::checkFrame(const AccessRules &Rules, Place Where) {
  if (Where.Space != AddressSpace::Private || !Rules.Facts ||
      !Rules.Facts->hasObject() ||
      Where.Address - Running.incomingStack() >= FrameBytes ||
      Where.Address - Running.incomingStack() < Running.frame().ArgumentBytes)
    return;
  if (!Running.frame().find(Where.Address - Running.frameBase()) ||
      Rules.Facts->isOfArgument())
    Broken |= uint64_t(1) << Where.Lane;
}

void Assumptions::visit(uint64_t Word, Visit New) {
  ArrayRef<AccessRules> All = Running.program().Accesses;
  const AccessRules &Own = All[New.Rules];
  auto MayRace = [](const AccessRules &Rules) {
    return Rules.IsDescribed && !Rules.isOrdered();
  };
  SmallVector<Visit, 2> &Earlier = Visits[Word];
  Visit *Same = nullptr;
  for (Visit &Old : Earlier) {
    if (Old.Rules == New.Rules && Old.Bytes == New.Bytes)
      Same = &Old;
    if (!(Old.Bytes & New.Bytes) || (!Old.IsStore && !New.IsStore))
      continue;
    const AccessRules &Other = All[Old.Rules];
    if (Own.mayExclude(Other) && Old.Lanes & New.Lanes) {
      Broken |= New.Lanes;
    } else if (Old.Lanes != New.Lanes &&
               (Own.mayExclude(Other) ||
                (Old.Epoch == New.Epoch && Old.IsStore != New.IsStore &&
                 (MayRace(Own) || MayRace(Other))))) {
      // One of the lanes that race may stay.
      uint64_t Racing = Old.Lanes | New.Lanes;
      Broken |= Racing & (Racing - 1);
    }
  }
  if (!Same)
    Earlier.push_back(New);
  else
    Same->Lanes = std::exchange(Same->Epoch, New.Epoch) == New.Epoch
                      ? Same->Lanes | New.Lanes
                      : New.Lanes;
}

void Assumptions::beforeStep(const Executor &, const Step &Next) {
  if (Ranged)
    checkRange();
  if (const auto *Copy = std::get_if<step::Copy>(&Next.Does);
      Copy && WantsUniformCopies &&
      Running.program().Listing[Next.Origin].CopiesVectorToScalar)
    checkUniform(Copy->From);

  const step::Access *Access = Next.access();
  if (!Access)
    return;
  const AccessRules &Rules = Running.program().Accesses[Access->Rules];
  if (Rules.WritesConstant)
    Broken |= Running.exec();
  if (!Access->IsStore && Rules.Range.Bytes)
    Ranged = Access;
  uint64_t Unaddressed = 0;
  forEachLane(Running.exec(), [&](unsigned Lane) {
    WideBits Address = Running.registers().lane(Access->Address, Lane);
    if (!Address.isKnown()) {
      Unaddressed |= uint64_t(1) << Lane;
      return;
    }
    Place Where = Place::of(Access->Space, Lane, Address.Value);
    checkFrame(Rules, Where);
    // No object wraps around the end of its address space.
    if (Where.Space != AddressSpace::Global && Lo_32(Where.Address) >= -4U)
      Broken |= uint64_t(1) << Lane;
    uint64_t Owner =
        Where.Space == AddressSpace::Private ? uint64_t(Lane) << 56 : 0;

    for (unsigned Bytes = lowBitMask(Access->Bytes) << Where.Address % 4; Bytes;
         Bytes >>= 4, Where = Where.plus(4)) {
      uint64_t Word = Where.flat() / 4;
      if (Rules.IsInvariant && Where.Space == AddressSpace::Global)
        Invariant.insert(Word);
      visit(Word ^ Owner, {Access->Rules, uint8_t(Bytes & 15), Access->IsStore,
                           Running.trace().NumPublished, uint64_t(1) << Lane});
    }
  });
  // Where it is undefined in all lanes, the test most likely means it to be.
  if (Unaddressed != Running.exec())
    Broken |= Unaddressed;
}

uint64_t Assumptions::brokenLanes() const {
  const Trace &Seen = Running.trace();
  uint64_t Lanes = Broken | Seen.StrayLanes;
  for (uint64_t Word : Invariant)
    if (auto Found = Visits.find(Word); Found != Visits.end())
      for (const Visit &Each : Found->second)
        Lanes |= Each.IsStore ? Each.Lanes : 0;
  // Poison in a few lanes has steered them.
  for (const Trace::Choice &Made : Seen.Choices)
    if (Made.Undefined != 1 && (Running.execOnEntry() & ~Made.Undefined))
      Lanes |= Made.Undefined;
  return Lanes & Running.execOnEntry();
}

} // namespace mirfix
