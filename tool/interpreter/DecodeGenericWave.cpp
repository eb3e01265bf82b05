// Decodes the generic instructions that look at other lanes or at the launch.

#include "passes/isa/GenericSemantics.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

class WaveDecoder {
public:
  WaveDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  /// Empty if the instruction is none of these.
  Slots ofOpcode();
  Slots ofIntrinsic();
  Slots ofLaunch();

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

Slots WaveDecoder::ofOpcode() {
  switch (genericRoleOf(MI.getOpcode())) {
  case GenericRole::AnyLane:
    return {B.compareWithZero(Greater, ballot())};
  case GenericRole::Broadcast:
    return value(0);
  case GenericRole::ReadAnyLane:
    return firstLane();
  case GenericRole::WaveAddress:
    return {B.onWords(Operation::LShr,
                      {value(0)[0], B.constant(Log2_32(B.Target.waveSize()))})};
  default:
    return {};
  }
}

Slots WaveDecoder::ofIntrinsic() {
  using namespace Intrinsic;
  switch (ID Which = intrinsicOf(MI)) {
  case amdgcn_wavefrontsize:
    return {B.constant(B.Target.waveSize())};
  case amdgcn_ballot: {
    SlotPair Lanes = ballot();
    return {Lanes.Lo, Lanes.Hi};
  }
  case amdgcn_inverse_ballot: {
    SlotPair Mask = pairOf(value(0));
    return {B.selectLanes({B.asScalar(Mask.Lo), B.asScalar(Mask.Hi)},
                          B.constant(1), slot::Zero)};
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
    return {};
  }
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
      {amdgcn_dispatch_id, Zero},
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
  Slots Result = intrinsicOf(MI) ? Decoder.ofIntrinsic() : Decoder.ofOpcode();
  if (Result.empty() && B.Launch)
    Result = Decoder.ofLaunch();
  if (!Result.empty())
    B.writeValue(MI.getOperand(0), Result);
  return !Result.empty();
}

} // namespace mirfix
