// Decodes the instructions with side effects that have no model. The outside
// sees their operands, and they clobber what they say they do.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "passes/isa/Names.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/Listing.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

using step::Event;

bool isVectorMemory(const MachineInstr &MI) {
  return hasFormat(MI.getDesc(), MUBUF | MTBUF | MIMG | FLAT | DS | EXPORT) ||
         opcodeName(MI).starts_with("IMAGE_") ||
         (isGeneric(MI) && !MI.memoperands_empty());
}

/// An access whose memory operand is plain may change places with others.
void classify(const MachineInstr &MI, Event &Seen) {
  const MCInstrDesc &Desc = MI.getDesc();
  Role Is = roleOf(MI.getOpcode());
  Seen.NeedsLanes = isVectorMemory(MI) && Is != Role::Advice;
  if (Is == Role::Nop) {
    // llc lets it run with no lane active, to save a branch.
    Seen.NeedsLanes = true;
  } else if (Is == Role::Advice || Is == Role::Trap) {
    Seen.Is = Event::Advice;
  } else if (hasFormat(Desc, EXPORT) ||
             (Seen.NeedsLanes && !MI.hasOrderedMemoryRef() &&
              !MI.getNumExplicitDefs())) {
    Seen.Is = Event::Unordered;
  } else if (Is == Role::NamedBarrier ||
             (MI.mayStore(MachineInstr::IgnoreBundle) &&
              MI.memoperands_empty() &&
              (Seen.NeedsLanes || MI.isInlineAsm()))) {
    Seen.Publishes = true;
    Seen.Clobbers = hasFormat(Desc, DS) ? spaceBit(AddressSpace::Local)
                    : Seen.NeedsLanes && !mayWriteLds(MI.getOpcode())
                        ? spaceBit(AddressSpace::Global)
                        : SharedSpaces;
  }
}

/// Its flags have register classes in them, which are the compiler's to choose.
void addAssemblyOperands(StepBuilder &B, const MachineInstr &MI, Event &Seen) {
  Seen.Key = hashOf(MI.getOperand(InlineAsm::MIOp_AsmString).getSymbolName());
  for (unsigned I = InlineAsm::MIOp_FirstOperand;
       I < MI.getNumOperands() && MI.getOperand(I).isImm();) {
    unsigned Count =
        InlineAsm::Flag(MI.getOperand(I++).getImm()).getNumOperandRegisters();
    for (; Count && I < MI.getNumOperands(); --Count)
      if (const MachineOperand &MO = MI.getOperand(I++);
          !MO.isReg() || MO.isUse())
        Seen.Operands.push_back({B.nameOf(MO), B.read(MO)});
  }
}

/// Register allocation adds super-registers to say that they are live.
bool mayOnlyCarryLiveness(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  const TargetRegisterInfo &TRI = *MI.getMF()->getSubtarget().getRegisterInfo();
  return any_of(MI.operands(), [&](const MachineOperand &Other) {
    return &Other < &MO && Other.isReg() &&
           TRI.regsOverlap(Other.getReg(), MO.getReg());
  });
}

void addOperands(StepBuilder &B, const MachineInstr &MI, Event &Seen) {
  const MCInstrDesc &Desc = MI.getDesc();
  Seen.Key = hashOf(opcodeStem(MI.getOpcode()));
  // A workaround for gfx11.5 raises every priority, which changes no result.
  if (opcodeName(MI) == "S_SETPRIO")
    return;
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
    bool IsExtra = MO.isReg() && MO.isImplicit() && !isDeclared(MO);
    if (IsExtra && isVectorMemory(MI))
      continue;
    if (!MO.isReg()) {
      Seen.Operands.push_back(
          {B.nameOf(MO),
           TakesValue ? B.read(MO) : Slots{B.constant(controlValueOf(MO))}});
      continue;
    }
    Event::Operand &Added = Seen.Operands.emplace_back(observedRegister(B, MO));
    Added.IsOptional = IsExtra && mayOnlyCarryLiveness(MO);
    if (MO.isImplicit() && MO.getReg() == specialRegisters().Vcc)
      Added.Value.resize(B.Out.WaveSize / 32);
  }
}

