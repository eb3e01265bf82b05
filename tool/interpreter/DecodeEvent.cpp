// Decodes calls, returns and the other instructions with side effects. The
// outside sees their operands, and they clobber what they say they do.

#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/StepBuilder.h"

namespace mirfix {
namespace {

constexpr uint64_t VectorMemory = MUBUF | MTBUF | MIMG | FLAT | DS;

step::Event::Kind kindOf(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  if (roleOf(MI.getOpcode()) == Role::End || Desc.isIndirectBranch())
    return step::Event::End;
  if (Desc.isReturn())
    return step::Event::Return;
  return hasFormat(Desc, VectorMemory) ? step::Event::NeedsLanes
                                       : step::Event::Plain;
}

uint8_t clobberedSpaces(const MachineInstr &MI) {
  constexpr unsigned Local = spaceBit(AddressSpace::Local);
  constexpr unsigned All = spaceBit(AddressSpace::Constant) - 1;
  const MCInstrDesc &Desc = MI.getDesc();
  if (Desc.isCall() ||
      is_contained({Role::Barrier, Role::Fence}, roleOf(MI.getOpcode())))
    return All;
  if (!MI.mayStore(MachineInstr::IgnoreBundle) || hasFormat(Desc, EXPORT))
    return 0;
  if (hasFormat(Desc, DS))
    return Local;
  return hasFormat(Desc, VectorMemory) && !mayWriteLds(MI.getOpcode())
             ? All & ~Local
             : All;
}

bool returnsThroughRegister(const MachineInstr &MI) {
  return returnsToCaller(MI) && !MI.getDesc().isCall() &&
         hasFormat(MI.getDesc(), SOP1);
}

void addWord(StepBuilder &B, step::Event &Seen, unsigned Word) {
  B.Out.Mentioned.set(Word);
  Seen.Operands.push_back({nameOfWord(Word), {physicalSlot(Word)}});
}

void addOperands(StepBuilder &B, const MachineInstr &MI, step::Event &Seen) {
  const MCInstrDesc &Desc = MI.getDesc();
  for (const MachineOperand &MO : MI.operands()) {
    unsigned Index = MO.getOperandNo();
    if (MO.isRegMask() || MO.isMetadata() || isImplicitExec(MO) ||
        (MO.isReg() && MO.isDef()))
      continue;
    bool TakesValue = MO.isReg() || (Index < Desc.getNumOperands() &&
                                     Desc.operands()[Index].RegClass >= 0);
    if (!TakesValue && !MO.isImm()) {
      Seen.Key = mix(Seen.Key, hashOfConstant(MO));
      continue;
    }
    // A return reads its target even when that is marked undef.
    bool IsTarget = Seen.Is == step::Event::Return && Index == 0 &&
                    MO.isReg() && MO.getReg().isPhysical() && !MO.isImplicit();
    Slots Value = IsTarget ? B.slotsOf(MO.getReg()) : B.read(MO);
    if (MO.isReg() && MO.isImplicit() && MO.getReg() == specialRegisters().Vcc)
      Value.resize(B.Out.WaveSize / 32);
    Seen.Operands.push_back({B.nameOf(MO), std::move(Value)});
  }
}

void clobberRegisters(StepBuilder &B, const MachineOperand &Mask) {
  static const auto Registers = [] {
    std::array<MCRegister, word::End> ByWord;
    for (unsigned Word = 0; Word < word::End; ++Word)
      ByWord[Word] = physicalRegister({Word, 1});
    ByWord[word::Scc] = specialRegisters().Scc;
    return ByWord;
  }();
  const MachineRegisterInfo &MRI = B.MF.getRegInfo();
  for (auto [Word, Reg] : enumerate(Registers)) {
    bool IsKept =
        !Reg ||
        is_contained<unsigned>(
            {word::ExecLo, word::ExecHi, word::Mode, word::StackPointer}, Word);
    // Skipping the registers that go unused keeps a call to a few steps.
    if (!IsKept && Mask.clobbersPhysReg(Reg) &&
        MRI.isPhysRegUsed(Reg, /*SkipRegMaskTest=*/true))
      B.undefine(physicalSlot(Word));
  }
}

void receiveResults(StepBuilder &B, const MachineInstr &MI) {
  unsigned Index = 0;
  for (const MachineOperand *Def : realDefinitions(MI)) {
    Slots Values = B.written(*Def);
    for (Slot &Word : Values) {
      Slot Value = B.temporary(Word.IsVector);
      B.emit(step::Receive{Value, Index++});
      Word = Word == slot::Scc ? B.extract(Value, 0, 1) : Value;
    }
    B.write(*Def, Values);
  }
}

} // namespace

void decodeObservation(StepBuilder &B, const MachineInstr &MI) {
  bool IsPlainReturn = roleOf(MI.getOpcode()) == Role::PlainReturn;
  step::Event Seen{kindOf(MI),
                   clobberedSpaces(MI),
                   IsPlainReturn || returnsThroughRegister(MI)
                       ? hashOf("return")
                       : hashOf(opcodeStem(MI.getOpcode())),
                   {}};
  if (IsPlainReturn)
    Seen.Operands.push_back({"$sgpr30_sgpr31", B.slotsOf(physicalRegister(
                                                   {word::ReturnAddress, 2}))});
  addOperands(B, MI, Seen);
  if (MI.getDesc().isCall() || Seen.Is == step::Event::Return) {
    addWord(B, Seen, word::StackPointer);
    addWord(B, Seen, word::Mode);
  }
  if (Seen.Is == step::Event::Return)
    addWord(B, Seen, word::FramePointer);
  B.emit(std::move(Seen));
}

void decodeEvent(StepBuilder &B, const MachineInstr &MI) {
  // These only mark where a call's frame begins and ends.
  if (traitsOf(MI).Steers == Control::AdjustStack)
    return B.undefine(slot::Scc);
  decodeObservation(B, MI);
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      clobberRegisters(B, MO);
  receiveResults(B, MI);
}

} // namespace mirfix
