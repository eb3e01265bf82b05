// Decodes calls, returns and the other ways to end, for a wave that does not
// follow them. The outside sees the registers of the calling convention.

#include "passes/isa/Instructions.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

using step::Event;

constexpr unsigned AllSpaces = SharedSpaces | spaceBit(AddressSpace::Private);

const Function *calleeOf(const MachineInstr &Call) {
  for (const MachineOperand &MO : Call.explicit_operands())
    if (MO.isGlobal())
      return dyn_cast_or_null<Function>(MO.getGlobal()->getAliaseeObject());
  return nullptr;
}

void addWord(StepBuilder &B, Event &Seen, unsigned Word) {
  B.Out.Mentioned.set(Word);
  Seen.Operands.push_back({nameOfWord(Word), {physicalSlot(Word)}, Word});
}

/// Whether the register holds something that the compiler passes on by itself,
/// and leaves out if it knows that the callee has no use for it.
bool isImplicitInput(unsigned Word, const Function *Callee) {
  constexpr unsigned FirstArgument = 16, ItemIds = word::Vgpr0 + 31;
  bool HasThem = !Callee || isPassedImplicitInputs(*Callee);
  return HasThem && (Word < FirstArgument || Word == ItemIds);
}

/// The implicit operands, a word at a time if they are physical.
void addRegisters(StepBuilder &B, const MachineInstr &MI, Event &Seen) {
  bool IsCall = MI.getDesc().isCall();
  bool ByWord = all_of(MI.implicit_operands(), [](const MachineOperand &MO) {
    return !MO.isReg() || MO.isDef() || MO.getReg().isPhysical();
  });
  for (const MachineOperand &MO :
       drop_begin(MI.operands(), MI.getDesc().getNumOperands())) {
    if (!MO.isReg() || MO.isDef() || isImplicitExec(MO))
      continue;
    Event::Operand Whole = observedRegister(B, MO);
    WordRange Words = ByWord && MO.getReg().isPhysical()
                          ? physicalWords(MO.getReg())
                          : WordRange();
    if (!Words.Count || Words.Half) {
      Seen.Operands.push_back(std::move(Whole));
      continue;
    }
    for (auto [Word, Each] : zip(Words.words(), Whole.Value)) {
      // A kernel's prologue makes the scratch descriptor in a way of its own.
      bool IsOwnDescriptor = IsCall && Word < 4 && B.Function.Frame.IsBottom &&
                             !B.Target.usesFlatScratch();
      // The caller's registers are compared whether or not they are named.
      bool IsSaved = (!IsCall || MI.getDesc().isReturn()) &&
                     B.Function.CalleeSaved[Word] &&
                     B.Function.Signature.IsKnown && !B.Function.Frame.IsBottom;
      if (!IsOwnDescriptor && !IsSaved)
        Seen.Operands.push_back(
            {nameOfWord(Word),
             {Each},
             Word,
             32,
             IsCall && isImplicitInput(Word, calleeOf(MI))});
    }
  }
}

