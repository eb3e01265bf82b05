// The moves between lanes, and the decoder of the opcodes that make them.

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

Slot readPartner(StepBuilder &B, Slot From, unsigned Distance) {
  return gather(B, From, B.perLaneConstant([&](unsigned Lane) {
    return Lane ^ Distance;
  }),
                /*SkipsInactive=*/false);
}

std::array<Slot, 2> swapLanes(StepBuilder &B, Slot First, Slot Second,
                              unsigned Distance) {
  SlotPair Upper =
      B.constantPair(Distance == 16 ? 0xffff0000ffff0000 : 0xffffffff00000000);
  return {B.selectLanes(Upper, readPartner(B, Second, Distance), First),
          B.selectLanes(Upper, Second, readPartner(B, First, Distance))};
}

SlotPair reduceLanes(StepBuilder &B, SlotPair From, const Reduction &How) {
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

namespace {

class CrossLaneDecoder {
public:
  CrossLaneDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  std::optional<Slot> result(Role Is);
  void writeLane();
  void swap(unsigned Distance);
  void reduce();

private:
  Slot word(unsigned Operand) { return B.read(MI.getOperand(Operand))[0]; }
  int64_t immediate(unsigned Operand) const {
    return MI.getOperand(Operand).getImm();
  }
  Slot permuteRow(bool Across);

  StepBuilder &B;
  const MachineInstr &MI;
};

void CrossLaneDecoder::writeLane() {
  Slot To = B.written(MI.getOperand(0))[0];
  B.copy(To, word(3), MI.getOperand(3).isUndef() ? Reach::Active : Reach::All);
  B.emit(step::WriteLane{To, word(1), word(2)});
}

void CrossLaneDecoder::swap(unsigned Distance) {
  auto [First, Second] = swapLanes(B, word(2), word(3), Distance);
  B.write(MI.getOperand(0), First);
  B.write(MI.getOperand(1), Second);
}

void CrossLaneDecoder::reduce() {
  Reduction How = reductionOf(MI.getOpcode());
  SlotPair Total = reduceLanes(B, pairOf(B.read(MI.getOperand(1))), How);
  B.write(MI.getOperand(0), {Total.Lo, Total.Hi});
  B.undefine(slot::Scc);
  // llc may add floats in another order.
  if (isFloat(How.Does.Result))
    B.markInexact(MI, MI.getOpcode());
}

Slot CrossLaneDecoder::permuteRow(bool Across) {
  bool HasScalars = MI.getOperand(5).isImm();
  // The op_sel bits of the first two sources stand for fi and bound_ctrl.
  return permuteRows(B, word(2), word(HasScalars ? 7 : 5),
                     {{word(4), HasScalars ? word(6) : slot::Zero},
                      !HasScalars,
                      Across,
                      (immediate(1) & modifier::OpSel) != 0,
                      (immediate(3) & modifier::OpSel) != 0});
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
  case Role::Dpp8: {
    constexpr int64_t FetchesInactive = 0xea;
    return moveByDpp8(B, word(2), immediate(3),
                      immediate(4) == FetchesInactive);
  }
  case Role::PermuteInRow:
  case Role::PermuteAcrossRows:
    return permuteRow(Is == Role::PermuteAcrossRows);
  case Role::PermuteHalves:
    return readPartner(B, word(1), 32);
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
    Decoder.swap(Is == Role::SwapRows ? 16 : 32);
  else if (Is == Role::Reduce)
    Decoder.reduce();
  else if (std::optional<Slot> Result = Decoder.result(Is))
    B.write(MI.getOperand(0), *Result);
  else
    return false;
  return true;
}

} // namespace mirfix
