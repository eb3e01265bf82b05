// Makes an instruction read a value where it was first put, so that the copies
// in between can go, and deletes a move of what its destination holds already.
//
// Values::copiedFrom knows when the source is unchanged and equal in the lanes
// that are read. This file decides which operands may be given which registers.

#include "passes/PassTable.h"
#include "passes/rewrite/Rewriter.h"

namespace mirfix {

/// How many copies one rewrite looks through. Earlier ones have been shortened.
constexpr unsigned MaxChain = 8;

/// Whether any of MI's operands may name another register.
static bool mayRedirectOperandsOf(const Rewriter &R, const MachineInstr &MI) {
  const Traits &T = traitsOf(MI);
  if (T.Pure)
    return hasOnlyDeclaredOperands(MI) && !isRealSelfMove(MI);
  // In late code, waits protect the registers that other instructions read.
  if (R.stage().isLate() || !isTargetSpecificOpcode(MI.getOpcode()))
    return false;
  return !widensLanes(MI) && !hasFormat(MI.getDesc(), SPILL) &&
         (T.ReadsOwnLanes || MI.isReturn() || MI.isCall() ||
          hasFormat(MI.getDesc(), DS | DPP));
}

static bool mayRedirect(Rewriter &R, const MachineOperand &Use) {
  const MachineInstr &MI = *Use.getParent();
  Register Reg = Use.getReg();
  if (Use.isUndef() || R.bankOf(Use) == Bank::Unknown || R.isReserved(Reg))
    return false;
  // Out of SSA form, a tied operand names the register of its result.
  if (Use.isTied() &&
      !R.defs().isAssignedOnce(
          MI.getOperand(MI.findTiedOperandIdx(Use.getOperandNo())).getReg()))
    return false;
  // An implicit physical register is fixed by the opcode or a convention.
  if (Use.isImplicit())
    return Reg.isVirtual() && !MI.isCall();
  return Reg.isVirtual() || traitsOf(MI).Pure ||
         (!MI.isCall() && !MI.isReturn() && hasOnlyDeclaredOperands(MI));
}

/// The rules for the operands that have no register class to check.
static bool suitsClasslessOperand(Rewriter &R, const MachineOperand &Use,
                                  const MachineOperand &New, Point At) {
  const MachineInstr &MI = *Use.getParent();
  Bank From = R.bankOf(New), Was = R.bankOf(Use);
  if (Use.isImplicit())
    return From == Was;
  if (!traitsOf(MI).Pure)
    return false;
  Bank To = R.bankOf(MI.getOperand(0));
  if (To == Bank::Unknown || (To == Bank::Scalar && Was != Bank::Scalar))
    return false;
  if (MI.isPHI() || MI.isInsertSubreg())
    return From == Was && !New.getSubReg() &&
           R.defs().isAssignedOnce(New.getReg());
  if (From == Was || From == To)
    return true;
  // In a loop, a copy from an SGPR is a snapshot that must stay where it is.
  return From == Bank::Scalar && To == Bank::Vgpr &&
         !R.defs().repeats(R.defs().reaching(R.defs().wordsOf(New).First, At));
}

static bool suits(Rewriter &R, const MachineOperand &Use,
                  const MachineOperand &New, Point At) {
  const MachineInstr &MI = *Use.getParent();
  // Before allocation, the lives of physical registers are kept short.
  if (New.getReg().isVirtual() != Use.getReg().isVirtual() ||
      R.isReserved(New.getReg()))
    return false;
  // Hardware may write one word of a result before it has read all sources.
  WordRange Words = R.defs().wordsOf(New);
  for (const MachineOperand &Result : MI.all_defs()) {
    WordRange Written = R.defs().wordsOf(Result);
    bool InOneStep = traitsOf(MI).Pure && !Result.isEarlyClobber() &&
                     Written.Count == 1 && !traitsOf(MI).Move;
    if (Written.overlaps(Words) && !InOneStep && !MI.isPHI())
      return false;
  }
  unsigned Index = Use.getOperandNo();
  const MCInstrDesc &Desc = MI.getDesc();
  if (Index >= Desc.getNumOperands() || Desc.operands()[Index].RegClass < 0)
    return suitsClasslessOperand(R, Use, New, At);
  // The verifier lets DPP read an SGPR, which few GPUs can do.
  if (hasFormat(Desc, DPP))
    return R.bankOf(New) == R.bankOf(Use);
  // llc lowers the control-flow pseudos without regard to subregisters.
  return traitsOf(MI).Steers == Control::None ||
         (!New.getSubReg() && R.bankOf(New) == R.bankOf(Use));
}

static bool redirect(Rewriter &R, Point P, const MachineOperand &Use) {
  std::optional<Site> Read = R.lanes().siteOf(Use, P);
  if (!Read)
    return false;
  SmallVector<WordRange, MaxChain + 1> Chain = {R.defs().wordsOf(Use)};
  while (Chain.size() <= MaxChain) {
    WordRange From = R.values().copiedFrom(Chain.back(), *Read);
    if (!From.Count)
      break;
    Chain.push_back(From);
  }
  if (Chain.size() == 1 || !mayRedirect(R, Use))
    return false;

  const MachineInstr &MI = R.at(P);
  for (; Chain.size() > 1; Chain.pop_back()) {
    std::optional<MachineOperand> New = R.defs().operandFor(Chain.back());
    if (!New || !suits(R, Use, *New, Read->At))
      continue;
    New->setImplicit(Use.isImplicit());
    Draft D(MI);
    // V_DIV_SCALE needs a repeated source to stay repeated.
    if (hasFormat(MI.getDesc(), VALU) && !Use.isImplicit())
      D.substitute(Use.getOperandNo(), *New);
    else
      D.Operands[Use.getOperandNo()] = *New;
    if (!R.replace(P, D, "read the source of a copy", Freedom::Reencode))
      continue;
    for (WordRange Bypassed : drop_end(Chain))
      R.noteBypassed(Bypassed, Read->At);
    return true;
  }
  return false;
}

/// The analyses know no value for a register of 16 bits, so this looks through
/// one copy by itself, between registers that are assigned once.
static bool redirectHalf(Rewriter &R, Point P, const MachineOperand &Use) {
  const MachineInstr &MI = R.at(P);
  WordRange Words = R.defs().wordsOf(Use);
  if (!Words.Half || !traitsOf(MI).RealAlu || Use.isImplicit() ||
      Use.isTied() || Use.getSubReg() ||
      !R.defs().isAssignedOnce(Use.getReg()) || !mayRedirect(R, Use))
    return false;
  DefId Write = R.defs().reaching(Words.First, P);
  const MachineInstr *Copy =
      Write ? R.order().at(R.defs()[Write].at()) : nullptr;
  if (!Copy || !Copy->isCopy() || !hasOnlyDeclaredOperands(*Copy))
    return false;
  const MachineOperand &Source = Copy->getOperand(1);
  WordRange From = R.defs().wordsOf(Source);
  if (!From.Half || Source.isUndef() || R.bankOf(Source) != Bank::Vgpr ||
      !R.defs().isAssignedOnce(Source.getReg()))
    return false;
  // A copy must have the source's latest value in the lanes that are read.
  DefId Origin = R.defs().reaching(From.First, R.defs()[Write].at());
  LaneSet Wanted = R.lanes().siteAt(P).Lanes;
  bool IsJustBefore = Copy->getParent() == MI.getParent() &&
                      !R.lanes().areHidden() &&
                      R.lanes().activeAt(R.defs()[Write].at()) == Wanted;
  if (!Origin || !(IsJustBefore || R.lanes().mayForward(Write, Origin, Wanted)))
    return false;

  MachineOperand New = detached(Source);
  New.setIsKill(false);
  Draft D(MI);
  D.substitute(Use.getOperandNo(), New);
  if (!R.replace(P, D, "read the source of a copy"))
    return false;
  R.noteBypassed(Words, P);
  return true;
}

static bool eraseIfRepeated(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  const MachineOperand &Result = MI.getOperand(0), &Source = MI.getOperand(1);
  // Before allocation, the lives of physical registers are kept short. Reserved
  // SGPRs, which calls copy out and back in, are live anyway.
  bool FromVirtual = Result.getReg().isPhysical() && Source.isReg() &&
                     Source.getReg().isVirtual();
  WordRange Words = R.defs().wordsOf(Result);
  bool MayGo = FromVirtual
                   ? R.isReserved(Result.getReg()) && Words.First < word::VccLo
                   : !Result.isUndef();
  return MayGo && R.values().rewritesSameValue(Words, P) &&
         (FromVirtual || R.isRemovable(P)) &&
         R.eraseRepeatedWrite(P, Result.getReg(), Result.getSubReg(),
                              "delete this write of what the register holds");
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  if (!mayRedirectOperandsOf(R, MI) ||
      (traitsOf(MI).Move && eraseIfRepeated(R, P)))
    return;
  for (const MachineOperand &Use : MI.all_uses())
    if ((!Use.isImplicit() || Use.getReg().isVirtual()) &&
        (redirect(R, P, Use) || redirectHalf(R, P, Use)))
      return;
}

extern const RewritePass CopyProp = {
    {"copy-prop", "Read values from where they were copied",
     R"(Sees through copies, moves, subregister copies, `REG_SEQUENCE`, `INSERT_SUBREG`
and PHIs whose inputs are all the same, and deletes those that lose their last
reader. The source must be unchanged, fit the operand's class, and be equal in
every lane that is read. A move of what its destination already holds is
deleted.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:sreg_32 = COPY $sgpr0
%2:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %1, %subreg.sub1
%3:vgpr_32 = COPY %2.sub1
%4:vgpr_32 = V_MUL_LO_U32_e64 %2.sub0, %3, implicit $exec
S_ENDPGM 0, implicit %4
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:sreg_32 = COPY $sgpr0
%4:vgpr_32 = V_MUL_LO_U32_e64 %0, %1, implicit $exec
S_ENDPGM 0, implicit %4
)"},
    visit};

} // namespace mirfix
