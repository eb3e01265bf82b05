#include "passes/analysis/KnownBits.h"

#include "passes/isa/Computation.h"
#include "passes/isa/Instructions.h"

namespace mirfix {

/// Results are remembered, and passes ask in program order.
constexpr unsigned MaxBitsDepth = 32;

static KnownValue lowBits(KnownValue A, unsigned Width) {
  return {A.Value & lowBitMask(Width), A.Unknown & lowBitMask(Width)};
}

static PartlyKnown<uint32_t> wordOf(KnownValue A, unsigned Index) {
  return {uint32_t(A.Value >> 32 * Index), uint32_t(A.Unknown >> 32 * Index)};
}

template <typename U>
static KnownValue joined(PartlyKnown<U> Low, PartlyKnown<U> High) {
  return {Make_64(High.Value, Low.Value), Make_64(High.Unknown, Low.Unknown)};
}

KnownValue BitTracker::result(const Semantics &S,
                              ArrayRef<KnownValue> Sources) {
  if (S.Result == ValueType::None)
    return {};
  PerInput<PartlyKnown<uint32_t>> Words;
  for (unsigned I = 0; I < S.NumSources; ++I)
    for (bool High : {false, true})
      Words[input::sourceWord(I, High)] = wordOf(Sources[I], High);
  Words[input::Flag] = {0, 1};
  auto [Low, High, Flag] = evaluate(Computation::get(S).formula(), Words);
  return joined(Low, High);
}

KnownValue BitTracker::source(const Semantics &S, unsigned Index, Site Read,
                              unsigned Depth) {
  const MachineOperand &MO =
      Order.at(Read.At)->getOperand(S.Sources[Index].Operand);
  unsigned Width = bitWidth(S.Sources[Index].Type) > 32 ? 64 : 32;
  if (MO.isImm())
    if (std::optional<uint64_t> Imm = Held.source(S, Index, Read))
      return lowBits(KnownValue::exactly(*Imm), Width);
  WordRange Words = Defs.wordsOf(MO);
  if (Words.Count * 32U != Width || Words.Half || MO.isUndef())
    return lowBits({}, Width);
  KnownValue Low = ofWord(Words.First, Read, Depth);
  return Width == 32 ? Low : joined(Low, ofWord(Words.First + 1, Read, Depth));
}

KnownValue BitTracker::ofWord(unsigned Word, Site Read, unsigned Depth) {
  Value V = Held.heldAt(Word, Read);
  if (V.isConstant())
    return KnownValue::exactly(V.bits());
  const Def &Write = Defs[V.def()];
  const MachineInstr *MI = Defs.writerOf(V.def());
  if (!MI || !MI->getNumExplicitDefs())
    return lowBits({}, 32);
  KnownValue Whole = ofInstruction(Write.at(), Depth);
  WordRange Result = Defs.wordsOf(MI->getOperand(0));
  unsigned Index = Write.Word - Result.First;
  // A mask still defines some bits of a lane that is otherwise undefined.
  if (!Result.contains(Write.Word) || Index > 1 ||
      !Exec.wrote(V.def(), Read.Lanes))
    return lowBits({}, 32);
  auto [Bits, Unknown] = wordOf(Whole, Index);
  return {Bits, Unknown};
}

KnownValue BitTracker::ofInstruction(Point P, unsigned Depth) {
  Results.resize(Order.numPoints());
  if (Results[P])
    return *Results[P];
  const MachineInstr &MI = *Order.at(P);
  const Semantics *S = foldableSemantics(MI);
  Results[P] = KnownValue();
  if (!S || Depth == MaxBitsDepth || !hasOnlyDeclaredOperands(MI))
    return {};
  std::array<KnownValue, 3> Sources;
  for (unsigned I : seq<unsigned>(S->NumSources))
    Sources[I] = source(*S, I, Exec.siteAt(P), Depth + 1);
  return *(Results[P] = result(*S, Sources));
}

} // namespace mirfix
