#include "tool/interpreter/Structured.h"

#include "passes/isa/GenericSemantics.h"

#include "llvm/CodeGen/GlobalISel/MIPatternMatch.h"

namespace mirfix {
namespace {

using enum Operation;

SlotPair saved(StepBuilder &B, SlotPair Mask) {
  return {B.copied(Mask.Lo, false), B.copied(Mask.Hi, false)};
}

/// All that MI does but branch.
void changeLanes(StepBuilder &B, const MachineInstr &MI) {
  auto Mask = [&](unsigned I) {
    return B.readMask(MI.getOperand(firstArgumentOf(MI) + I));
  };
  auto SetResult = [&](SlotPair Value) {
    B.copy(B.written(MI.getOperand(MI.getNumExplicitDefs() - 1)),
           Value.words());
  };
  B.undefine(slot::Scc);
  Control Steers = steeringOf(MI);
  if (Steers == Control::IfBreak)
    return SetResult(B.onPairs(AndOr, {B.exec(), Mask(0), Mask(1)}));
  if (Steers == Control::EndCf || Steers == Control::Loop)
    return B.setExec(
        B.onPairs(Steers == Control::Loop ? AndN2 : Or, {B.exec(), Mask(0)}));
  SlotPair Before = Steers == Control::Else && B.ExecBeforeElse
                        ? *B.ExecBeforeElse
                        : saved(B, B.exec());
  B.setExec(Steers == Control::If ? B.onPairs(And, {Before, Mask(0)})
                                  : B.onPairs(AndN2, {Mask(0), Before}));
  SetResult(B.onPairs(AndN2, {Before, B.exec()}));
}

void branch(StepBuilder &B, const MachineInstr &MI, SlotPair Condition,
            bool IfZero) {
  B.branch(MI.getOperand(MI.getNumExplicitOperands() - 1), Condition, IfZero);
}

void conditionalBranch(StepBuilder &B, const MachineInstr &MI) {
  using namespace MIPatternMatch;
  const MachineRegisterInfo &MRI = B.MF.getRegInfo();
  Register Condition = MI.getOperand(0).getReg(), Negated;
  bool IsNegated = mi_match(Condition, MRI, m_Not(m_Reg(Negated)));
  const MachineInstr *Def = MRI.getVRegDef(IsNegated ? Negated : Condition);
  if (Def && isGeneric(*Def) && isStructured(steeringOf(*Def))) {
    changeLanes(B, *Def);
    // The condition of a loop says that it is over.
    return branch(B, MI, B.exec(),
                  (steeringOf(*Def) == Control::Loop) != IsNegated);
  }
  // Any other condition is the same in all active lanes.
  branch(B, MI, {B.asScalar(B.extract(B.readValue(MI.getOperand(0))[0], 0, 1))},
         false);
}

/// The operand that holds User's mask at the start of its block, if any does.
const MachineOperand *maskAtStart(const MachineInstr &User) {
  const MachineOperand *Mask = &User.getOperand(firstArgumentOf(User));
  const MachineBasicBlock &MBB = *User.getParent();
  const TargetRegisterInfo *TRI =
      MBB.getParent()->getSubtarget().getRegisterInfo();
  for (const MachineInstr &MI :
       make_range(std::next(User.getReverseIterator()), MBB.instr_rend())) {
    if (!Mask->isReg() || MI.isPHI() ||
        !MI.modifiesRegister(Mask->getReg(), TRI))
      continue;
    if (!MI.isFullCopy() || !MI.getOperand(1).getReg().isVirtual())
      return nullptr;
    Mask = &MI.getOperand(1);
  }
  return Mask;
}

} // namespace

void restoreLanesEarly(StepBuilder &B, const MachineBasicBlock &MBB) {
  B.ExecBeforeElse.reset();
  for (const MachineInstr &MI : MBB) {
    Control Steers = steeringOf(MI);
    if (Steers != Control::Else && Steers != Control::EndCf)
      continue;
    const MachineOperand *Mask = maskAtStart(MI);
    if (!Mask)
      continue;
    if (Steers == Control::Else) {
      B.ExecBeforeElse = {B.newSlot(false), B.newSlot(false)};
      B.copy(*B.ExecBeforeElse, B.exec());
    }
    B.setExec(B.onPairs(Or, {B.exec(), B.readMask(*Mask)}));
  }
}

bool decodeStructured(StepBuilder &B, const MachineInstr &MI) {
  if (MI.getOpcode() == TargetOpcode::G_BRCOND) {
    conditionalBranch(B, MI);
    return true;
  }
  Control Steers = steeringOf(MI);
  if (!isStructured(Steers))
    return false;
  bool Branches = Steers != Control::IfBreak && Steers != Control::EndCf;
  if (Branches && isGeneric(MI))
    return true;
  changeLanes(B, MI);
  if (Branches)
    branch(B, MI, B.exec(), /*IfZero=*/Steers != Control::Loop);
  return true;
}

} // namespace mirfix
