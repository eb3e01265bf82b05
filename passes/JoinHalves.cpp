// Turns a 64-bit register that is put together from two constants into one
// move, so that the moves of the halves can go.

#include "passes/PassTable.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  if (!MI.isRegSequence() || MI.getNumOperands() != 5)
    return;
  const MachineOperand &Result = MI.getOperand(0);
  WordRange Words = R.defs().wordsOf(Result);
  if (Words.Count != 2 || !R.defs().isAssignedOnce(Result.getReg()))
    return;
  std::optional<uint64_t> Bits =
      R.values().constant(Words, {P + 1, R.lanes().activeAt(P)});
  if (!Bits)
    return;
  if (std::optional<Draft> Move = draftMove(R, P, Result, *Bits))
    R.replace(P, *Move, "join two constant halves into one move");
}

extern const RewritePass JoinHalves = {
    {"join-halves", "Make a 64-bit constant with one move",
     R"(A `REG_SEQUENCE` of two 32-bit constants becomes `S_MOV_B64`,
`S_MOV_B64_IMM_PSEUDO` or `V_MOV_B64_PSEUDO` of the whole value.
)",
     R"(%0:sreg_32 = S_MOV_B32 42
%1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
S_ENDPGM 0, implicit %1
)",
     R"(%1:sreg_64 = S_MOV_B64_IMM_PSEUDO 180388626474
S_ENDPGM 0, implicit %1
)"},
    visit};

} // namespace mirfix
