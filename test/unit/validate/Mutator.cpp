#include "test/unit/validate/Mutator.h"

#include "passes/isa/Traits.h"
#include "tool/interpreter/Wave.h"
#include "tool/mir/ParsedFile.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace mirfix {

std::vector<MachineInstr *> findReached(MachineFunction &MF) {
  Program P = decodeFunction(MF);
  Wave Running(P);
  BitVector Reached;
  for (uint64_t Seed = 0; Seed < 8; ++Seed) {
    Inputs Given{.Seed = Seed};
    Reached |= Running
                   .run(InputSource(Given, P.WaveSize),
                        {.MaxSteps = defaultStepLimit(P)})
                   .Reached;
  }
  // The listing has an entry for each label and instruction.
  std::vector<MachineInstr *> Found;
  unsigned Entry = 0;
  for (MachineBasicBlock &MBB : MF) {
    ++Entry;
    for (MachineInstr &MI : MBB.instrs())
      if (!MI.isDebugInstr() && Reached[Entry++])
        Found.push_back(&MI);
  }
  return Found;
}

static bool isUsed(const MachineInstr &MI) {
  const MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  return MI.mayStore() ||
         any_of(MI.defs(),
                [&](const MachineOperand &Def) {
                  return !Def.isDead() && (Def.getReg().isPhysical() ||
                                           !MRI.use_empty(Def.getReg()));
                }) ||
         (MI.isCompare() && !MI.getNumExplicitDefs());
}

std::string textOf(const MachineInstr &MI) {
  std::string Text;
  raw_string_ostream OS(Text);
  ModuleSlotTracker Unnumbered(nullptr);
  MI.print(OS, Unnumbered, /*IsStandalone=*/true, /*SkipOpers=*/false,
           /*SkipDebugLoc=*/true, /*AddNewLine=*/false,
           MI.getMF()->getSubtarget().getInstrInfo());
  return Text;
}

Mutator::Mutator(MachineFunction &MF, uint64_t Seed) : MF(MF), Random(Seed) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      Opcodes.insert(MI.getOpcode());
  for (MachineInstr *MI : findReached(MF))
    if (isUsed(*MI) && !MI->isMetaInstruction() && !MI->isTerminator() &&
        !MI->isBundled())
      Targets.push_back(MI);
}

/// Reads the result of one of the last few instructions instead.
bool Mutator::changeRegister(MachineInstr &MI) {
  SmallVector<MachineOperand *> Uses;
  for (MachineOperand &MO : MI.explicit_uses())
    if (MO.isReg() && !MO.isUndef() && !MO.isTied())
      Uses.push_back(&MO);
  SmallVector<Register> Recent;
  for (MachineInstr *Earlier = MI.getPrevNode(); Earlier && Recent.size() < 12;
       Earlier = Earlier->getPrevNode())
    for (const MachineOperand &Def : Earlier->defs())
      Recent.push_back(Def.getReg());
  if (Uses.empty() || Recent.empty())
    return false;

  const MachineRegisterInfo &MRI = MF.getRegInfo();
  auto SizeOf = [&](Register Reg) {
    return MRI.getTargetRegisterInfo()->getRegSizeInBits(Reg, MRI);
  };
  MachineOperand &Use = *pick(Uses);
  Register Other = pick(Recent), Old = Use.getReg();
  if (Other == Old || Other.isVirtual() != Old.isVirtual() ||
      SizeOf(Other) != SizeOf(Old) || bankOf(Other, MRI) != bankOf(Old, MRI))
    return false;
  Use.setReg(Other);
  Use.setIsKill(false);
  return true;
}

bool Mutator::changeImmediate(MachineInstr &MI, bool FlipsBit) {
  const Semantics *S = semanticsOf(MI.getOpcode());
  if (!S)
    return false;
  SourcePlace Source = S->Sources[Random() % S->NumSources];
  MachineOperand &MO = MI.getOperand(Source.Operand);
  if (!MO.isImm())
    return false;
  unsigned Bit = Random() % bitWidth(Source.Type);
  int64_t Changed =
      FlipsBit ? MO.getImm() ^ (uint64_t(1) << Bit) : MO.getImm() + 1;
  MO.setImm(bitWidth(Source.Type) == 64 ? Changed : SignExtend64<32>(Changed));
  return true;
}

/// Picks among the function's other opcodes that have the same operands.
bool Mutator::changeOpcode(MachineInstr &MI) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const MCInstrDesc &Old = MI.getDesc();
  auto IsAlike = [](const MCOperandInfo &A, const MCOperandInfo &B) {
    return A.RegClass == B.RegClass && A.Constraints == B.Constraints;
  };
  SmallVector<unsigned> Alike;
  for (unsigned Opcode : Opcodes) {
    const MCInstrDesc &New = TII.get(Opcode);
    if (Opcode != MI.getOpcode() && hasFormat(Old, SALU | VALU) &&
        hasFormat(New, Old.TSFlags & (SALU | VALU)) &&
        std::ranges::equal(Old.operands(), New.operands(), IsAlike) &&
        Old.implicit_uses() == New.implicit_uses() &&
        Old.implicit_defs() == New.implicit_defs() &&
        !(traitsOf(Opcode).Move && traitsOf(MI.getOpcode()).Move))
      Alike.push_back(Opcode);
  }
  if (!Alike.empty())
    MI.setDesc(TII.get(pick(Alike)));
  return !Alike.empty();
}

/// A virtual register needs a definition, so it gets an IMPLICIT_DEF. A
/// physical one keeps what it held.
bool Mutator::remove(MachineInstr &MI) {
  if (MI.isPHI() || MI.getNumExplicitDefs() > 1)
    return false;
  bool IsVirtual =
      MI.getNumExplicitDefs() && MI.getOperand(0).getReg().isVirtual();
  for (unsigned I = MI.getNumOperands(); I-- > 0;) {
    if (MI.getOperand(I).isReg())
      MI.untieRegOperand(I);
    if (I >= MI.getNumExplicitDefs())
      MI.removeOperand(I);
  }
  MI.dropMemRefs(MF);
  MI.setDesc(MF.getSubtarget().getInstrInfo()->get(
      IsVirtual ? TargetOpcode::IMPLICIT_DEF : TargetOpcode::KILL));
  return true;
}

bool Mutator::damage(Fault Kind, MachineInstr &MI) {
  switch (Kind) {
  case Fault::Register:
    return changeRegister(MI);
  case Fault::Increment:
  case Fault::BitFlip:
    return changeImmediate(MI, Kind == Fault::BitFlip);
  case Fault::Opcode:
    return changeOpcode(MI);
  case Fault::Deletion:
    return remove(MI);
  }
  return false;
}

void Mutator::plant(Fault Kind,
                    function_ref<void(StringRef, StringRef)> Visit) {
  constexpr unsigned MaxAttempts = 50;
  bool Planted = false;
  for (unsigned Attempt = 0;
       Attempt < MaxAttempts && !Planted && !Targets.empty(); ++Attempt) {
    MachineInstr &Original = *pick(Targets),
                 &Mutant = *MF.CloneMachineInstr(&Original);
    MachineBasicBlock &MBB = *Original.getParent();
    std::string Was = textOf(Original);
    MBB.insert(Original.getIterator(), &Mutant);
    Original.removeFromParent();
    Planted = damage(Kind, Mutant) && !findVerifierError(MF);
    if (Planted)
      Visit(Was, textOf(Mutant));
    MBB.insert(Mutant.getIterator(), &Original);
    Mutant.eraseFromParent();
  }
}

} // namespace mirfix