/// The parts go to the VGPRs in order.
void limitWidths(Event &Seen, ArrayRef<ValuePart> Parts) {
  unsigned Word = word::Vgpr0;
  for (const ValuePart &Part : Parts) {
    if (Part.IsScalar)
      continue;
    for (Event::Operand &Operand : Seen.Operands)
      if (Operand.Word == Word && !Operand.IsOptional)
        Operand.Width = Part.meaningfulBits();
    ++Word;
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
  // A mask that lists what a callee is known to change has no word on the
  // registers that hold the frame: the descriptor and the three pointers.
  auto HoldsFrame = [&](unsigned Word) {
    return (Word < 4 && !B.Target.usesFlatScratch() &&
            MRI.isReserved(Registers[Word])) ||
           Word == word::FramePointer ||
           (Word == word::FramePointer + 1 && MRI.isReserved(Registers[Word]));
  };
  for (auto [Word, Reg] : enumerate(Registers)) {
    bool IsKept =
        !Reg || HoldsFrame(Word) ||
        is_contained<unsigned>(
            {word::ExecLo, word::ExecHi, word::Mode, word::StackPointer}, Word);
    // Skipping the registers that go unused keeps a call to a few steps.
    if (!IsKept && Mask.clobbersPhysReg(Reg) &&
        MRI.isPhysRegUsed(Reg, /*SkipRegMaskTest=*/true))
      B.undefine(physicalSlot(Word));
  }
}

void addReturnAddress(StepBuilder &B, Event &Seen, MCRegister Named) {
  MCRegister Usual = physicalRegister({word::ReturnAddress, 2});
  Seen.Operands.push_back({"the return address", Named ? B.slotsOf(Named)
                                                 : B.ReturnAddress.empty()
                                                     ? B.slotsOf(Usual)
                                                     : B.ReturnAddress});
}

void call(StepBuilder &B, const MachineInstr &MI) {
  bool IsTail = MI.getDesc().isReturn();
  Event Seen{.Is = IsTail ? Event::TailCall : Event::Call,
             .Publishes = true,
             .Clobbers = AllSpaces};
  const MachineOperand &Target = MI.getOperand(MI.getNumExplicitDefs() != 0);
  Seen.Operands.push_back({"the callee", B.read(Target)});
  if (IsTail && !B.Function.Frame.IsBottom)
    addReturnAddress(B, Seen, {});
  addRegisters(B, MI, Seen);
  const Function *Callee = calleeOf(MI);
  if (Callee)
    limitWidths(Seen, argumentPartsOf(*Callee, B.Target));
  if (!IsTail)
    addWord(B, Seen, word::StackPointer);
  addWord(B, Seen, word::Mode);
  B.emit(std::move(Seen));
  if (IsTail)
    return;
  for (const MachineOperand &MO : MI.operands())
    if (MO.isRegMask())
      clobberRegisters(B, MO);
  receiveResults(B, MI,
                 Callee ? resultPartsOf(*Callee, B.Target)
                        : std::vector<ValuePart>());
  // Such a callee may set the rounding mode. Only SelectionDAG says so.
  if (B.MF.getFunction().hasFnAttribute(Attribute::StrictFP))
    B.emit(step::Receive{slot::Mode, 2 * word::Mode});
}

void leave(StepBuilder &B, const MachineInstr &MI) {
  Role Is = roleOf(MI.getOpcode());
  bool Returns = Is != Role::End && !MI.isIndirectBranch();
  Event Seen{.Is = Returns ? Event::Return : Event::End, .Publishes = true};
  bool NamesTarget = Is == Role::None && MI.getNumExplicitOperands() &&
                     MI.getOperand(0).isReg();
  B.Out.Stage.ReturnsThroughRegister |= Returns && NamesTarget;
  // A return reads its target even when that is marked undef.
  if (NamesTarget && MI.getOperand(0).getReg().isVirtual())
    Seen.Operands.push_back({"the return address", B.read(MI.getOperand(0))});
  else if (Returns || NamesTarget)
    addReturnAddress(B, Seen,
                     NamesTarget ? MI.getOperand(0).getReg().asMCReg()
                                 : MCRegister());
  addRegisters(B, MI, Seen);
  // What a test keeps alive at S_ENDPGM may be in any register.
  if (traitsOf(MI).Steers == Control::EndProgram) {
    Seen.Operands.clear();
    for (const MachineOperand &MO : MI.all_uses())
      if (!isImplicitExec(MO))
        Seen.Operands.push_back(observedRegister(B, MO));
  } else if (B.Function.Signature.IsKnown) {
    std::vector<ValuePart> Parts = resultPartsOf(B.MF.getFunction(), B.Target);
    // A shader returns its integers in SGPRs, so go by the order.
    if (Parts.size() + Returns == Seen.Operands.size())
      for (auto [Operand, Part] :
           zip(drop_begin(Seen.Operands, Returns), Parts))
        Operand.Width = Part.meaningfulBits();
  }
  if (Returns)
    addWord(B, Seen, word::Mode);
  B.emit(std::move(Seen));
}

} // namespace

bool decodeCall(StepBuilder &B, const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  Role Is = roleOf(MI.getOpcode());
  bool IsDebugTrap = Is == Role::Trap && MI.getNumExplicitOperands() == 1 &&
                     MI.getOperand(0).isImm() && MI.getOperand(0).getImm() != 2;
  B.Out.Stage.HasTrap |= (Is == Role::Trap && !IsDebugTrap) ||
                         (Is == Role::End && !B.Function.Frame.IsBottom);
  if (Is == Role::Trap && !IsDebugTrap)
    // With no trap handler, llc makes S_ENDPGM of it.
    B.emit(Event{.Is = Event::End, .NeedsLanes = true, .Publishes = true});
  else if (Desc.isCall())
    call(B, MI);
  else if (Is == Role::End || Desc.isReturn() || Desc.isIndirectBranch())
    leave(B, MI);
  else
    return false;
  return true;
}

} // namespace mirfix
