#include "tool/interpreter/CrossLane.h"

#include "passes/isa/LanePatterns.h"

namespace mirfix {

Slot readLane(StepBuilder &B, Slot From, Slot Lane) {
  Slot To = B.temporary(false);
  B.emit(step::ReadLane{To, From, B.asScalar(Lane)});
  return To;
}

Slot readFirstLane(StepBuilder &B, Slot From) {
  Slot To = B.temporary(false);
  B.emit(step::ReadFirstLane{To, From});
  return To;
}

static Slot gather(StepBuilder &B, Slot From, Slot Lanes, bool SkipsInactive) {
  Slot To = B.temporary(true);
  B.emit(step::ReadLane{To, From, Lanes, SkipsInactive});
  return To;
}

Slot countBitsBelow(StepBuilder &B, Slot Mask, Slot Base, bool OfHighHalf) {
  Slot Below = B.perLaneConstant(
      [&](unsigned Lane) { return lowBitMask(Lane) >> (OfHighHalf ? 32 : 0); });
  return B.onWords(Operation::PopCount,
                   {B.onWords(Operation::And, {Mask, Below}), Base});
}

Slot permute(StepBuilder &B, Slot From, Slot Address, bool IsForward) {
  unsigned Width = B.Target.permuteWidth();
  Slot Group = B.perLaneConstant([&](unsigned Lane) { return Lane & -Width; });
  Slot Lanes =
      B.onWords(Operation::Or, {B.extract(Address, 2, Log2_32(Width)), Group});
  if (!IsForward)
    return gather(B, From, Lanes, /*SkipsInactive=*/true);
  Slot To = B.temporary(true);
  B.emit(step::SendToLane{To, From, Lanes});
  return To;
}

std::optional<Slot> swizzle(StepBuilder &B, Slot From, unsigned Pattern) {
  if (!swizzleSourceLane(Pattern, 0))
    return std::nullopt;
  Slot Lanes = B.perLaneConstant(
      [&](unsigned Lane) { return *swizzleSourceLane(Pattern, Lane); });
  return gather(B, From, Lanes, /*SkipsInactive=*/true);
}

Slot moveByDpp8(StepBuilder &B, Slot From, uint32_t Selectors,
                bool FetchesInactive) {
  Slot Lanes = B.perLaneConstant([&](unsigned Lane) {
    return (Lane & ~7U) | (Selectors >> Lane % 8 * 3 & 7);
  });
  return gather(B, From, Lanes, !FetchesInactive);
}

Slot permuteRows(StepBuilder &B, Slot From, Slot Old,
                 const RowPermutation &How) {
  Slot Choice = How.Choices.Lo;
  if (!How.ChoicesArePerLane) {
    Slot Offset =
        B.perLaneConstant([](unsigned Lane) { return Lane % 16 * 4; });
    Choice = B.onPairs(Operation::LShr, {How.Choices, {Offset}}).Lo;
  }
  Slot Row = B.perLaneConstant([&](unsigned Lane) {
    return (Lane & ~15U) ^ (How.IsAcrossRows ? 16 : 0);
  });
  Slot Lanes = B.insert(Row, Choice, 0, 4);
  Slot Value = gather(B, From, Lanes, !How.FetchesInactive);
  if (How.FetchesInactive || How.ZeroesInactive)
    return Value;
  return B.selectLanes(B.lanesWhere(gather(B, B.constant(1), Lanes, true)),
                       Value, Old);
}

Slot readPartner(StepBuilder &B, Slot From, unsigned Distance,
                 bool SkipsInactive) {
  Slot Lanes =
      B.perLaneConstant([&](unsigned Lane) { return Lane ^ Distance; });
  return gather(B, From, Lanes, SkipsInactive);
}

std::array<Slot, 2> swapLanes(StepBuilder &B, Slot First, Slot Second,
                              unsigned Distance) {
  SlotPair Upper =
      B.constantPair(Distance == 16 ? 0xffff0000ffff0000 : 0xffffffff00000000);
  return {B.selectLanes(Upper, readPartner(B, Second, Distance), First),
          B.selectLanes(Upper, Second, readPartner(B, First, Distance))};
}

SlotPair reduceLanes(StepBuilder &B, SlotPair From, const WaveReduction &How) {
  using enum ValueType;
  SlotPair Total = B.constantPair(How.Start);
  for (unsigned Lane = 0; Lane < B.Target.waveSize(); ++Lane) {
    auto Read = [&](Slot Word) {
      return Word.IsVector ? readLane(B, Word, B.constant(Lane)) : Word;
    };
    SlotPair Next =
        B.compute(How.Does, {Total, {Read(From.Lo), Read(From.Hi)}}).Value;
    Slot IsActive =
        B.extract(Lane < 32 ? B.exec().Lo : B.exec().Hi, Lane % 32, 1);
    Total = B.compute({Operation::Select, U64, {U64, U64}}, {Next, Total},
                      /*ForcesLanes=*/false, {IsActive})
                .Value;
  }
  return Total;
}

DppMove::DppMove(StepBuilder &B, unsigned Control, unsigned RowMask,
                 unsigned BankMask, bool ZeroesMissing)
    : B(B) {
  uint64_t Enabled = 0;
  From = B.perLaneConstant([&](unsigned Lane) {
    std::optional<unsigned> Source = dppSourceLane(Control, Lane);
    HasSource |= uint64_t(Source.has_value()) << Lane;
    Enabled |= uint64_t(dppWrites(RowMask, BankMask, Lane)) << Lane;
    return Source.value_or(Lane);
  });
  // With bound_ctrl, a lane that has no source reads 0. Without, it is skipped.
  Written = B.constantPair(Enabled);
  if (!ZeroesMissing)
    Written =
        B.onPairs(Operation::And, {B.lanesWhere(move(B.constant(1))), Written});
}

Slot DppMove::move(Slot Word) const {
  return B.selectLanes(B.constantPair(HasSource),
                       gather(B, Word, From, /*SkipsInactive=*/true),
                       slot::Zero);
}

} // namespace mirfix
