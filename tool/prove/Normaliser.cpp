// Folding, and the rules for floats. IntegerRules.cpp and WideRules.cpp have
// the others.

#include "tool/prove/Normaliser.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix::proof {

using enum Primitive;

static Expr operation(const Graph &G, Primitive Op, Val A, Val B) {
  return {.Is = Form::Operation,
          .Op = Op,
          .IsWide =
              Op == Join || (G[A].IsWide && Op >= Add && Op < Primitive::Equal),
          .Arguments = {A, B}};
}

Val Normaliser::plain(Primitive Op, Val A, Val B) {
  Val Node = G.add(operation(G, Op, A, B));
  if (Op >= Primitive::Equal && Op <= SLess)
    return G.truth(G.atom(Node));
  return G[Node].Possible ? Node : G.constant(0, G[Node].IsWide);
}

Val Normaliser::with(Primitive Op, Val A, uint64_t Constant) {
  bool IsShift = Op >= Shl && Op <= AShr;
  return apply(Op, A, G.constant(Constant, G[A].IsWide && !IsShift));
}

/// Each argument must be a constant or a choice between two, and there must be
/// at most two results. That covers the logic of truths.
Val Normaliser::fold(const Expr &E) {
  SmallVector<unsigned, 3> Choices;
  std::array<uint64_t, 3> Bits = {};
  for (auto [I, Argument] : enumerate(E.Arguments)) {
    const Expr &A = G[Argument];
    if (A.isChoice() && G.constantIn(A.Arguments[0]) &&
        G.constantIn(A.Arguments[1]))
      Choices.push_back(I);
    else if (Argument && A.Is != Form::Constant)
      return NoValue;
    Bits[I] = A.Number;
  }
  SmallVector<uint64_t, 3> Results;
  Cond IsFirst = Never;
  for (unsigned Case = 0; Case < 1U << Choices.size(); ++Case) {
    Cond Where = Always;
    for (auto [Place, I] : enumerate(Choices)) {
      const Expr &A = G[E.Arguments[I]];
      bool IsClear = Case >> Place & 1;
      Where = G.Conds.both(Where, IsClear ? ~A.Where : A.Where);
      Bits[I] = G[A.Arguments[IsClear]].Number;
    }
    if (Where == Never)
      continue;
    uint64_t Result = evaluateOperation(E, G[E.Arguments[0]].IsWide, Bits);
    if (!is_contained(Results, Result))
      Results.push_back(Result);
    if (Result == Results[0])
      IsFirst = G.Conds.either(IsFirst, Where);
  }
  if (Results.empty() || Results.size() > 2)
    return NoValue;
  Val First = G.constant(Results[0], E.IsWide);
  return G.select(IsFirst, First, G.constant(Results.back(), E.IsWide));
}

Val Normaliser::choose(Cond Test, Val IfSet, Val IfClear) {
  if (Val Simpler = extreme(Test, IfSet, IfClear))
    return Simpler;
  IfSet = G.within(IfSet, Test);
  IfClear = G.within(IfClear, ~Test);
  if (G[IfSet].Possible > 1 || G[IfClear].Possible > 1)
    return G.select(Test, IfSet, IfClear);
  // A choice between truths is a truth.
  Cond Holds = isNonZero(IfSet);
  return G.truth(G.Conds.choose(Test, Holds, isNonZero(IfClear)));
}

Val Normaliser::apply(Primitive Op, Val A, Val B, Val C) {
  if (Op == Select)
    return choose(isNonZero(A), B, C);
  Expr E = operation(G, Op, A, B);
  if (Val Folded = fold(E))
    return Folded;
  // A constant comes last, and else the newer argument.
  if (E.isCommutative() && !G.constantIn(B) && (G.constantIn(A) || A > B))
    std::swap(A, B);
  Val Simpler = G.Work.isSpent() ? NoValue : rewrite(Op, A, B);
  return Simpler ? Simpler : plain(Op, A, B);
}

