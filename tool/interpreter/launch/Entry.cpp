// The state in which a launch starts a function: a kernel's preloaded
// registers, and the frame of any function for which prologepilog has yet to
// lay one out.

#include "passes/isa/Names.h"
#include "tool/interpreter/FunctionInfo.h"
#include "tool/interpreter/launch/DecodeLaunch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"

namespace mirfix {
namespace {

/// Empty if the text names no register.
Slots slotsNamed(StepBuilder &B, StringRef Name) {
  MCRegister Reg =
      Name.consume_front("$") ? findRegister(Name.upper()) : MCRegister();
  return Reg ? B.slotsOf(Reg) : Slots();
}

void preloadKernelInputs(StepBuilder &B, const FunctionInfo &Info) {
  using enum AbiValue;
  constexpr std::pair<StringLiteral, AbiValue> Inputs[] = {
      {"privateSegmentBuffer", ScratchBase},
      {"dispatchPtr", DispatchPacket},
      {"queuePtr", Queue},
      {"kernargSegmentPtr", Arguments},
      {"dispatchID", Zero},
      {"flatScratchInit", Zero},
      {"privateSegmentSize", Zero},
      {"privateSegmentWaveByteOffset", Zero},
      {"workGroupInfo", Zero},
      {"LDSKernelId", LdsKernelId},
      {"workGroupIDX", GroupIdX},
      {"workGroupIDY", GroupIdY},
      {"workGroupIDZ", GroupIdZ},
      {"workItemIDX", ItemIdX},
      {"workItemIDY", ItemIdY},
      {"workItemIDZ", ItemIdZ}};
  std::vector<Preload> &Preloads = B.Out.Preloads;
  for (auto [Key, Holds] : Inputs) {
    Slots Words = slotsNamed(B, Info.field(Key, "reg"));
    if (Words.size() == 4)
      Preloads.push_back({ScratchFormat, Slots(ArrayRef(Words).drop_front(2))});
    uint32_t Mask = 1;
    to_integer(Info.field(Key, "mask"), Mask);
    Preloads.push_back({Holds, Slots(ArrayRef(Words).take_front(2)),
                        unsigned(countr_zero(Mask) % 32)});
  }
  if (B.Target.hasWorkgroupIdsInTrapRegisters())
    Preloads.insert(Preloads.end(), {{GroupIdX, slotsNamed(B, "$ttmp9")},
                                     {GroupIdY, slotsNamed(B, "$ttmp7")},
                                     {GroupIdZ, slotsNamed(B, "$ttmp7"), 16},
                                     {WaveId, slotsNamed(B, "$ttmp8"), 25}});

  unsigned Count = 0;
  to_integer(Info.field("numKernargPreloadSGPRs"), Count);
  Slots First = slotsNamed(B, Info.field("firstKernArgPreloadReg", "reg"));
  for (unsigned I = 0; I < Count && !First.empty() && !First[0].IsVector &&
                       First[0].Index + I < word::VccLo;
       ++I)
    B.Out.PreloadedArguments.push_back(physicalSlot(First[0].Index + I));
}

/// Gives the objects their offsets, and returns the size. Code may already rely
/// on the places that localstackalloc chose.
uint64_t layOutObjects(StepBuilder &B) {
  const MachineFrameInfo &Frame = B.MF.getFrameInfo();
  uint64_t Size = 0;
  for (int I = 0; I < Frame.getLocalFrameObjectCount(); ++I) {
    auto [Object, Offset] = Frame.getLocalFrameObjectMap(I);
    B.FrameOffsets[Object] = Offset;
    Size = std::max<uint64_t>(Size, Offset + Frame.getObjectSize(Object));
  }
  for (int Object = 0; Object < Frame.getObjectIndexEnd(); ++Object)
    if (!Frame.isDeadObjectIndex(Object) && !B.FrameOffsets.contains(Object)) {
      Size = alignTo(Size, Frame.getObjectAlign(Object));
      B.FrameOffsets[Object] = Size;
      Size += Frame.getObjectSize(Object);
    }
  return Size;
}

/// The stack grows upwards. A function's arguments are at the stack pointer
/// that it is given, its objects above them, and its callees' frames above
/// those.
void allocateFrame(StepBuilder &B, bool IsKernel) {
  using enum Operation;
  constexpr uint64_t StackAlignment = 16;
  const MachineFrameInfo &Frame = B.MF.getFrameInfo();
  int64_t Arguments = 0;
  for (int Object = Frame.getObjectIndexBegin(); Object < 0; ++Object) {
    B.FrameOffsets[Object] = Frame.getObjectOffset(Object);
    Arguments = std::max(Arguments, Frame.getObjectOffset(Object) +
                                        Frame.getObjectSize(Object));
  }
  uint32_t Alignment = std::max(Frame.getMaxAlign().value(), StackAlignment);
  Slot Pointer = B.slotsOf(physicalRegister({word::StackPointer, 1}))[0];
  Slot Scale =
      B.constant(B.Target.usesFlatScratch() ? 0 : Log2_32(B.Target.waveSize()));
  B.IncomingStack = B.newSlot(false);
  B.FrameBase = B.newSlot(false);
  B.copy(B.IncomingStack,
         IsKernel ? slot::Zero : B.onWords(LShr, {Pointer, Scale}));
  B.copy(
      B.FrameBase,
      B.onWords(And, {B.onWords(Add, {B.IncomingStack,
                                      B.constant(Arguments + Alignment - 1)}),
                      B.constant(-Alignment)}));
  Slot Size = B.constant(alignTo(layOutObjects(B), StackAlignment));
  // A kernel that makes no call may have another use for that register.
  if (!IsKernel ||
      !B.MF.getRegInfo().isLiveIn(physicalRegister({word::StackPointer, 1})))
    B.copy(Pointer, B.onWords(AddShl, {B.FrameBase, Size, Scale}));
}

/// Unless it is where the hardware has put some input.
void setReservedDescriptor(StepBuilder &B, const FunctionInfo &Info) {
  Slots Words = slotsNamed(B, Info.field("scratchRSrcReg"));
  auto Overlaps = [&](ArrayRef<Slot> Others) {
    return any_of(Words, [&](Slot Word) { return is_contained(Others, Word); });
  };
  if (Words.size() == 4 && !Overlaps(B.Out.PreloadedArguments) &&
      none_of(B.Out.Preloads,
              [&](const Preload &Input) { return Overlaps(Input.Words); }))
    B.copy(Words, B.scratchDescriptor());
}

} // namespace

uint32_t staticLdsSizeOf(const MachineFunction &Kernel) {
  uint32_t InInfo = 0, InAttribute = 0;
  to_integer(FunctionInfo(Kernel).field("ldsSize"), InInfo);
  to_integer(Kernel.getFunction()
                 .getFnAttribute("amdgpu-lds-size")
                 .getValueAsString()
                 .split(',')
                 .first,
             InAttribute);
  return std::max(InInfo, InAttribute);
}

void decodeEntry(StepBuilder &B) {
  bool IsKernel = B.Out.Functions.size() == 1,
       HasPrologue = B.Out.Functions.back().HasPrologue;
  if (IsKernel) {
    FunctionInfo Info(B.MF);
    preloadKernelInputs(B, Info);
    if (!HasPrologue)
      setReservedDescriptor(B, Info);
  }
  if (!HasPrologue)
    allocateFrame(B, IsKernel);
}

} // namespace mirfix
