#include "tool/interpreter/StepBuilder.h"

#include "passes/isa/MemoryForms.h"
#include "passes/isa/Traits.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/launch/AddressMap.h"
#include "tool/mir/SourceMap.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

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
  return (Function.Signature.IsKernel || F.getCallingConv() == CallingConv::C ||
          F.getCallingConv() == CallingConv::Fast) &&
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

Slots StepBuilder::virtualSlots(Register Reg) {
  Run &Words = VirtualRegisters[Reg.virtRegIndex()];
  if (!Words.Count) {
    const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
    LLT Type = MRI.getType(Reg);
    unsigned Bits =
        isLaneBits(Reg) || (!Class && is(Reg, RegisterKind::Condition))
            ? Out.WaveSize
        : Class          ? TRI.getRegSizeInBits(*Class)
        : Type.isValid() ? Type.getSizeInBits().getKnownMinValue()
                         : 32;

    Words = {newSlot(is(Reg, RegisterKind::Vector)),
             std::max(1U, divideCeil(Bits, 32))};
    (Words.First.IsVector ? Out.NumVectors : Out.NumScalars) += Words.Count - 1;
  }
  Slots Result;
  for (unsigned I = 0; I < Words.Count; ++I)
    Result.push_back({Words.First.Index + I, Words.First.IsVector});
  return Result;
}

/// Registers such as $flat_scr and $ttmp0 start with some fixed value.
Slots StepBuilder::specialSlots(MCRegister Reg) {
  const SpecialRegisters &Special = specialRegisters();
  if (Reg == Special.SrcScc)
    return {slot::Scc};
  if (Reg == Special.SrcVccZero || Reg == Special.SrcExecZero)
    return {compareWithZero(Equal, Reg == Special.SrcVccZero ? vcc() : exec())};
  FixedRegister Kind = fixedRegisterKind(Reg);
  unsigned Count = divideCeil(range_size(TRI.regunits(Reg)), 2);
  if (Kind == FixedRegister::Null)
    return Slots(Count, slot::Zero);
  if (Kind == FixedRegister::StackPointerPlaceholder)
    return slotsOf(physicalRegister({word::StackPointer, 1}));
  if (Kind == FixedRegister::DescriptorPlaceholder)
    return scratchDescriptor();
  if (Kind == FixedRegister::SharedBase || Kind == FixedRegister::PrivateBase)
    return {slot::Zero,
            constant(Kind == FixedRegister::SharedBase ? aperture::Local
                                                       : aperture::Private)};

  Slots Result;
  for (auto [Half, Unit] : enumerate(TRI.regunits(Reg))) {
    if (Half % 2)
      continue;
    auto [It, IsNew] =
        Out.SpecialSlots.try_emplace(static_cast<unsigned>(Unit));
    if (IsNew) {
      It->second = newSlot(false);
      Out.ScalarConstants.emplace_back(It->second, mix(0, It->first));
    }
    Result.push_back(It->second);
  }
  return Result;
}

Slots StepBuilder::slotsOf(Register Reg, unsigned SubReg) {
  if (!Reg)
    return {slot::Zero};
  if (Reg.isVirtual()) {
    Slots Whole = virtualSlots(Reg);
    if (!SubReg)
      return Whole;
    WordRange Part = subRegisterWords(SubReg, TRI);
    if (Part.end() > Whole.size()) {
      refuse("a subregister beyond its register");
      return {Whole[0]};
    }
    return Slots(ArrayRef(Whole).slice(Part.First, Part.Count));
  }

  if (isHighVgpr(Reg)) {
    refuse("a VGPR above $vgpr255");
    return {temporary(true)};
  }
  WordRange Words = physicalWords(Reg);
  if (!Words.Count)
    return specialSlots(Reg);
  Slots Result;
  for (unsigned Word : Words.words()) {
    Out.Mentioned.set(Word);
    Result.push_back(physicalSlot(Word));
  }
  return Result;
}

std::optional<unsigned>
StepBuilder::halfOffset(const MachineOperand &MO) const {
  Register Reg = MO.getReg();
  if (Reg.isPhysical() && physicalWords(Reg).Half)
    return isHighHalf(Reg) ? 16 : 0;
  if (MO.getSubReg() && subRegisterWords(MO.getSubReg(), TRI).Half)
    return TRI.getSubRegIdxOffset(MO.getSubReg()) % 32;
  const TargetRegisterClass *Class =
      Reg.isVirtual() ? MRI.getRegClassOrNull(Reg) : nullptr;
  return Class && TRI.getRegSizeInBits(*Class) == 16 ? std::optional(0U)
                                                     : std::nullopt;
}

Slots StepBuilder::read(const MachineOperand &Use) {
  if (Use.isReg()) {
    Slots Result = slotsOf(Use.getReg(), Use.getSubReg());
    // A launch reads what the hardware would. So does a write to one lane,
    // since llc marks a VGPR undef while it fills that.
    if (Use.isUndef() &&
        !(Use.getReg().isPhysical() &&
          (IsLaunch || (Use.isTied() && roleOf(Use.getParent()->getOpcode()) ==
                                            Role::WriteLane))))
      fill(Result, slot::Undefined);
    else if (std::optional<unsigned> Offset = halfOffset(Use))
      return {extract(Result[0], *Offset, 16)};
    return Result;
  }

  SlotPair Value =
      Use.isImm() ? SlotPair{constant(Use.getImm())} : addressOf(Use);
  const MCInstrDesc &Desc = Use.getParent()->getDesc();
  unsigned Index = Use.getOperandNo();
  const TargetRegisterClass *Class =
      MF.getSubtarget().getInstrInfo()->getRegClass(Desc, Index);
  if (!Class)
    return {Value.Lo};
  // A matrix operand repeats its immediate in every element.
  bool Repeats32 = sourceTypeOf(Desc.operands()[Index]) == SourceType::Bits32;
  Slots Result;
  for (unsigned I : seq<unsigned>(divideCeil(TRI.getRegSizeInBits(*Class), 32)))
    Result.push_back(I % 2 == 0 || Repeats32 ? Value.Lo
                     : Use.isImm()           ? constant(Hi_32(Use.getImm()))
                                             : Value.Hi);
  return Result;
}

