#include "tool/interpreter/Builder.h"

#include "passes/isa/Traits.h"
#include "tool/interpreter/Hash.h"
#include "tool/mir/SourceMap.h"

#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

Builder::Builder(const MachineFunction &MF, const SourceMap *Map, Program &Out)
    : MF(MF), Out(Out), Map(Map), MRI(MF.getRegInfo()),
      TRI(*MRI.getTargetRegisterInfo()),
      VirtualRegisters(MRI.getNumVirtRegs()) {
  Constants[0] = slot::Zero;
}

void Builder::begin(unsigned NewEntry, Reach NewLanes) {
  Entry = NewEntry;
  Lanes = NewLanes;
  TemporariesInUse = {};
}

void Builder::refuse(const Twine &Reason) {
  if (!Out.Unsupported.empty())
    return;
  Out.Unsupported = Reason.str();
  if (unsigned Line = Out.Listing[Entry].Line)
    Out.Unsupported += " on line " + std::to_string(Line);
}

Slot Builder::newSlot(bool IsVector) {
  return {IsVector ? Out.NumVectors++ : Out.NumScalars++, IsVector};
}

Slot Builder::temporary(bool IsVector) {
  std::vector<Slot> &Pool = Temporaries[IsVector];
  if (TemporariesInUse[IsVector] == Pool.size())
    Pool.push_back(newSlot(IsVector));
  return Pool[TemporariesInUse[IsVector]++];
}

SlotPair Builder::temporaryPair(bool IsVector) {
  return {temporary(IsVector), temporary(IsVector)};
}

Slot Builder::constant(uint32_t Value) {
  auto [It, IsNew] = Constants.try_emplace(Value);
  if (IsNew) {
    It->second = newSlot(false);
    Out.ScalarConstants.emplace_back(It->second, Value);
  }
  return It->second;
}

SlotPair Builder::constantPair(uint64_t Value) {
  return {constant(Lo_32(Value)), constant(Hi_32(Value))};
}

Slot Builder::perLaneConstant(function_ref<uint32_t(unsigned)> ValueOf) {
  auto &[Where, Values] = Out.VectorConstants.emplace_back();
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
    Values[Lane] = ValueOf(Lane);
  return Where = newSlot(true);
}

SlotPair Builder::maskAt(unsigned Word) const {
  return {physicalSlot(Word),
          Out.WaveSize == 64 ? physicalSlot(Word + 1) : slot::Zero};
}

Slot Builder::spillSlot(int FrameIndex, unsigned Word, bool IsVector) {
  auto [It, IsNew] = SpillSlots.try_emplace({FrameIndex, Word, IsVector});
  if (IsNew)
    It->second = newSlot(IsVector);
  return It->second;
}

bool Builder::isLaneBits(Register Reg) const {
  const TargetRegisterClass *Class =
      Reg.isVirtual() ? MRI.getRegClassOrNull(Reg) : nullptr;
  return Class && Class->getNumRegs() == 0;
}

bool Builder::isScalar(Register Reg) const {
  if (const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg))
    return isLaneBits(Reg) || bankOf(*Class) == Bank::Scalar;
  const RegisterBank *Generic = MRI.getRegBankOrNull(Reg);
  return Generic && StringRef(Generic->getName()) == "SGPR";
}

Slots Builder::virtualSlots(Register Reg) {
  Run &Words = VirtualRegisters[Reg.virtRegIndex()];
  if (!Words.Count) {
    const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
    LLT Type = MRI.getType(Reg);
    unsigned Bits = isLaneBits(Reg)  ? Out.WaveSize
                    : Class          ? TRI.getRegSizeInBits(*Class)
                    : Type.isValid() ? Type.getSizeInBits().getKnownMinValue()
                                     : 32;

    Words = {newSlot(!isScalar(Reg)), std::max(1U, divideCeil(Bits, 32))};
    (Words.First.IsVector ? Out.NumVectors : Out.NumScalars) += Words.Count - 1;
  }
  Slots Result;
  for (unsigned I = 0; I < Words.Count; ++I)
    Result.push_back({Words.First.Index + I, Words.First.IsVector});
  return Result;
}

/// Registers such as $flat_scr and $ttmp0 start with some fixed value.
Slots Builder::specialSlots(MCRegister Reg) {
  const SpecialRegisters &Special = specialRegisters();
  StringRef Name = TRI.getName(Reg);
  if (Name.starts_with("SGPR_NULL"))
    return Slots(Name.ends_with("64") ? 2 : 1, slot::Zero);
  if (Reg == Special.SrcScc)
    return {slot::Scc};
  if (Reg == Special.SrcVccZero || Reg == Special.SrcExecZero) {
    static const Primitive Equal("S_CMP_EQ_U64");
    return {apply(Equal, {Reg == Special.SrcVccZero ? vcc() : exec(), {}}).Lo};
  }

  Slots Result;
  for (auto [Half, Unit] : enumerate(TRI.regunits(Reg))) {
    if (Half % 2)
      continue;
    auto [It, IsNew] = SpecialUnits.try_emplace(static_cast<unsigned>(Unit));
    if (IsNew) {
      It->second = newSlot(false);
      Out.ScalarConstants.emplace_back(It->second, mix(0, It->first));
    }
    Result.push_back(It->second);
  }
  return Result;
}

