// Decodes the generic instructions that look at other lanes or at the launch.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Names.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Metadata.h"

namespace mirfix {
namespace {

class WaveDecoder {
public:
  WaveDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  /// Empty if the instruction is none of these.
  Slots ofOpcode();
  Slots ofIntrinsic();
  Slots ofLaunch();
  Slots ofRole();
  Slots ofLaneMove();
  /// These two return whether they have decoded the instruction.
  bool swap();
  bool writeRegister();

private:
  const MachineOperand &operand(unsigned Argument) const {
    return MI.getOperand(firstArgumentOf(MI) + Argument);
  }
  Slots value(unsigned Argument) { return B.readValue(operand(Argument)); }
  /// The first argument with Move applied to each word.
  Slots moved(function_ref<Slot(Slot)> Move, unsigned Argument = 0) {
    Slots Words = value(Argument);
    for (Slot &Word : Words)
      Word = Move(Word);
    return Words;
  }
  int64_t immediate(unsigned Argument) const {
    return operand(Argument).getImm();
  }
  /// The same for a move that may leave a lane its old value.
  Slots movedOver(unsigned Old, unsigned Argument,
                  function_ref<Slot(Slot Word, Slot Old)> Move) {
    Slots Words = value(Argument);
    for (auto [Word, Other] : zip(Words, value(Old)))
      Word = Move(Word, Other);
    return Words;
  }
  Slots namedRegister(const MachineOperand &Name);
  Slots dpp(unsigned Argument);
  Slots permuteRow(bool Across, bool ChoicesArePerLane);
  Slots reduce();
  Slots firstLane() {
    return moved([&](Slot Word) { return readFirstLane(B, Word); });
  }
  SlotPair ballot() { return B.lanesWhere(B.extract(value(0)[0], 0, 1)); }
  Slots isIn(uint32_t Aperture) {
    return {
        B.selectLanes(B.lanesWhere(B.onWords(
                          Operation::Xor, {value(0)[1], B.constant(Aperture)})),
                      slot::Zero, B.constant(1))};
  }

