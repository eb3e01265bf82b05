// Turns a copy of what a vector move made into that move, so that the two no
// longer depend on each other.
//
// The move must have written every lane that the copy takes, or left it
// undefined, and a register source must not have changed in between.

#include "passes/PassTable.h"
#include "passes/isa/Opcodes.h"
#include "passes/rewrite/Moves.h"

namespace mirfix {

/// The plain vector move that wrote all these words.
static const MachineInstr *findMove(Rewriter &R, WordRange Words, Point P) {
  const MachineInstr *Move = nullptr;
  for (unsigned Word : Words.words()) {
    const MachineInstr *Writer = R.defs().writerOf(R.defs().reaching(Word, P));
    if (!Writer || (Move && Move != Writer))
      return nullptr;
    Move = Writer;
  }
  return Move && traitsOf(*Move).Move && hasFormat(Move->getDesc(), VALU) &&
                 hasOnlyDeclaredOperands(*Move)
             ? Move
             : nullptr;
}

/// What the move would have to read in place of the copy at Read.
static std::optional<MachineOperand>
findSource(Rewriter &R, const MachineInstr &Move, WordRange Words, Site Read) {
  const MachineOperand &Source = Move.getOperand(1);
  if (Source.isReg()) {
    WordRange From = R.values().copiedFrom(Words, Read);
    return From.Count ? R.defs().operandFor(From) : std::nullopt;
  }
  DefId Write = R.defs().reaching(Words.First, Read.At);
  if (!R.lanes().mayForward(Write, NoDef, Read.Lanes))
    return std::nullopt;
  if (Words == R.defs().wordsOf(Move.getOperand(0)))
    return Source;
  if (std::optional<uint64_t> Half = R.values().constant(Words, Read))
    return immediate32(*Half);
  return std::nullopt;
}

static void visit(Rewriter &R, Point P) {
  const MachineInstr &Copy = R.at(P);
  if (!Copy.isCopy() || !hasOnlyDeclaredOperands(Copy))
    return;
  const MachineOperand &Result = Copy.getOperand(0);
  WordRange Words = R.defs().wordsOf(Copy.getOperand(1));
  if (Words.Half || Copy.getOperand(1).isUndef() ||
      R.defs().wordsOf(Result).Count != Words.Count)
    return;
  const MachineInstr *Move = findMove(R, Words, P);
  if (!Move || R.bankOf(Result) == Bank::Unknown)
    return;
  std::optional<MachineOperand> Source =
      findSource(R, *Move, Words, R.lanes().siteAt(P));
  // A real move of a register to itself would stay for good.
  if (!Source || isSameRegister(*Source, Result))
    return;

  unsigned Narrow = *moveOpcodeFor(Bank::Vgpr, {.Count = 1});
  bool Whole = Words == R.defs().wordsOf(Move->getOperand(0));
  Draft Repeated(Whole ? Move->getOpcode() : Narrow, {Result, *Source}, {},
                 R.Wave32);
  R.replace(P, Repeated, "repeat " + opcodeName(*Move) + " instead of copying");
}

extern const RewritePass RematVmov = {
    {"remat-vmov", "Repeat a vector move instead of copying its result",
     R"(A copy of a value made by `V_MOV_B32`, `V_MOV_B64_PSEUDO` or
`V_ACCVGPR_READ`/`WRITE` becomes that move, also into a subregister. It stays a
copy if the move has extra implicit operands, its source has changed, or the
register holds something else in some of the copy's lanes.
)",
     R"(%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
undef %1.sub0:vreg_64 = COPY %0
%1.sub1:vreg_64 = COPY %0
S_ENDPGM 0, implicit %1
)",
     R"(undef %1.sub0:vreg_64 = V_MOV_B32_e32 0, implicit $exec
%1.sub1:vreg_64 = V_MOV_B32_e32 0, implicit $exec
S_ENDPGM 0, implicit %1
)"},
    visit};

} // namespace mirfix