Slots Builder::slotsOf(Register Reg, unsigned SubReg) {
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

std::optional<unsigned> Builder::halfOffset(const MachineOperand &MO) const {
  Register Reg = MO.getReg();
  if (Reg.isPhysical() && physicalWords(Reg).Half)
    return StringRef(TRI.getName(Reg)).ends_with("HI16") ? 16 : 0;
  if (MO.getSubReg() && subRegisterWords(MO.getSubReg(), TRI).Half)
    return TRI.getSubRegIdxOffset(MO.getSubReg()) % 32;
  const TargetRegisterClass *Class =
      Reg.isVirtual() ? MRI.getRegClassOrNull(Reg) : nullptr;
  return Class && TRI.getRegSizeInBits(*Class) == 16 ? std::optional(0U)
                                                     : std::nullopt;
}

Slots Builder::read(const MachineOperand &Use) {
  static const Primitive Field("S_BFE_U32");
  if (Use.isReg()) {
    Slots Result = slotsOf(Use.getReg(), Use.getSubReg());
    if (Use.isUndef())
      fill(Result, slot::Undefined);
    else if (std::optional<unsigned> Offset = halfOffset(Use))
      return {
          Result[0].IsVector
              ? extract(Result[0], *Offset, 16)
              : apply(Field, {{Result[0]}, {constant(16 << 16 | *Offset)}}).Lo};
    return Result;
  }

  // Stack objects lie far enough apart for no small offset to reach the next.
  constexpr unsigned FrameSpacing = 1 << 14, FixedObjects = 64;
  uint64_t Value = Use.isImm()  ? Use.getImm()
                   : Use.isFI() ? (Use.getIndex() + FixedObjects) * FrameSpacing
                                : hashOfConstant(Use);
  const MCInstrDesc &Desc = Use.getParent()->getDesc();
  unsigned Index = Use.getOperandNo();
  const TargetRegisterClass *Class =
      MF.getSubtarget().getInstrInfo()->getRegClass(Desc, Index);
  if (!Class)
    return {constant(Value)};
  // A matrix operand repeats its immediate in every element.
  bool Repeats32 = sourceTypeOf(Desc.operands()[Index]) == SourceType::Bits32;
  Slots Result;
  for (unsigned I : seq<unsigned>(divideCeil(TRI.getRegSizeInBits(*Class), 32)))
    Result.push_back(constant(I % 2 && !Repeats32 ? Hi_32(Value) : Value));
  return Result;
}

SlotPair Builder::readMask(const MachineOperand &Use) {
  SlotPair Mask = Use.isImm() ? constantPair(Use.getImm()) : pairOf(read(Use));
  return {asScalar(Mask.Lo),
          Out.WaveSize == 64 ? asScalar(Mask.Hi) : slot::Zero};
}

Slots Builder::written(const MachineOperand &Def) {
  // A virtual register of 16 bits has a word to itself.
  if ((Def.getSubReg() || Def.getReg().isPhysical()) &&
      !Def.getParent()->isCopy() && halfOffset(Def))
    refuse("a write to half of a register");
  return slotsOf(Def.getReg(), Def.getSubReg());
}

std::string Builder::nameOf(const MachineOperand &MO) const {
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

void Builder::copy(ArrayRef<Slot> To, ArrayRef<Slot> From, Reach Over) {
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

void Builder::undefine(ArrayRef<Slot> Words) { copy(Words, {}); }

SlotPair Builder::apply(const Primitive &Op, ArrayRef<SlotPair> Sources,
                        SlotPair FlagIn) {
  const Semantics &S = *Op.Does;
  step::Compute Step{.Does = &S, .FlagIn = FlagIn};
  for (auto [To, From] : zip(Step.Sources, Sources))
    To.From = From;
  if (S.Result == ValueType::None)
    Step.FlagOut = temporaryPair(false);
  else
    Step.Result = {temporary(S.IsVector), bitWidth(S.Result) == 64
                                              ? temporary(S.IsVector)
                                              : slot::Zero};
  emit(Step);
  return S.Result == ValueType::None ? Step.FlagOut : Step.Result;
}

Slot Builder::extract(Slot From, unsigned Offset, unsigned Width, bool Signed) {
  static const Primitive ZeroExtend("V_BFE_U32_e64"),
      SignExtend("V_BFE_I32_e64");
  return apply(Signed ? SignExtend : ZeroExtend,
               {{From}, {constant(Offset)}, {constant(Width)}})
      .Lo;
}

Slot Builder::blend(Slot Mask, Slot Value, Slot Base) {
  static const Primitive And("S_AND_B32"), AndNot("S_ANDN2_B32"),
      Or("S_OR_B32");
  return apply(Or,
               {apply(And, {{Value}, {Mask}}), apply(AndNot, {{Base}, {Mask}})})
      .Lo;
}

Slot Builder::insertHalf(Slot Base, Slot Value, unsigned Offset) {
  static const Primitive Permute("V_PERM_B32_e64"), Shift("S_LSHL_B32");
  if (Base.IsVector || Value.IsVector)
    return apply(
               Permute,
               {{Value}, {Base}, {constant(Offset ? 0x05040100 : 0x03020504)}})
        .Lo;
  return blend(constant(0xffffU << Offset),
               apply(Shift, {{Value}, {constant(Offset)}}).Lo, Base);
}

Slot Builder::asScalar(Slot From) {
  if (!From.IsVector)
    return From;
  Slot Uniform = temporary(false);
  emit(step::Copy{Uniform, From});
  return Uniform;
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
