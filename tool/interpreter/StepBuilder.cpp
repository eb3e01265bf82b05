#include "tool/interpreter/StepBuilder.h"

#include "passes/isa/MemoryForms.h"
#include "tool/interpreter/launch/AddressMap.h"

namespace mirfix {

StepBuilder::StepBuilder(const MachineFunction &MF, const DecodeOptions &With,
                         AddressMap &Addresses, Program &Out)
    : MF(MF), Target(MF.getSubtarget()), Out(Out),
      Function(Out.Functions.back()), Addresses(Addresses),
      IsLaunch(Addresses.For == AddressMap::Launch), Map(With.Map),
      MRI(MF.getRegInfo()), TRI(*MRI.getTargetRegisterInfo()),
      Kinds(findRegisterKinds(MF)), VirtualRegisters(MRI.getNumVirtRegs()) {
  Constants[0] = slot::Zero;
}

void StepBuilder::begin(unsigned NewEntry, Reach NewLanes) {
  IsAtStart = NewEntry != Entry;
  Entry = NewEntry;
  Lanes = NewLanes;
  TemporariesInUse = {};
}

void StepBuilder::refuse(const Twine &Reason) {
  if (IsLaunch && !Out.Listing.empty())
    return emit(step::Stop{false, Reason.str()});
  if (!Out.Unsupported.empty())
    return;
  Out.Unsupported = Reason.str();
  if (unsigned Line = Out.Listing.empty() ? 0 : Out.Listing[Entry].Line)
    Out.Unsupported += " on line " + std::to_string(Line);
}

Slot StepBuilder::newSlot(bool IsVector) {
  return {IsVector ? Out.NumVectors++ : Out.NumScalars++, IsVector};
}

Slot StepBuilder::temporary(bool IsVector) {
  std::vector<Slot> &Pool = Temporaries[IsVector];
  if (TemporariesInUse[IsVector] == Pool.size())
    Pool.push_back(newSlot(IsVector));
  return Pool[TemporariesInUse[IsVector]++];
}

SlotPair StepBuilder::temporaryPair(bool IsVector) {
  return {temporary(IsVector), temporary(IsVector)};
}

Slot StepBuilder::constant(uint32_t Value) {
  auto [It, IsNew] = Constants.try_emplace(Value);
  if (IsNew) {
    It->second = newSlot(false);
    Out.ScalarConstants.emplace_back(It->second, Value);
  }
  return It->second;
}

SlotPair StepBuilder::constantPair(uint64_t Value) {
  return {constant(Lo_32(Value)), constant(Hi_32(Value))};
}

Slot StepBuilder::perLaneConstant(function_ref<uint32_t(unsigned)> ValueOf) {
  auto &[Where, Values] = Out.VectorConstants.emplace_back();
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
    Values[Lane] = ValueOf(Lane);
  return Where = newSlot(true);
}

SlotPair StepBuilder::maskAt(unsigned Word) const {
  return {physicalSlot(Word),
          Out.WaveSize == 64 ? physicalSlot(Word + 1) : slot::Zero};
}

Slot StepBuilder::spillSlot(int FrameIndex, unsigned Word, bool IsVector) {
  auto [It, IsNew] = SpillSlots.try_emplace({FrameIndex, Word, IsVector});
  if (IsNew)
    It->second = newSlot(IsVector);
  return It->second;
}

/// Shaders have none of these, and an attribute may promise to do without one.
bool StepBuilder::isGiven(AbiValue Which) const {
  // A kernel always gets these two, so llc says "no" whether it uses them or
  // not.
  if (Function.Signature.IsKernel &&
      (Which == AbiValue::ItemIdX || Which == AbiValue::GroupIdX))
    return true;

  using enum AbiValue;
  constexpr std::pair<AbiValue, StringLiteral> Attributes[] = {
      {ItemIdX, "workitem-id-x"},    {ItemIdY, "workitem-id-y"},
      {ItemIdZ, "workitem-id-z"},    {GroupIdX, "workgroup-id-x"},
      {GroupIdY, "workgroup-id-y"},  {GroupIdZ, "workgroup-id-z"},
      {DispatchId, "dispatch-id"},   {DispatchPacket, "dispatch-ptr"},
      {Queue, "queue-ptr"},          {HiddenArguments, "implicitarg-ptr"},
      {LdsKernelId, "lds-kernel-id"}};
  const llvm::Function &F = MF.getFunction();
  const auto *Found =
      find_if(Attributes, [&](auto Row) { return Row.first == Which; });
  if (Which == Arguments)
    return Function.Signature.IsKernel;
  if (Found == std::end(Attributes) ||
      (Which >= GroupIdX && Which <= GroupIdZ &&
       Target.hasWorkgroupIdsInTrapRegisters()))
    return true;
  return (Function.Signature.IsKernel || isPassedImplicitInputs(F)) &&
         !F.hasFnAttribute(("amdgpu-no-" + Found->second).str());
}

Slots StepBuilder::abiValue(AbiValue Which) {
  if (!IsLaunch && !isGiven(Which))
    return Slots(1 + (Which >= AbiValue::DispatchId), slot::Undefined);
  Slots Words = {newSlot(Which <= AbiValue::ItemIdZ)};
  if (Which >= AbiValue::DispatchId)
    Words.push_back(newSlot(false));
  Out.Preloads.push_back({Which, Words});
  return Words;
}

Slots StepBuilder::scratchDescriptor() {
  if (!Descriptor.empty())
    return Descriptor;
  return {slot::Zero, constant(descriptor::Swizzles), constant(UINT32_MAX),
          constant(descriptor::AddsLaneId)};
}

void StepBuilder::copy(ArrayRef<Slot> To, ArrayRef<Slot> From, Reach Over) {
  Slots Sources(From);
  Sources.resize(To.size(), slot::Undefined);
  for (auto [I, Source] : enumerate(Sources)) {
    if (!is_contained(To.take_front(I), Source))
      continue;
    Slot Saved = temporary(Source.IsVector);
    emit(step::Copy{Saved, Source}, Over);
    Source = Saved;
  }
  for (auto [Target, Source] : zip(To, Sources))
    if (Target != slot::Zero && Target != Source)
      emit(step::Copy{Target, Source}, Over);
}

void StepBuilder::undefine(ArrayRef<Slot> Words) { copy(Words, {}); }

void StepBuilder::branch(const MachineOperand &Target, SlotPair Condition,
                         bool IfZero) {
  if (!Target.isMBB())
    return refuse("a branch to no block");
  emit(step::Branch{Condition, IfZero, unsigned(Target.getMBB()->getNumber())});
}

void StepBuilder::setExec(SlotPair Active) {
  copy(exec(), Active);
  emit(step::Freeze{exec()});
}

void StepBuilder::markInexact(const MachineInstr &MI, uint64_t Key) {
  markInexact(Key);
  step::Inexact Step;
  for (const MachineOperand &Def : MI.defs())
    append_range(Step.Results, written(Def));
  emit(std::move(Step));
}

StepBuilder::Computed StepBuilder::compute(const Computation &Does,
                                           ArrayRef<SlotPair> Sources,
                                           bool ForcesLanes, SlotPair FlagIn) {
  const Semantics &S = Does.semantics();
  assert(Sources.size() == S.NumSources);
  step::Compute Step{.Does = &Does, .FlagIn = FlagIn, .IsPerLane = ForcesLanes};
  Step.Inputs.fill(slot::Undefined);
  for (auto [I, From] : enumerate(Sources)) {
    Step.setSource(I, From);
    Step.IsPerLane |= From.Lo.IsVector || From.Hi.IsVector;
  }
  if (S.FlagOut || S.Result == ValueType::None)
    Step.FlagOut = {temporary(false),
                    Step.IsPerLane ? temporary(false) : slot::Zero};
  if (S.Result != ValueType::None)
    Step.Result = {temporary(Step.IsPerLane), S.resultWidth() > 32
                                                  ? temporary(Step.IsPerLane)
                                                  : slot::Zero};
  emit(Step);
  return {Step.Result, Step.FlagOut};
}

static Signature uniform(Operation Op, ValueType Type, size_t NumSources) {
  Signature Does{Op, Type, {}};
  std::fill_n(Does.Sources.begin(), NumSources, Type);
  return Does;
}

Slot StepBuilder::onWords(Operation Op, ArrayRef<Slot> Sources) {
  SmallVector<SlotPair, 3> Pairs;
  for (Slot Word : Sources)
    Pairs.push_back({Word});
  return compute(uniform(Op, ValueType::U32, Pairs.size()), Pairs).Value.Lo;
}

SlotPair StepBuilder::onPairs(Operation Op, ArrayRef<SlotPair> Sources) {
  return compute(uniform(Op, ValueType::U64, Sources.size()), Sources).Value;
}

SlotPair StepBuilder::compare(ValueType Type, uint8_t Relations, SlotPair X,
                              SlotPair Y, bool ForcesLanes) {
  return compute({Operation::Compare, ValueType::None, {Type, Type}, Relations},
                 {X, Y}, ForcesLanes)
      .Flag;
}

Slot StepBuilder::selectLanes(SlotPair Mask, Slot IfSet, Slot IfClear) {
  return compute(uniform(Operation::Select, ValueType::U32, 2),
                 {{IfSet}, {IfClear}}, /*ForcesLanes=*/true, Mask)
      .Value.Lo;
}

Slot StepBuilder::extract(Slot From, unsigned Offset, unsigned Width,
                          bool Signed) {
  assert(Width && Offset + Width <= 32);
  if (Width == 32)
    return From;
  return compute({Operation::Convert,
                  ValueType::U32,
                  {integerType(Width, Signed)},
                  uint8_t(Offset)},
                 SlotPair{From})
      .Value.Lo;
}

Slot StepBuilder::insert(Slot Base, Slot Value, unsigned Offset,
                         unsigned Width) {
  assert(Width && Offset + Width <= 32);
  if (Width == 32)
    return Value;
  if (Offset)
    Value = onWords(Operation::Shl, {Value, constant(Offset)});
  return onWords(Operation::Bfi,
                 {constant(lowBitMask(Width) << Offset), Value, Base});
}

Slot StepBuilder::asScalar(Slot From) {
  return From.IsVector ? copied(From, false) : From;
}

Slot StepBuilder::copied(Slot From, bool IsVector) {
  Slot Copy = temporary(IsVector);
  emit(step::Copy{Copy, From});
  return Copy;
}

} // namespace mirfix
