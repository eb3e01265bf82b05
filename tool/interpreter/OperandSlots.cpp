// The part of StepBuilder that reads and writes an instruction's operands.

#include "passes/isa/Instructions.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/StepBuilder.h"
#include "tool/interpreter/launch/AddressMap.h"
#include "tool/mir/SourceMap.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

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
    return {isZero(Reg == Special.SrcVccZero ? vcc() : exec())};
  FixedRegister Kind = fixedRegisterKind(Reg);
  unsigned Count = divideCeil(range_size(TRI.regunits(Reg)), 2);
  if (Kind == FixedRegister::Null)
    return Slots(Count, slot::Zero);
  if (Kind == FixedRegister::StackPointerPlaceholder)
    return {stackPointer()};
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

/// Whether Use is marked `undef` and means it. A launch reads what the hardware
/// would. So does a write to one lane, since llc marks a VGPR undef while it
/// fills that.
static bool readsUndefined(const MachineOperand &Use, bool IsLaunch) {
  if (!Use.isUndef() || !Use.getReg().isPhysical())
    return Use.isUndef();
  bool FillsLane =
      Use.isTied() && roleOf(Use.getParent()->getOpcode()) == Role::WriteLane;
  return !IsLaunch && !FillsLane && !isFalselyUndef(Use);
}

Slots StepBuilder::read(const MachineOperand &Use) {
  if (Use.isReg()) {
    Slots Result = slotsOf(Use.getReg(), Use.getSubReg());
    if (readsUndefined(Use, IsLaunch))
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
    return {truthsOf(readMask(Use))};
  return read(Use);
}

void StepBuilder::writeValue(const MachineOperand &Def, ArrayRef<Slot> From) {
  if (!is(Def.getReg(), RegisterKind::Condition))
    return write(Def, From);
  SlotPair Mask = lanesWhere(extract(From[0], 0, 1));
  assign(written(Def), Mask.words(), /*IsLaneBits=*/true);
}

Slots StepBuilder::readFor(Register To, const MachineOperand &Use) {
  if (isTruth(To))
    return readValue(Use);
  if (!Use.isReg() || !isTruth(Use.getReg()) ||
      !is(To, RegisterKind::Condition))
    return read(Use);
  return readMask(Use).words();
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

void StepBuilder::assign(ArrayRef<Slot> To, ArrayRef<Slot> From,
                         bool IsLaneBits) {
  if (!IsLaneBits)
    return copy(To, From);
  if (From[0].IsVector)
    return refuse("a copy from a VGPR to a vreg_1");
  for (auto [Word, Value, Exec] :
       zip(To, From, std::array{exec().Lo, exec().Hi}))
    copy(Word, onWords(Operation::Bfi, {Exec, Value, Word}));
}

void StepBuilder::write(const MachineOperand &Def, ArrayRef<Slot> From) {
  Slots To = written(Def);
  if (isPlainDefinition(Def) || isLaneBits(Def.getReg()))
    return assign(To, From, isLaneBits(Def.getReg()));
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
