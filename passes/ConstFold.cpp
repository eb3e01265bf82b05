// Replaces an integer operation by a move or a copy when its result is a
// constant or one of its sources.
//
// The replacement writes the same lanes, and has no SCC or carry, so whatever
// the operation left there must be unread.

#include "passes/PassTable.h"
#include "passes/analysis/Identities.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

/// A vector compare gives 0 or the active lanes.
static std::optional<Draft>
draftLaneMask(Rewriter &R, Point P, const MachineOperand &Result, bool Holds) {
  if (!Holds)
    return draftMove(R, P, Result, 0);
  if (R.lanes().areHidden())
    return std::nullopt;
  const SpecialRegisters &Special = specialRegisters();
  return draftCopy(R, P, Result,
                   MachineOperand::CreateReg(
                       R.Wave32 ? Special.ExecLo : Special.Exec, false));
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  if (!traitsOf(MI).RealAlu || traitsOf(MI).Move)
    return;
  const Semantics *S = foldableSemantics(MI);
  if (!S || S->WritesExec || S->Op == Operation::Mov ||
      !hasOnlyDeclaredOperands(MI))
    return;
  // No move sets SCC. `fold-branch` and selects use what is known of it.
  bool IsCompare = S->Result == ValueType::None;
  if (IsCompare && !S->IsVector)
    return;

  std::optional<Simplified> Simple = simplify(*S, R.lanes().siteAt(P), R.at(P),
                                              R.lanes(), R.values(), R.bits());
  const MachineOperand &Result = *MI.all_defs().begin();
  if (!Simple || !R.areOtherResultsUnread(P, &Result))
    return;

  std::optional<Draft> New;
  if (Simple->Source)
    New = draftCopy(R, P, Result, *Simple->Source);
  else if (IsCompare)
    New = draftLaneMask(R, P, Result, Simple->Constant);
  else
    New = draftMove(R, P, Result, Simple->Constant);
  if (New)
    R.replace(P, *New,
              "fold " + opcodeName(MI) + " to " +
                  opcodeTable().getName(New->Opcode));
}

extern const RewritePass ConstFold = {
    {"const-fold", "Fold constant operations and identities",
     R"(A scalar or vector integer operation on constants becomes a move: logic,
arithmetic, shifts, bit fields, vector compares, selects and carries. One whose
result is a source becomes a copy: `x|0`, `x&x`, `x+0`, a mask that clears no
bit that can be set, a select with equal arms, a lane mask already within EXEC.
The SCC or carry result must be unread. Floats are not folded.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:sreg_32 = S_MOV_B32 12
%2:sreg_32 = S_AND_B32 %1, 10, implicit-def $scc
%3:vgpr_32 = V_LSHRREV_B32_e32 24, %0, implicit $exec
%4:vgpr_32 = V_AND_B32_e32 255, %3, implicit $exec
S_ENDPGM 0, implicit %2, implicit %4
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%2:sreg_32 = S_MOV_B32 8
%3:vgpr_32 = V_LSHRREV_B32_e32 24, %0, implicit $exec
%4:vgpr_32 = COPY %3
S_ENDPGM 0, implicit %2, implicit %4
)"},
    visit};

} // namespace mirfix