Cond Normaliser::isNonZero(Val A) {
  Expr E = G[A];
  if (E.Is == Form::Constant)
    return E.Number ? Always : Never;
  if (E.isChoice() && G.constantIn(E.Arguments[0]) &&
      G.constantIn(E.Arguments[1]))
    return G.Conds.choose(E.Where, isNonZero(E.Arguments[0]),
                          isNonZero(E.Arguments[1]));
  return ~isNonZero(with(Primitive::Equal, A, 0));
}

bool Normaliser::isCanonical(Val A, const FloatFunction &F) const {
  using Fn = FloatFunction;
  if (!G[A].is(Float))
    return false;
  Fn Maker = G[A].floatFunction();
  return Maker.To == F.From &&
         is_contained({Fn::Add, Fn::Mul, Fn::Fma, Fn::Ldexp}, Maker.Is) &&
         (Maker.FlushesResult || (!F.FlushesInputs && !F.FlushesResult));
}

/// Whether A < Bound asks that of a result of arithmetic, which never is one. A
/// is the magnitude, less that of the first NaN.
bool Normaliser::testsForSignallingNaN(Val A, uint64_t Bound) const {
  auto Sum = match(Add, A);
  auto Size = Sum ? match(And, Sum->first) : std::nullopt;
  if (!Size || !G[Size->first].is(Float))
    return false;
  ValueType Type = G[Size->first].floatFunction().To;
  return isFloat(Type) && isCanonical(Size->first, {.From = Type}) &&
         Size->second == signBit(Type) - 1 &&
         Sum->second == Lo_32(~infinityBits(Type)) &&
         Bound == lowBitMask(fractionWidth(Type) - 1);
}

Val Normaliser::floatNode(const FloatFunction &F,
                          std::array<Val, 3> Arguments) {
  Expr E{.Is = Form::Operation,
         .Op = Float,
         .IsWide = bitWidth(F.To) > 32,
         .Arguments = Arguments,
         .Number = numberOf(F)};
  if (Val Folded = fold(E))
    return Folded;
  // The greater of x and x only quiets and flushes it.
  if ((F.Is == FloatFunction::Min || F.Is == FloatFunction::Max) &&
      Arguments[0] == Arguments[1] && isCanonical(Arguments[0], F))
    return Arguments[0];
  // Which NaN arithmetic gives does not depend on the arguments.
  if (E.isCommutative() && E.Arguments[0] > E.Arguments[1])
    std::swap(E.Arguments[0], E.Arguments[1]);
  Val Node = G.add(E);
  return F.Is == FloatFunction::Compare ? G.truth(G.atom(Node)) : Node;
}

/// A <= B and B <= A tell the four relations apart.
Val Normaliser::compareFloats(FloatFunction F, Val A, Val B) {
  uint8_t Wanted = std::exchange(F.Relations, Less | Relation::Equal);
  auto If = [&](Relation Holds) { return Wanted & Holds ? Always : Never; };
  Cond AtMost = isNonZero(floatNode(F, {A, B})),
       AtLeast = isNonZero(floatNode(F, {B, A}));
  Cond IfAtMost = G.Conds.choose(AtLeast, If(Relation::Equal), If(Less));
  return G.truth(G.Conds.choose(
      AtMost, IfAtMost, G.Conds.choose(AtLeast, If(Greater), If(Unordered))));
}

Val Normaliser::apply(const FloatFunction &F, std::array<Val, 3> Arguments) {
  for (auto [I, Argument] : enumerate(Arguments)) {
    bool IsExponent = F.Is == FloatFunction::Ldexp && I == 1;
    if (I >= F.numArguments())
      Argument = NoValue;
    else if (bitWidth(F.From) < 32 && !IsExponent)
      Argument = masked(Argument, bitMask(F.From));
  }
  return F.Is == FloatFunction::Compare
             ? compareFloats(F, Arguments[0], Arguments[1])
             : floatNode(F, Arguments);
}

} // namespace mirfix::proof
