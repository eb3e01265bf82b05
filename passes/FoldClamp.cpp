// Moves a clamp into the float instruction whose result it limits.
//
// Selection writes a clamp as V_MAX x, x with the clamp bit. That also flushes
// a denormal and quiets a NaN, which arithmetic under the same mode has done.

#include "passes/PassTable.h"
#include "passes/rewrite/Change.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

/// The operand that MI clamps, if it does nothing else.
static const MachineOperand *clampedOperand(const MachineInstr &MI,
                                            const Semantics &S) {
  if (S.Op != Operation::Max || !isFloat(S.Result) || S.IsPacked ||
      hasFormat(MI.getDesc(), DPP) || S.Clamp == NoOperand ||
      !MI.getOperand(S.Clamp).getImm())
    return nullptr;
  for (const MachineOperand &MO : MI.explicit_operands())
    if (MO.isImm() && MO.getImm() && MO.getOperandNo() != unsigned(S.Clamp))
      return nullptr;
  const MachineOperand &Source = MI.getOperand(S.Sources[0].Operand);
  return isSameRegister(Source, MI.getOperand(S.Sources[1].Operand)) &&
                 !Source.getSubReg() && !Source.isUndef()
             ? &Source
             : nullptr;
}

static bool canClamp(const MachineInstr &MI, ValueType Type) {
  const Semantics *S = semanticsOf(MI.getOpcode());
  return S && S->Result == Type && S->Clamp != NoOperand && !S->IsPacked &&
         !hasFormat(MI.getDesc(), SDWA | DPP) && hasOnlyDeclaredOperands(MI) &&
         is_contained({Operation::Add, Operation::Sub, Operation::Mul,
                       Operation::Fma, Operation::Mad, Operation::Ldexp},
                      S->Op);
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  const Semantics *S =
      hasFormat(MI.getDesc(), VOP3) ? semanticsOf(MI.getOpcode()) : nullptr;
  const MachineOperand *Source = S ? clampedOperand(MI, *S) : nullptr;
  // What a 16-bit instruction leaves in the high half varies.
  if (!Source || bitWidth(S->Result) < 32 || !R.isRemovable(P) ||
      !hasOnlyDeclaredOperands(MI) ||
      !R.defs().isAssignedOnce(Source->getReg()) ||
      !R.MRI.hasOneNonDBGUser(Source->getReg()))
    return;

  DefId Write = R.defs().reaching(R.defs().wordsOf(*Source).First, P);
  if (R.defs()[Write].Kind != Def::Result ||
      !R.lanes().wrote(Write, R.lanes().activeAt(P)))
    return;
  Point At = R.defs()[Write].at();
  // A clamp also hides the exceptions that a strictfp function may look at.
  if (!canClamp(R.at(At), S->Result) || !R.isRemovable(At) ||
      R.defs()[R.defs().reaching(word::Mode, P)].Kind != Def::Entry)
    return;

  Draft Clamped(R.at(At));
  Clamped.Operands[semanticsOf(Clamped.Opcode)->Clamp].setImm(1);
  std::optional<Draft> Copy = draftCopy(R, P, MI.getOperand(0), *Source);
  Change C(R, P);
  if (Copy && C.replace(At, Clamped) && C.replace(P, *Copy))
    C.commit("move this clamp into " + opcodeName(R.at(At)));
}

extern const RewritePass FoldClamp = {
    {"fold-clamp", "Move a clamp into the instruction before it",
     R"(`V_MAX x, x` with the clamp bit becomes a copy, and the 32- or 64-bit float
addition, multiplication or multiply-add that made `x` gets that bit. Nothing
else may read `x`, and `$mode` must be as it was on entry.
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:vgpr_32 = V_MUL_F32_e64 0, %0, 0, %0, 0, 0, implicit $mode, implicit $exec
%2:vgpr_32 = V_MAX_F32_e64 0, %1, 0, %1, 1, 0, implicit $mode, implicit $exec
S_ENDPGM 0, implicit %2
)",
     R"(%0:vgpr_32 = COPY $vgpr0
%1:vgpr_32 = V_MUL_F32_e64 0, %0, 0, %0, 1, 0, implicit $mode, implicit $exec
%2:vgpr_32 = COPY %1
S_ENDPGM 0, implicit %2
)"},
    visit};

} // namespace mirfix
