// Decodes the machine instructions that move values between lanes.

#include "passes/isa/LanePatterns.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/Decoders.h"

namespace mirfix {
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
  WaveReduction How = reductionOf(MI.getOpcode());
  SlotPair Total = reduceLanes(B, pairOf(B.read(MI.getOperand(1))), How);
  B.write(MI.getOperand(0), Total.words());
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
