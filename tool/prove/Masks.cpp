#include "tool/prove/Masks.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix::proof {

using enum Primitive;

static Cond combine(Conditions &Conds, Primitive Op, Cond A, Cond B) {
  return Op == And  ? Conds.both(A, B)
         : Op == Or ? Conds.either(A, B)
                    : Conds.differ(A, B);
}

Masks::Masks(Graph &G, Normaliser &Rules) : G(G), Rules(Rules) {
  for (unsigned Bit = 0; 1U << Bit < G.WaveSize; ++Bit)
    LaneBits.push_back(G.atom(G.symbol(Source::LaneBit, Bit, false, 1)));
  if (G.WaveSize > 32)
    IsUpper = LaneBits.back();
  ActiveOnEntry = G.atom(G.symbol(Source::Exec, 0, false, 1));
}

Val Masks::ballot(Cond Lanes, unsigned Half) {
  if (Lanes == Never || inHalf(Half) == Never)
    return G.Zero;
  if (Lanes == Always)
    return G.constant(UINT32_MAX);
  return G.add({.Is = Form::Ballot,
                .Where = Lanes,
                .Number = Half,
                .Possible = UINT32_MAX});
}

Cond Masks::findBit(Val Word, unsigned Half) {
  const Expr E = G[Word];
  Descent Level(Depth);
  bool IsLogic = E.is(And) || E.is(Or) || E.is(Xor);
  if ((!E.isChoice() && !IsLogic) || Level.isTooDeep())
    return G.atom(G.add({.Is = Form::OwnBit,
                         .IsUniform = false,
                         .Arguments = {Word},
                         .Possible = 1}));
  Cond A = bitOf(E.Arguments[0], Half), B = bitOf(E.Arguments[1], Half);
  return IsLogic ? combine(G.Conds, E.Op, A, B) : G.Conds.choose(E.Where, A, B);
}

Cond Masks::bitOf(Val Word, unsigned Half) {
  const Expr &E = G[Word];
  if (E.Is == Form::Ballot && E.Number == Half)
    return E.Where;
  if (E.Is == Form::Constant && (!E.Number || E.Number == UINT32_MAX))
    return E.Number ? Always : Never;
  uint64_t Key = 2 * uint64_t(Word) + Half;
  if (auto Found = Bits.find(Key); Found != Bits.end())
    return Found->second;
  Cond Bit = findBit(Word, Half);
  return Bits[Key] = Bit;
}

Cond Masks::ownBit(Val Low, Val High) {
  Cond Lower = bitOf(Low, 0);
  return IsUpper == Never ? Lower
                          : G.Conds.choose(IsUpper, bitOf(High, 1), Lower);
}

std::optional<unsigned> Masks::halfOf(Val Word, unsigned Level) const {
  const Expr &E = G[Word];
  if (E.Is == Form::Ballot)
    return E.Number;
  if (!E.isChoice() || Level == 4)
    return std::nullopt;
  std::optional<unsigned> First = halfOf(E.Arguments[0], Level + 1);
  return First ? First : halfOf(E.Arguments[1], Level + 1);
}

/// What is the same in all lanes is taken out, so that one question about lanes
/// is one atom on whatever path it is asked.
Cond Masks::inAnyLane(Cond Lanes) {
  Conditions &Conds = G.Conds;
  Cond Common = Conds.uniformPart(Lanes), Own = Conds.simplify(Lanes, Common);
  if (Conds.implies(ActiveOnEntry, Own))
    return Common;
  Cond Others =
      G.atom(G.add({.Is = Form::AnyLane, .Where = Own, .Possible = 1}));
  return Conds.both(Common, Conds.either(Own, Others));
}

Cond Masks::isLane(unsigned Number) {
  Cond Is = Always;
  for (auto [I, Bit] : enumerate(LaneBits))
    Is = G.Conds.both(Is, Number >> I & 1 ? Bit : ~Bit);
  return Is;
}

Cond Masks::isNamedBy(Val Number) {
  if (std::optional<uint64_t> Constant = G.constantIn(Number))
    return isLane(*Constant);
  Val Own = G.symbol(Source::LaneNumber, 0, false, G.WaveSize - 1);
  return Rules.areEqual(Own, Rules.masked(Number, G.WaveSize - 1));
}

Cond Masks::areZero(Val Low, Val High, Cond Path) {
  if (halfOf(Low) == 1U || halfOf(High) == 0U)
    std::swap(Low, High);
  bool IsMask = halfOf(Low) == 0U || halfOf(High) == 1U;
  if (!IsMask || (IsUpper == Never && High != G.Zero))
    return ~Rules.isNonZero(Rules.apply(Or, Low, High));
  return ~inAnyLane(G.Conds.both(Path, ownBit(Low, High)));
}

Val Masks::applyToScalars(Primitive Op, Val A, Val B, Val C, Cond Path) {
  if (Op == And || Op == Or || Op == Xor) {
    std::optional<unsigned> Left = halfOf(A), Right = halfOf(B);
    // Bits that are picked out by number are better left as a number.
    auto IsNumber = [&](Val V) {
      std::optional<uint64_t> Bits = G.constantIn(V);
      return Bits && *Bits && *Bits != UINT32_MAX;
    };
    if ((Left || Right) && (!Left || !Right || Left == Right) && !IsNumber(A) &&
        !IsNumber(B)) {
      unsigned Half = Left ? *Left : *Right;
      Cond First = bitOf(A, Half);
      return ballot(combine(G.Conds, Op, First, bitOf(B, Half)), Half);
    }
  }
  if (Op == Primitive::Equal && G.constantIn(A) == 0U)
    std::swap(A, B);
  if (Op != Primitive::Equal || G.constantIn(B) != 0U)
    return Rules.apply(Op, A, B, C);
  const Expr E = G[A];
  if (E.is(Join) || E.is(Or))
    return G.truth(areZero(E.Arguments[0], E.Arguments[1], Path));
  return E.IsWide ? Rules.apply(Op, A, B) : G.truth(areZero(A, G.Zero, Path));
}

} // namespace mirfix::proof
