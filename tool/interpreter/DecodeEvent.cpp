// Decodes calls, returns and the other instructions with side effects. The
// outside sees their operands, and they clobber what they say they do.

#include "passes/isa/Traits.h"
#include "tool/interpreter/Builder.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

constexpr unsigned ReturnAddress = word::Sgpr0 + 30,
                   StackPointer = word::Sgpr0 + 32,
                   FramePointer = word::Sgpr0 + 33;
constexpr uint64_t VectorMemory = MUBUF | MTBUF | MIMG | FLAT | DS;

step::Event::Kind kindOf(const MachineInstr &MI, StringRef Name) {
  const MCInstrDesc &Desc = MI.getDesc();
  if (Name.starts_with("S_ENDPGM") || Name == "SI_RETURN_TO_EPILOG" ||
      Desc.isIndirectBranch())
    return step::Event::End;
  if (Desc.isReturn())
    return step::Event::Return;
  return hasFormat(Desc, VectorMemory) ? step::Event::NeedsLanes
                                       : step::Event::Plain;
}

uint8_t clobberedSpaces(const MachineInstr &MI, StringRef Name) {
  constexpr unsigned Local = spaceBit(AddressSpace::Local);
  constexpr unsigned All = spaceBit(AddressSpace::Constant) - 1;
  const MCInstrDesc &Desc = MI.getDesc();
  if (Desc.isCall() || Name.starts_with("S_BARRIER") || Name.ends_with("FENCE"))
    return All;
  if (!MI.mayStore(MachineInstr::IgnoreBundle) || hasFormat(Desc, EXPORT))
    return 0;
  if (hasFormat(Desc, DS))
    return Local;
  return hasFormat(Desc, VectorMemory) && !Name.starts_with("FLAT") &&
                 !Name.contains("LDS")
             ? All & ~Local
             : All;
}

void addWord(Builder &B, step::Event &Seen, unsigned Word) {
  B.Out.Mentioned.set(Word);
  Seen.Operands.push_back({nameOfWord(Word), {physicalSlot(Word)}});
}

void addOperands(Builder &B, const MachineInstr &MI, step::Event &Seen) {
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

void clobberRegisters(Builder &B, const MachineOperand &Mask) {
  static const auto Registers = [] {
    std::array<MCRegister, word::End> ByWord;
    for (unsigned Word = 0; Word < word::End; ++Word)
      ByWord[Word] = physicalRegister({Word, 1});
    ByWord[word::Scc] = specialRegisters().Scc;
    return ByWord;
  }();
  const MachineRegisterInfo &MRI = B.MF.getRegInfo();
  for (auto [Word, Reg] : enumerate(Registers)) {
    bool IsKept = !Reg || is_contained<unsigned>({word::ExecLo, word::ExecHi,
                                                  word::Mode, StackPointer},
                                                 Word);
    // Skipping the registers that go unused keeps a call to a few steps.
    if (!IsKept && Mask.clobbersPhysReg(Reg) &&
        MRI.isPhysRegUsed(Reg, /*SkipRegMaskTest=*/true))
      B.undefine(physicalSlot(Word));
  }
}

void receiveResults(Builder &B, const MachineInstr &MI) {
  static const Primitive Odd("S_AND_B32");
  unsigned Index = 0;
  for (const MachineOperand *Def : realDefinitions(MI)) {
    for (Slot Word : B.written(*Def)) {
      Slot Value = B.temporary(Word.IsVector);
      B.emit(step::Receive{Value, Index++});
      B.copy(Word, Word == slot::Scc
                       ? B.apply(Odd, {{Value}, {B.constant(1)}}).Lo
                       : Value);
    }
  }
}

} // namespace

void decodeEvent(Builder &B, const MachineInstr &MI) {
  StringRef Name = opcodeStem(MI.getOpcode());
  // These only mark where a call's frame begins and ends.
  if (Name.starts_with("ADJCALLSTACK"))
    return B.undefine(slot::Scc);

  bool IsPlainReturn = Name == "SI_RETURN";
  step::Event Seen{kindOf(MI, Name),
                   clobberedSpaces(MI, Name),
                   hashOf(IsPlainReturn ? "S_SETPC_B64_return" : Name),
                   {}};
  if (IsPlainReturn)
    Seen.Operands.push_back(
        {"$sgpr30_sgpr31", B.slotsOf(physicalRegister({ReturnAddress, 2}))});
  addOperands(B, MI, Seen);
  if (MI.getDesc().isCall() || Seen.Is == step::Event::Return) {
    addWord(B, Seen, StackPointer);
    addWord(B, Seen, word::Mode);
  }
  if (Seen.Is == step::Event::Return)
    addWord(B, Seen, FramePointer);
  B.emit(std::move(Seen));

  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      clobberRegisters(B, MO);
  receiveResults(B, MI);
}

} // namespace mirfix
