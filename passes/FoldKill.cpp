// Deletes a kill or demote that never fires, and makes one that always does
// unconditional.
//
// A kill also clears lanes from the live mask, so the unconditional form is
// `SI_KILL_I1 0, 0` and not a write to EXEC.

#include "passes/PassTable.h"
#include "passes/analysis/Identities.h"
#include "passes/isa/Kills.h"
#include "passes/rewrite/Rewriter.h"

namespace mirfix {

static std::optional<bool> firesOnMask(Rewriter &R, Point P, bool WhereSet) {
  const MachineOperand &Source = R.at(P).getOperand(0);
  std::optional<uint64_t> Mask = R.values().constant(Source, {P, {}});
  uint16_t Words = R.lanes().wordsPerMask();
  if (!Mask || R.defs().wordsOf(Source).Count != Words)
    return std::nullopt;
  if (*Mask == 0)
    return !WhereSet;
  if (*Mask != maskTrailingOnes<uint64_t>(32 * Words))
    return std::nullopt;
  if (!WhereSet)
    return false;
  // This form kills the inactive lanes too.
  if (R.lanes().holdsAllLiveLanes(P))
    return true;
  return std::nullopt;
}

/// The constant that the kill compares. `const-fold` leaves the instruction
/// that computes it, since llc cannot compile a kill on a moved constant.
static std::optional<uint64_t> comparedConstant(Rewriter &R, Point P) {
  const MachineOperand &Source = R.at(P).getOperand(0);
  Site Read = {P, R.lanes().activeAt(P)};
  if (Source.isImm())
    return Source.getImm();
  if (std::optional<uint64_t> Bits = R.values().constant(Source, Read))
    return Bits;
  WordRange Words = R.defs().wordsOf(Source);
  if (Words.Count != 1 || Source.isUndef())
    return std::nullopt;
  DefId D = R.values().heldAt(Words.First, Read).def();
  if (R.defs()[D].Kind != Def::Result || !R.lanes().wrote(D, Read.Lanes))
    return std::nullopt;
  Point At = R.defs()[D].at();
  const MachineInstr *MI = R.order().at(At);
  const Semantics *S = MI ? foldableSemantics(*MI) : nullptr;
  if (!S || S->FlagOut || bitWidth(S->Result) != 32 ||
      !hasOnlyDeclaredOperands(*MI))
    return std::nullopt;
  std::optional<Simplified> Simple =
      simplify(*S, R.lanes().siteAt(At), *MI, R.lanes(), R.values(), R.bits());
  return Simple && !Simple->Source ? std::optional(Simple->Constant)
                                   : std::nullopt;
}

static std::optional<bool> firesOnFloat(Rewriter &R, Point P,
                                        uint8_t Survives) {
  const MachineInstr &MI = R.at(P);
  std::optional<uint64_t> Bits = comparedConstant(R, P);
  if (!Bits || !MI.getOperand(1).isImm())
    return std::nullopt;
  auto Left = bit_cast<float>(uint32_t(*Bits));
  auto Right = bit_cast<float>(uint32_t(MI.getOperand(1).getImm()));
  // A denormal compares as zero or not, depending on the mode.
  if (APFloat(Left).isDenormal() || APFloat(Right).isDenormal())
    return std::nullopt;
  Relation Holds = Left < Right    ? Less
                   : Left > Right  ? Greater
                   : Left == Right ? Equal
                                   : Unordered;
  return !(Survives & Holds);
}

/// Whether the lanes die. Nothing if that is not the same for all of them.
static std::optional<bool> fires(Rewriter &R, Point P) {
  KillCondition When = killConditionOf(R.at(P));
  if (!When.IsLoweredAsWritten)
    return std::nullopt;
  switch (When.Is) {
  case KillCondition::Never:
  case KillCondition::Always:
    return When.Is == KillCondition::Always;
  case KillCondition::WhereClear:
  case KillCondition::WhereSet:
    return firesOnMask(R, P, When.Is == KillCondition::WhereSet);
  case KillCondition::UnlessRelated:
    return firesOnFloat(R, P, When.Survives);
  }
  llvm_unreachable("covered switch");
}

static void makeUnconditional(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  MachineOperand Zero = MachineOperand::CreateImm(0);
  unsigned Opcode = unconditionalKillOpcode(MI);
  if (Opcode != MI.getOpcode() || !MI.getOperand(0).isIdenticalTo(Zero))
    R.replace(P, Draft(Opcode, {Zero, Zero}, operandsOf(MI), R.Wave32),
              "make this unconditional: it always fires");
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  if (!isKill(MI) || !hasOnlyDeclaredOperands(MI))
    return;
  std::optional<bool> Fires = fires(R, P);
  if (!Fires)
    return;
  // SCC and VCC hold garbage after a kill, but a reader needs them defined.
  for (const MachineOperand &MO : MI.all_defs())
    if (MO.getReg() != specialRegisters().Exec &&
        !(*Fires && MO.getReg() == specialRegisters().Scc) &&
        !R.isUnread(P, MO))
      return;
  if (*Fires)
    makeUnconditional(R, P);
  else
    R.erase(P, "delete this: it never fires");
}

extern const RewritePass FoldKill = {
    {"fold-kill", "Resolve kills and demotes on constants",
     R"(A kill or demote on a constant is deleted if it never fires, and becomes
`SI_KILL_I1_* 0, 0` or `SI_DEMOTE_I1 0, 0` if it always does. Left alone are
masks other than 0 and all ones, a kill of inactive lanes in divergent code,
denormals, and the conditions that `llc` rejects or lowers backwards.
)",
     R"(%one:vgpr_32 = V_MOV_B32_e32 1065353216, implicit $exec
SI_KILL_F32_COND_IMM_PSEUDO %one, 0, 3, implicit-def $vcc, implicit $exec
%none:sreg_64_xexec = S_MOV_B64 0
SI_KILL_I1_PSEUDO %none, 0, implicit-def $exec, implicit-def $scc, implicit $exec
S_ENDPGM 0
)",
     R"(SI_KILL_I1_PSEUDO 0, 0, implicit-def $exec, implicit-def $scc, implicit $exec
S_ENDPGM 0
)"},
    visit};

} // namespace mirfix