/// The four sources that the last operand enables, after the target.
bool addExportOperands(StepBuilder &B, const MachineInstr &MI, Event &Seen) {
  Intrinsic::ID Which = intrinsicOf(MI);
  bool IsCompressed = Which == Intrinsic::amdgcn_exp_compr;
  unsigned First = 1, Enables = 7, Valid = 5, Target = 0;
  bool IsDone = opcodeName(MI) == "EXP_DONE";
  if (IsCompressed || Which == Intrinsic::amdgcn_exp) {
    Target = 1, Enables = 2, First = 3, Valid = MI.getNumOperands() - 1;
    IsDone = MI.getOperand(Valid - 1).getImm();
  } else if (IsDone || opcodeName(MI) == "EXP") {
    IsCompressed = MI.getOperand(6).getImm();
  } else {
    return false;
  }
  unsigned Mask = MI.getOperand(Enables).getImm();
  Seen = {.Is = Event::Unordered, .Key = hashOf("EXP"), .NeedsLanes = true};
  Seen.Operands = {{"the target", {B.constant(MI.getOperand(Target).getImm())}},
                   {"the flags",
                    {B.constant(Mask << 3 | IsCompressed << 2 | IsDone << 1 |
                                (MI.getOperand(Valid).getImm() != 0))}}};
  for (unsigned I = 0; I < (IsCompressed ? 2 : 4); ++I)
    if (const MachineOperand &Source = MI.getOperand(First + I);
        IsCompressed ? Mask >> 2 * I & 3 : Mask >> I & 1)
      Seen.Operands.push_back({B.nameOf(Source), B.read(Source)});
  return true;
}

bool isMessage(const MachineInstr &MI) {
  return intrinsicOf(MI) == Intrinsic::amdgcn_s_sendmsg ||
         roleOf(MI.getOpcode()) == Role::Message;
}

/// The operand of S_SENDMSG with which a wave of gfx11 gives up its VGPRs.
bool releasesVgprs(const MachineInstr &MI, const Gpu &Target) {
  return isMessage(MI) && Target.generation() >= 11 &&
         MI.getOperand(isGeneric(MI)).getImm() == 3;
}

/// Whether it is the stack pointer, the frame pointer or a part of the scratch
/// descriptor, in a function that has a caller.
bool locatesFrame(const StepBuilder &B, Register Reg) {
  if (!Reg.isPhysical() || B.Function.Frame.IsBottom)
    return false;
  WordRange Words = physicalWords(Reg);
  return Words.overlaps({word::StackPointer, 2}) ||
         (Words.overlaps({word::Sgpr0, 4}) &&
          B.MF.getRegInfo().isReserved(Reg));
}

} // namespace

Event::Operand observedRegister(StepBuilder &B, const MachineOperand &MO) {
  Event::Operand Shown{.Name = B.nameOf(MO),
                       .Value = B.read(MO),
                       .IsPart = MO.isImplicit() && MO.getSubReg(),
                       .IsCondition =
                           B.is(MO.getReg(), RegisterKind::Condition)};
  if (LLT Type = B.typeOf(MO);
      Type.isValid() && !Shown.IsCondition && !MO.getSubReg())
    Shown.Width = (Type.getSizeInBits() - 1) % 32 + 1;
  return Shown;
}

int64_t controlValueOf(const MachineOperand &Immediate) {
  // SelectionDAG writes a flag that is set as -1, and GlobalISel as 1.
  const MachineInstr &MI = *Immediate.getParent();
  return Immediate.getImm() == -1 && !isGeneric(MI) && isVectorMemory(MI)
             ? 1
             : Immediate.getImm();
}