  StepBuilder &B;
  const MachineInstr &MI;
};

/// Empty unless llc knows the register.
Slots WaveDecoder::namedRegister(const MachineOperand &Name) {
  std::string Upper =
      cast<MDString>(Name.getMetadata()->getOperand(0))->getString().upper();
  StringRef Part = Upper;
  MCRegister Reg = Part.consume_front("FLAT_SCRATCH")
                       ? findRegister(("FLAT_SCR" + Part).str())
                   : Part == "M0" || Part.starts_with("EXEC")
                       ? findRegister(Part)
                       : MCRegister();
  return Reg ? B.slotsOf(Reg) : Slots();
}

bool WaveDecoder::writeRegister() {
  Slots To = MI.getOpcode() == TargetOpcode::G_WRITE_REGISTER
                 ? namedRegister(MI.getOperand(0))
                 : Slots();
  if (To.empty())
    return false;
  B.copy(To, moved([&](Slot Word) { return readFirstLane(B, Word); }, 1));
  B.emit(step::Freeze{B.exec()});
  return true;
}

Slots WaveDecoder::ofOpcode() {
  // The bits that llc counts as the float mode.
  constexpr uint32_t FloatModeBits = 0x7f3ff;
  if (MI.getOpcode() == TargetOpcode::G_GET_FPMODE)
    return {B.onWords(Operation::And, {slot::Mode, B.constant(FloatModeBits)})};
  if (MI.getOpcode() == TargetOpcode::G_READ_REGISTER)
    return namedRegister(MI.getOperand(1));
  switch (genericRoleOf(MI.getOpcode())) {
  case GenericRole::AnyLane:
    return {B.isNonZero(ballot())};
  case GenericRole::Broadcast:
    return value(0);
  case GenericRole::ReadAnyLane:
    return firstLane();
  case GenericRole::WaveAddress:
    return {B.offsetInLane(value(0)[0])};
  default:
    return {};
  }
}

Slots WaveDecoder::ofIntrinsic() {
  using namespace Intrinsic;
  switch (ID Which = intrinsicOf(MI)) {
  case amdgcn_wavefrontsize:
    return {B.constant(B.Target.waveSize())};
  case amdgcn_ballot:
    return ballot().words();
  case amdgcn_inverse_ballot:
    return {B.truthsOf(B.asScalar(pairOf(value(0))))};
  case amdgcn_wqm_vote: {
    // llc takes the mask as it is, with whatever the inactive lanes left in it.
    SlotPair Leftovers =
        B.IsLaunch
            ? SlotPair()
            : B.onPairs(Operation::AndN2, {slot::UndefinedPair, B.exec()});
    return {
        B.truthsOf(B.onPairs(Operation::WholeQuads,
                             B.onPairs(Operation::Or, {ballot(), Leftovers})))};
  }
  case amdgcn_readfirstlane:
    return firstLane();
  case amdgcn_readlane:
    return moved([&](Slot Word) { return readLane(B, Word, value(1)[0]); });
  case amdgcn_writelane: {
    Slots Words = value(2);
    for (auto [Word, New] : zip(Words, value(0))) {
      Word = B.copied(Word, /*IsVector=*/true);
      B.emit(step::WriteLane{Word, New, value(1)[0]});
    }
    return Words;
  }
  case amdgcn_mbcnt_lo:
  case amdgcn_mbcnt_hi:
    return {
        countBitsBelow(B, value(0)[0], value(1)[0], Which == amdgcn_mbcnt_hi)};
  case amdgcn_ds_permute:
  case amdgcn_ds_bpermute:
    return {permute(B, value(1)[0], value(0)[0], Which == amdgcn_ds_permute)};
  case amdgcn_ds_swizzle:
    if (std::optional<Slot> Word = swizzle(B, value(0)[0], operand(1).getImm()))
      return {*Word};
    return {};
  default:
    return roleOf(MI) != Role::None ? ofRole() : ofLaneMove();
  }
}

/// The decoder has widened the lanes of what feeds these.
Slots WaveDecoder::ofRole() {
  switch (roleOf(MI)) {
  case Role::WholeQuads:
    B.setReach(Reach::WholeQuads);
    return value(0);
  case Role::SetInactive:
    B.setReach(Reach::All);
    return movedOver(1, 0, [&](Slot Active, Slot Inactive) {
      return B.selectLanes(B.exec(), Active, Inactive);
    });
  case Role::LiveMask:
    return {B.truthsOf(slot::Live)};
  default:
    return value(0);
  }
}

/// The controls follow the argument, and any old value comes before it.
Slots WaveDecoder::dpp(unsigned Argument) {
  DppMove Dpp(B, immediate(Argument + 1), immediate(Argument + 2),
              immediate(Argument + 3), immediate(Argument + 4));
  return movedOver(0, Argument, [&](Slot Word, Slot Old) {
    return B.selectLanes(Dpp.writtenLanes(), Dpp.move(Word), Old);
  });
}

Slots WaveDecoder::permuteRow(bool Across, bool ChoicesArePerLane) {
  unsigned Flags = ChoicesArePerLane ? 3 : 4;
  RowPermutation How = {
      {value(2)[0], ChoicesArePerLane ? slot::Zero : value(3)[0]},
      ChoicesArePerLane,
      Across,
      immediate(Flags) != 0,
      immediate(Flags + 1) != 0};
  return movedOver(0, 1, [&](Slot Word, Slot Old) {
    return permuteRows(B, Word, Old, How);
  });
}

Slots WaveDecoder::reduce() {
  std::string Stem = opcodeNameFor(MI);
  StringRef Name = Stem;
  if (!Name.consume_front("V_WAVE_REDUCE_"))
    return {};
  LLT Type = B.typeOf(MI.getOperand(0));
  std::optional<WaveReduction> How = reductionNamed(Name, Type.getSizeInBits());
  if (!How)
    return {};
  return reduceLanes(B, pairOf(value(0)), *How).words();
}

Slots WaveDecoder::ofLaneMove() {
  using namespace Intrinsic;
  switch (ID Which = intrinsicOf(MI)) {
  case amdgcn_mov_dpp:
  case amdgcn_update_dpp:
    return dpp(Which == amdgcn_update_dpp);
  case amdgcn_mov_dpp8:
    return moved(
        [&](Slot Word) { return moveByDpp8(B, Word, immediate(1), false); });
  case amdgcn_permlane16:
  case amdgcn_permlanex16:
    return permuteRow(Which == amdgcn_permlanex16, false);
  case amdgcn_permlane16_var:
  case amdgcn_permlanex16_var:
    return permuteRow(Which == amdgcn_permlanex16_var, true);
  case amdgcn_permlane64:
    return moved([&](Slot Word) { return readPartner(B, Word, 32); });
  default:
    return reduce();
  }
}

bool WaveDecoder::swap() {
  Intrinsic::ID Which = intrinsicOf(MI);
  if (Which != Intrinsic::amdgcn_permlane16_swap &&
      Which != Intrinsic::amdgcn_permlane32_swap)
    return false;
  auto [First, Second] =
      swapLanes(B, value(0)[0], value(1)[0],
                Which == Intrinsic::amdgcn_permlane16_swap ? 16 : 32);
  B.write(MI.getOperand(0), First);
  B.write(MI.getOperand(1), Second);
  return true;
}

Slots WaveDecoder::ofLaunch() {
  using namespace Intrinsic;
  using enum AbiValue;
  constexpr std::pair<ID, AbiValue> Inputs[] = {
      {amdgcn_workitem_id_x, ItemIdX},
      {amdgcn_workitem_id_y, ItemIdY},
      {amdgcn_workitem_id_z, ItemIdZ},
      {amdgcn_workgroup_id_x, GroupIdX},
      {amdgcn_workgroup_id_y, GroupIdY},
      {amdgcn_workgroup_id_z, GroupIdZ},
      {amdgcn_wave_id, WaveId},
      {amdgcn_dispatch_id, DispatchId},
      {amdgcn_dispatch_ptr, DispatchPacket},
      {amdgcn_queue_ptr, Queue},
      {amdgcn_kernarg_segment_ptr, Arguments},
      {amdgcn_implicitarg_ptr, HiddenArguments},
      {amdgcn_lds_kernel_id, LdsKernelId},
      {amdgcn_groupstaticsize, StaticLdsSize}};
  ID Which = intrinsicOf(MI);
  for (auto [Intrinsic, Input] : Inputs)
    if (Intrinsic == Which)
      return B.abiValue(Input);
  if (Which == amdgcn_is_shared || Which == amdgcn_is_private)
    return isIn(Which == amdgcn_is_shared ? aperture::Local
                                          : aperture::Private);
  return {};
}

} // namespace

bool decodeGenericWave(StepBuilder &B, const MachineInstr &MI) {
  WaveDecoder Decoder(B, MI);
  if (Decoder.swap() || Decoder.writeRegister())
    return true;
  Slots Result = intrinsicOf(MI) ? Decoder.ofIntrinsic() : Decoder.ofOpcode();
  if (Result.empty())
    Result = Decoder.ofLaunch();
  if (!Result.empty())
    B.writeValue(MI.getOperand(0), Result);
  return !Result.empty();
}

} // namespace mirfix
