// Decodes the instructions that move values between lanes.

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

namespace {

class CrossLaneDecoder {
public:
  CrossLaneDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  std::optional<Slot> result(Role Is);
  void writeLane();
  void swapLanes(unsigned Distance);

private:
  Slot word(unsigned Operand) { return B.read(MI.getOperand(Operand))[0]; }
  int64_t immediate(unsigned Operand) const {
    return MI.getOperand(Operand).getImm();
  }
  Slot partners(unsigned Distance) {
    return B.perLaneConstant([&](unsigned Lane) { return Lane ^ Distance; });
  }
  Slot dpp8();
  Slot permuteRows(bool Across);

  StepBuilder &B;
  const MachineInstr &MI;
};

void CrossLaneDecoder::writeLane() {
  Slot To = B.written(MI.getOperand(0))[0];
  B.copy(To, word(3), MI.getOperand(3).isUndef() ? Reach::Active : Reach::All);
  B.emit(step::WriteLane{To, word(1), word(2)});
}

/// The upper lanes of each pair in the first register trade places with the
/// lower ones in the second.
void CrossLaneDecoder::swapLanes(unsigned Distance) {
  SlotPair Upper =
      B.constantPair(Distance == 16 ? 0xffff0000ffff0000 : 0xffffffff00000000);
  Slot First = word(2), Second = word(3), Other = partners(Distance);
  Slots Swapped = {
      B.selectLanes(Upper, gather(B, Second, Other, false), First),
      B.selectLanes(Upper, Second, gather(B, First, Other, false))};
  B.write(MI.getOperand(0), Swapped[0]);
  B.write(MI.getOperand(1), Swapped[1]);
}

/// Three bits pick the source for each lane of a group of eight.
Slot CrossLaneDecoder::dpp8() {
  constexpr int64_t FetchesInactive = 0xea;
  Slot Lanes = B.perLaneConstant([&](unsigned Lane) {
    return (Lane & ~7U) | (immediate(3) >> Lane % 8 * 3 & 7);
  });
  return gather(B, word(2), Lanes, immediate(4) != FetchesInactive);
}

/// Four bits pick each lane's source in a row of 16. They are in two scalars,
/// or in the lane's own word.
Slot CrossLaneDecoder::permuteRows(bool Across) {
  bool HasScalars = MI.getOperand(5).isImm();
  Slot Choice = word(4);
  if (HasScalars) {
    Slot Offset =
        B.perLaneConstant([](unsigned Lane) { return Lane % 16 * 4; });
    Choice = B.onPairs(Operation::LShr, {{Choice, word(6)}, {Offset}}).Lo;
  }
  Slot Row = B.perLaneConstant(
      [&](unsigned Lane) { return (Lane & ~15U) ^ (Across ? 16 : 0); });
  Slot Lanes = B.insert(Row, Choice, 0, 4);
  // The op_sel bits of the first two sources stand for fi and bound_ctrl.
  bool FetchesInactive = immediate(1) & modifier::OpSel;
  Slot Value = gather(B, word(2), Lanes, !FetchesInactive);
  if (FetchesInactive || immediate(3) & modifier::OpSel)
    return Value;
  return B.selectLanes(B.lanesWhere(gather(B, B.constant(1), Lanes, true)),
                       Value, word(HasScalars ? 7 : 5));
}

std::optional<Slot> CrossLaneDecoder::result(Role Is) {
  switch (Is) {
  case Role::ReadLane:
    return readLane(B, word(1), word(2));
  case Role::ReadFirstLane:
    return readFirstLane(B, word(1));
  case Role::CountBelowLow:
  case Role::CountBelowHigh:
    return countBitsBelow(B, word(1), word(2), Is == Role::CountBelowHigh);
  case Role::BackwardPermute:
  case Role::ForwardPermute:
    return permute(B, word(2), B.onWords(Operation::Add, {word(1), word(3)}),
                   Is == Role::ForwardPermute);
  case Role::Swizzle:
    return swizzle(B, word(1), immediate(2));
  case Role::Dpp8:
    return dpp8();
  case Role::PermuteInRow:
  case Role::PermuteAcrossRows:
    return permuteRows(Is == Role::PermuteAcrossRows);
  case Role::PermuteHalves:
    return gather(B, word(1), partners(32), false);
  default:
    return std::nullopt;
  }
}

} // namespace

bool decodeCrossLane(StepBuilder &B, const MachineInstr &MI) {
  CrossLaneDecoder Decoder(B, MI);
  Role Is = roleOf(MI.getOpcode());
  if (Is == Role::WriteLane)
    Decoder.writeLane();
  else if (Is == Role::SwapRows || Is == Role::SwapHalves)
    Decoder.swapLanes(Is == Role::SwapRows ? 16 : 32);
  else if (std::optional<Slot> Result = Decoder.result(Is))
    B.write(MI.getOperand(0), *Result);
  else
    return false;
  return true;
}

} // namespace mirfix
