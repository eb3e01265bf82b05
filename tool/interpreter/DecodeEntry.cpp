// The state in which a function starts: its preloaded registers, and the frame
// of one for which prologepilog has yet to lay one out.

#include "passes/isa/Names.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/FunctionInfo.h"
#include "tool/interpreter/Hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {
namespace {

using enum Operation;

MCRegister registerIn(StringRef Text) {
  static StringMap<MCRegister> Found;
  if (!Text.consume_front("$"))
    return {};
  auto [It, IsNew] = Found.try_emplace(Text);
  return IsNew ? It->second = findRegister(Text.upper()) : It->second;
}

Slots slotsNamed(StepBuilder &B, StringRef Name) {
  MCRegister Reg = registerIn(Name);
  return Reg ? B.slotsOf(Reg) : Slots();
}

/// A function that is called has the same list whatever it uses, and a test
/// that was written by hand may read those registers for any purpose.
void preloadInputs(StepBuilder &B, const FunctionInfo &Info, bool IsEntry) {
  using enum AbiValue;
  constexpr std::pair<StringLiteral, AbiValue> Inputs[] = {
      {"privateSegmentBuffer", ScratchBase},
      {"dispatchPtr", DispatchPacket},
      {"queuePtr", Queue},
      {"kernargSegmentPtr", Arguments},
      {"implicitArgPtr", HiddenArguments},
      {"dispatchID", DispatchId},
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
  const MachineRegisterInfo &MRI = B.MF.getRegInfo();
  for (auto [Key, Holds] : Inputs) {
    MCRegister Reg = registerIn(Info.field(Key, "reg"));
    if (!Reg || (!IsEntry && (Holds == ScratchBase || !MRI.isLiveIn(Reg))))
      continue;
    Slots Words = B.slotsOf(Reg);
    if (Words.size() == 4)
      Preloads.push_back({ScratchFormat, Slots(ArrayRef(Words).drop_front(2))});
    uint32_t Mask = 1;
    to_integer(Info.field(Key, "mask"), Mask);
    Preloads.push_back({Holds, Slots(ArrayRef(Words).take_front(2)),
                        unsigned(countr_zero(Mask) % 32)});
    if (IsEntry)
      B.Out.Context = mix(mix(B.Out.Context, unsigned(Holds)), Reg.id() + Mask);
  }
  if (B.Target.hasWorkgroupIdsInTrapRegisters()) {
    Preloads.insert(Preloads.end(), {{GroupIdX, slotsNamed(B, "$ttmp9")},
                                     {GroupIdY, slotsNamed(B, "$ttmp7")},
                                     {WaveId, slotsNamed(B, "$ttmp8"), 25}});
    // A kernel that does without Z finds zeros there, so llc does not mask Y.
    if (!IsEntry ||
        !B.MF.getFunction().hasFnAttribute("amdgpu-no-workgroup-id-z"))
      Preloads.push_back({GroupIdZ, slotsNamed(B, "$ttmp7"), 16});
  }

  unsigned Count = 0;
  to_integer(Info.field("numKernargPreloadSGPRs"), Count);
  Slots First = slotsNamed(B, Info.field("firstKernArgPreloadReg", "reg"));
  for (unsigned I = 0; I < Count && !First.empty() && !First[0].IsVector &&
                       First[0].Index + I < word::VccLo;
       ++I)
    B.Out.PreloadedArguments.push_back(physicalSlot(First[0].Index + I));
}

void allocateFrame(StepBuilder &B) {
  const StackFrame &Frame = B.Function.Frame;
  LayoutSlots &Layout = B.Function.Layout.emplace(
      LayoutSlots{B.newSlot(false), B.newSlot(false)});
  while (Layout.Offsets.size() < Frame.Objects.size())
    Layout.Offsets.push_back(B.newSlot(false));
  Layout.set(Frame, [&](Slot Where, uint32_t Value) {
    B.Out.ScalarConstants.emplace_back(Where, Value);
  });

  Slot Mask = Layout.AlignmentMask;
  Slot Scale = B.constant(B.Out.StackScale);
  B.IncomingStack = B.FrameBase = slot::Zero;
  if (!Frame.IsBottom) {
    B.IncomingStack = B.newSlot(false);
    B.FrameBase = B.newSlot(false);
    B.copy(B.IncomingStack, B.onWords(LShr, {B.stackPointer(), Scale}));
    B.copy(
        B.FrameBase,
        B.onWords(And, {B.onWords(Add, {B.IncomingStack, B.onWords(Not, Mask)}),
                        Mask}));
  }
  if (!Frame.Grows)
    return;
  Slot Top = B.onWords(Shl, {Layout.Growth, Scale});
  B.copy(B.stackPointer(),
         Frame.IsBottom ? Top : B.onWords(Add, {B.stackPointer(), Top}));
}

/// Unless it is where the hardware has put some input.
void setReservedDescriptor(StepBuilder &B, const FunctionInfo &Info) {
  MCRegister Reg = registerIn(Info.field("scratchRSrcReg"));
  const MachineRegisterInfo &MRI = B.MF.getRegInfo();
  if (physicalWords(Reg).Count != 4 || !MRI.isPhysRegUsed(Reg, true))
    return;
  Slots Words = B.slotsOf(Reg);
  auto Overlaps = [&](ArrayRef<Slot> Others) {
    return any_of(Words, [&](Slot Word) { return is_contained(Others, Word); });
  };
  if (!Overlaps(B.Out.PreloadedArguments) &&
      none_of(B.Out.Preloads,
              [&](const Preload &Input) { return Overlaps(Input.Words); }))
    B.copy(Words, B.scratchDescriptor());
}

Slots saved(StepBuilder &B, MCRegister Reg) {
  Slots Words = B.slotsOf(Reg), Copies;
  for (Slot Word : Words)
    Copies.push_back(B.newSlot(Word.IsVector));
  B.copy(Copies, Words);
  return Copies;
}

} // namespace

void decodeEntry(StepBuilder &B, const FunctionInfo &Info) {
  const StackFrame &Frame = B.Function.Frame;
  bool IsEntry = Info.isEntry();
  if (B.Out.Functions.size() == 1 && (IsEntry || B.Function.Signature.IsKnown))
    preloadInputs(B, Info, IsEntry);
  if (!Frame.IsLaidOut && IsEntry && B.IsLaunch)
    setReservedDescriptor(B, Info);
  // A kernel's prologue will set it.
  if (static const MCRegister FlatScratch = registerNamed("FLAT_SCR");
      !Frame.IsLaidOut && IsEntry && !B.IsLaunch)
    B.undefine(B.slotsOf(FlatScratch));
  if (!B.IsLaunch && !Frame.IsBottom) {
    if (!Frame.IsLaidOut)
      B.ReturnAddress = saved(B, physicalRegister({word::ReturnAddress, 2}));
    if (!B.Target.usesFlatScratch()) {
      MCRegister Named = registerIn(Info.field("scratchRSrcReg"));
      B.Descriptor = saved(B, physicalWords(Named).Count == 4
                                  ? Named
                                  : physicalRegister({word::Sgpr0, 4}));
    }
  }
  if (!Frame.IsLaidOut)
    allocateFrame(B);
}

} // namespace mirfix
