#include "passes/analysis/KnownBits.h"

#include "passes/isa/Instructions.h"

namespace mirfix {

/// Results are remembered, and passes ask in program order.
constexpr unsigned MaxDepth = 32;

static Bits operator~(Bits A) { return {A.One, A.Zero}; }
static Bits operator&(Bits A, Bits B) {
  return {A.Zero | B.Zero, A.One & B.One};
}
static Bits operator|(Bits A, Bits B) { return ~(~A & ~B); }
static Bits operator^(Bits A, Bits B) { return (A & ~B) | (~A & B); }
static Bits operator<<(Bits A, unsigned N) {
  return {~(A.possible() << N), A.One << N};
}
static Bits operator>>(Bits A, unsigned N) {
  return {~(A.possible() >> N), A.One >> N};
}
static Bits lowBits(Bits A, unsigned Width) {
  return A & Bits::exactly(maskTrailingOnes<uint64_t>(Width));
}

static Bits bitField(const Semantics &S, Bits A, uint64_t Offset,
                     uint64_t Width) {
  unsigned Size = bitWidth(S.Result);
  if (isSigned(S.Sources[0].Type) || Width > Size)
    return {};
  return lowBits(A >> (Offset % Size), Width);
}

static Bits operate(const Semantics &S, Bits A, Bits B, Bits C) {
  unsigned Size = bitWidth(S.Result);
  unsigned Shift = B.One % Size;
  switch (S.Op) {
  case Operation::Not:
    return ~A;
  case Operation::And:
    return A & B;
  case Operation::Or:
    return A | B;
  case Operation::Xor:
    return A ^ B;
  case Operation::AndN2:
    return A & ~B;
  case Operation::OrN2:
    return A | ~B;
  case Operation::Or3:
    return A | B | C;
  case Operation::AndOr:
    return (A & B) | C;
  case Operation::Bfi:
    return (A & B) | (~A & C);
  case Operation::Select:
    return {A.Zero & B.Zero, A.One & B.One};
  case Operation::Shl:
    return B.isConstant() ? A << Shift : Bits();
  case Operation::ShlOr:
    return (B.isConstant() ? A << Shift : Bits()) | C;
  case Operation::LShr:
    return B.isConstant() ? A >> Shift : Bits();
  case Operation::Bfe:
    return B.isConstant() && C.isConstant()
               ? bitField(S, A, B.One, C.One % Size)
               : Bits();
  case Operation::BfePacked:
    return B.isConstant() ? bitField(S, A, B.One, B.One >> 16 & 0x7f) : Bits();
  default:
    return {};
  }
}

Bits BitTracker::result(const Semantics &S, ArrayRef<Bits> Sources) {
  if (S.Result == ValueType::None)
    return {};
  return lowBits(operate(S, Sources[0], Sources[1], Sources[2]),
                 bitWidth(S.Result));
}

Bits BitTracker::source(const Semantics &S, unsigned Index, Site Read,
                        unsigned Depth) {
  const MachineOperand &MO =
      Order.at(Read.At)->getOperand(S.Sources[Index].Operand);
  unsigned Width = bitWidth(S.Sources[Index].Type) > 32 ? 64 : 32;
  if (MO.isImm())
    if (std::optional<uint64_t> Imm = Held.source(S, Index, Read))
      return lowBits(Bits::exactly(*Imm), Width);
  WordRange Words = Defs.wordsOf(MO);
  if (Words.Count * 32U != Width || Words.Half || MO.isUndef())
    return lowBits({}, Width);
  Bits Low = ofWord(Words.First, Read, Depth);
  return Width == 32 ? Low : Low | ofWord(Words.First + 1, Read, Depth) << 32;
}

Bits BitTracker::ofWord(unsigned Word, Site Read, unsigned Depth) {
  Value V = Held.heldAt(Word, Read);
  if (V.isConstant())
    return Bits::exactly(V.bits());
  const Def &Write = Defs[V.def()];
  const MachineInstr *MI =
      Write.Kind == Def::Result ? Order.at(Write.at()) : nullptr;
  if (!MI || !MI->getNumExplicitDefs())
    return lowBits({}, 32);
  Bits Whole = ofInstruction(Write.at(), Depth);
  WordRange Result = Defs.wordsOf(MI->getOperand(0));
  unsigned Index = Write.Word - Result.First;
  // A mask still defines some bits of a lane that is otherwise undefined.
  if (!Result.contains(Write.Word) || Index > 1 ||
      !Exec.wrote(V.def(), Read.Lanes))
    return lowBits({}, 32);
  return lowBits(Whole >> 32 * Index, 32);
}

Bits BitTracker::ofInstruction(Point P, unsigned Depth) {
  Results.resize(Order.numPoints());
  if (Results[P])
    return *Results[P];
  const MachineInstr &MI = *Order.at(P);
  const Semantics *S = foldableSemantics(MI);
  Results[P] = Bits();
  if (!S || Depth == MaxDepth || !hasOnlyDeclaredOperands(MI))
    return {};
  std::array<Bits, 3> Sources;
  for (unsigned I : seq<unsigned>(S->NumSources))
    Sources[I] = source(*S, I, Exec.siteAt(P), Depth + 1);
  return *(Results[P] = result(*S, Sources));
}

} // namespace mirfix