bool isWithoutEffect(const MachineInstr &MI, const Gpu &Target) {
  using namespace Intrinsic;
  Role Is = roleOf(MI.getOpcode());
  if (releasesVgprs(MI, Target))
    return true;
  if (MI.isInlineAsm())
    return MI.all_defs().empty() && !MI.hasUnmodeledSideEffects() &&
           !MI.mayLoadOrStore() && MI.all_uses().empty();
  if (ID Which = intrinsicOf(MI)) {
    StringRef Name = getBaseName(Which).drop_front(strlen("llvm.amdgcn."));
    return MI.getNumExplicitDefs() == 0 &&
           (Which == donothing || Name.contains("prefetch") ||
            startsWithAny(Name,
                          {"sched.", "iglp.", "s.wait", "s.sleep", "s.nop",
                           "s.setprio", "s.incperflevel", "s.decperflevel",
                           "s.dcache.", "buffer.wbinvl1", "unreachable"}));
  }
  return Is == Role::Hint || Is == Role::Wait ||
         (Is == Role::Nop && MI.getNumOperands() == 1) ||
         MI.getOpcode() == TargetOpcode::G_DEBUGTRAP ||
         (Is == Role::None &&
          MI.isMetaInstruction(MachineInstr::IgnoreBundle) &&
          MI.all_defs().empty() && !MI.isFakeUse());
}

void receiveResults(StepBuilder &B, const MachineInstr &MI,
                    ArrayRef<ValuePart> Promises) {
  const TargetInstrInfo &TII = *B.MF.getSubtarget().getInstrInfo();
  bool IsCall = MI.getDesc().isCall();
  // Until it has a bank, a register does not say that its lanes agree.
  bool IsUniform =
      isGeneric(MI) && !IsCall &&
      TII.getInstructionUniformity(MI) != InstructionUniformity::NeverUniform;
  unsigned Index = 0;
  for (const MachineOperand *Def : realDefinitions(MI)) {
    // Assembly that overwrites such a register must put it back.
    if (MI.isInlineAsm() && locatesFrame(B, Def->getReg())) {
      // The frame pointer has no value to put back until there is a frame.
      if (!B.Function.Frame.IsLaidOut &&
          physicalWords(Def->getReg()).contains(word::FramePointer))
        B.undefine(physicalSlot(word::FramePointer));
      continue;
    }
    Slots Values = B.written(*Def);
    if (IsCall && !Def->isImplicit()) {
      B.undefine(Values);
      continue;
    }
    for (Slot &Word : Values) {
      // A result of a call is known by its register.
      unsigned Key = IsCall ? Word.Index * 2 + Word.IsVector : Index++;
      Slot Value = B.temporary(Word.IsVector && !IsUniform);
      B.emit(step::Receive{Value, Key,
                           Word.IsVector && Word.Index < Promises.size()
                               ? Promises[Word.Index]
                               : ValuePart()});
      Word = Word == slot::Scc ? B.extract(Value, 0, 1) : Value;
    }
    B.writeValue(*Def, Values);
  }
}

void decodeObservation(StepBuilder &B, const MachineInstr &MI) {
  Event Seen{Event::Ordered};
  Intrinsic::ID Which = intrinsicOf(MI);
  if (isMessage(MI)) {
    Seen.Key = hashOf("S_SENDMSG");
    Seen.Operands = {{"operand 0", B.read(MI.getOperand(Which != 0))},
                     {"$m0", Which ? B.read(MI.getOperand(2))
                                   : B.slotsOf(specialRegisters().M0)}};
  } else if (!addExportOperands(B, MI, Seen)) {
    classify(MI, Seen);
    (MI.isInlineAsm() ? addAssemblyOperands : addOperands)(B, MI, Seen);
    if (Seen.Is != Event::Advice && !MI.isInlineAsm() &&
        roleOf(MI.getOpcode()) != Role::Nop)
      B.markInexact(Seen.Key);
  }
  B.emit(std::move(Seen));
}

void decodeEvent(StepBuilder &B, const MachineInstr &MI) {
  // prologepilog saves registers with these, which no event may stand for.
  if (startsWithAny(opcodeName(MI),
                    {"SCRATCH_STORE_BLOCK", "SCRATCH_LOAD_BLOCK"}))
    B.refuse("an access to a block of VGPRs");
  decodeObservation(B, MI);
  receiveResults(B, MI);
}

} // namespace mirfix
