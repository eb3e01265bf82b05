// Builds a tuple of SGPR values directly in VGPRs, when its only reader would
// copy it there.
//
// The new REG_SEQUENCE stands where the copy did, so it writes the same lanes.

#include "passes/PassTable.h"
#include "passes/rewrite/Rewriter.h"

namespace mirfix {

static void visit(Rewriter &R, Point P) {
  const MachineInstr &Copy = R.at(P);
  // An `implicit $exec` marks a snapshot, and a REG_SEQUENCE can't carry one.
  if (!Copy.isFullCopy() || Copy.getNumOperands() != 2)
    return;
  const MachineOperand &Result = Copy.getOperand(0),
                       &Tuple = Copy.getOperand(1);
  WordRange Words = R.defs().wordsOf(Tuple);
  if (Words.Count < 2 || R.bankOf(Result) != Bank::Vgpr ||
      R.bankOf(Tuple) != Bank::Scalar || Tuple.isUndef() ||
      !R.defs().isAssignedOnce(Result.getReg()) ||
      !R.defs().isAssignedOnce(Tuple.getReg()) ||
      !R.MRI.hasOneNonDBGUse(Tuple.getReg()) ||
      !R.defs().reaching(Words.First, P))
    return;
  const MachineInstr &Sequence = *R.MRI.getOneDef(Tuple.getReg())->getParent();
  if (!Sequence.isRegSequence())
    return;

  Draft Direct(Sequence);
  Direct.Operands[0] = detached(Result);
  for (MachineOperand &Part : drop_begin(Direct.Operands)) {
    if (!Part.isReg())
      continue;
    if (R.bankOf(Part) != Bank::Scalar || Part.isImplicit() ||
        !R.defs().isAssignedOnce(Part.getReg()))
      return;
    Part.setIsKill(false);
  }
  if (R.replace(P, Direct, "build this tuple in VGPRs instead of copying it"))
    R.noteBypassed(Words, P);
}

extern const RewritePass SinkSequence = {
    {"sink-sequence", "Build a tuple in the bank that it is copied to",
     R"(A copy to VGPRs that is the only reader of a `REG_SEQUENCE` of SGPRs becomes
that `REG_SEQUENCE`.
)",
     R"(%0:sreg_32 = COPY $sgpr0
%1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
%2:vreg_64 = COPY %1
S_ENDPGM 0, implicit %2
)",
     R"(%0:sreg_32 = COPY $sgpr0
%2:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
S_ENDPGM 0, implicit %2
)"},
    visit};

} // namespace mirfix