Slots StepBuilder::readValue(const MachineOperand &Use) {
  if (Use.isReg() && is(Use.getReg(), RegisterKind::Condition))
    return {selectLanes(readMask(Use), constant(1), slot::Zero)};
  return read(Use);
}

void StepBuilder::writeValue(const MachineOperand &Def, ArrayRef<Slot> From) {
  if (!is(Def.getReg(), RegisterKind::Condition))
    return write(Def, From);
  SlotPair Mask = lanesWhere(extract(From[0], 0, 1));
  assign(*this, written(Def), {Mask.Lo, Mask.Hi}, /*IsLaneBits=*/true);
}

Slots StepBuilder::readFor(Register To, const MachineOperand &Use) {
  if (isTruth(To))
    return readValue(Use);
  if (!Use.isReg() || !isTruth(Use.getReg()) ||
      !is(To, RegisterKind::Condition))
    return read(Use);
  SlotPair Mask = readMask(Use);
  return {Mask.Lo, Mask.Hi};
}

SlotPair StepBuilder::readMask(const MachineOperand &Use) {
  if (Use.isReg() && isTruth(Use.getReg())) {
    // A scalar truth holds for the inactive lanes too.
    Slot Truth = extract(read(Use)[0], 0, 1, /*Signed=*/true);
    return Truth.IsVector
               ? lanesWhere(Truth)
               : SlotPair{Truth, Out.WaveSize == 64 ? Truth : slot::Zero};
  }
  SlotPair Mask = Use.isImm() ? constantPair(Use.getImm()) : pairOf(read(Use));
  return {asScalar(Mask.Lo),
          Out.WaveSize == 64 ? asScalar(Mask.Hi) : slot::Zero};
}

bool StepBuilder::isPlainDefinition(const MachineOperand &Def) const {
  // A virtual register of 16 bits has a word to itself.
  return !isLaneBits(Def.getReg()) &&
         !((Def.getSubReg() || Def.getReg().isPhysical()) && halfOffset(Def));
}

void StepBuilder::write(const MachineOperand &Def, ArrayRef<Slot> From) {
  Slots To = written(Def);
  if (isPlainDefinition(Def) || isLaneBits(Def.getReg()))
    return assign(*this, To, From, isLaneBits(Def.getReg()));
  copy(To, insert(Def.isUndef() ? slot::Undefined : To[0], From[0],
                  *halfOffset(Def), 16));
}

std::string StepBuilder::nameOf(const MachineOperand &MO) const {
  if (!MO.isReg())
    return "operand " + std::to_string(MO.getOperandNo());
  StringRef Name =
      Map && MO.getReg().isVirtual() ? Map->nameOf(MO.getReg()) : "";
  std::string Text;
  raw_string_ostream OS(Text);
  if (Name.empty())
    OS << printReg(MO.getReg(), &TRI, 0, &MRI);
  else
    OS << '%' << Name;
  if (MO.getSubReg())
    OS << '.' << TRI.getSubRegIndexName(MO.getSubReg());
  return Text;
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
    Step.Inputs[input::sourceWord(I, false)] = From.Lo;
    Step.Inputs[input::sourceWord(I, true)] = From.Hi;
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

Slot StepBuilder::compareWithZero(Relation Holds, SlotPair Value) {
  assert(Holds == Equal || Holds == Greater);
  Signature Does = uniform(Operation::Compare, ValueType::U64, 2);
  Does.Result = ValueType::None;
  Does.Parameter = Holds == Equal ? Equal : Less | Greater;
  return compute(Does, {{asScalar(Value.Lo), asScalar(Value.Hi)}, {}}).Flag.Lo;
}

SlotPair StepBuilder::lanesWhere(Slot Value) {
  return compute({Operation::Compare,
                  ValueType::None,
                  {ValueType::U32, ValueType::U32},
                  Less | Greater},
                 {{Value}, {}}, /*ForcesLanes=*/true)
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

bool isImplicitExec(const MachineOperand &MO) {
  return MO.isReg() && MO.isImplicit() && MO.isUse() &&
         (MO.getReg() == specialRegisters().Exec ||
          MO.getReg() == specialRegisters().ExecLo);
}

SmallVector<const MachineOperand *, 2> realDefinitions(const MachineInstr &MI) {
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  SmallVector<const MachineOperand *, 2> Found;
  for (const MachineOperand &Def : MI.all_defs()) {
    // An implicit super-register of a result only carries liveness.
    bool Repeats = Def.isImplicit() && any_of(Found, [&](const auto *Earlier) {
                     return !Earlier->isImplicit() &&
                            TRI.regsOverlap(Earlier->getReg(), Def.getReg());
                   });
    if (!Repeats)
      Found.push_back(&Def);
  }
  return Found;
}

} // namespace mirfix
