#include "tool/prove/Graph.h"

#include "passes/isa/FloatFunctions.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix::proof {

using enum Primitive;

uint64_t numberOf(const FloatFunction &F) {
  return uint64_t(F.From) | uint64_t(F.To) << 16 | uint64_t(F.Is) << 32 |
         uint64_t(F.Relations) << 40 | uint64_t(F.Rounds) << 48 |
         uint64_t(F.FlushesInputs) << 56 | uint64_t(F.FlushesResult) << 57;
}

FloatFunction Expr::floatFunction() const {
  assert(is(Float));
  return {.From = ValueType(Number & 0xffff),
          .To = ValueType(Number >> 16 & 0xffff),
          .Is = FloatFunction::Kind(Number >> 32 & 0xff),
          .Rounds = Rounding(Number >> 48 & 7),
          .FlushesInputs = bool(Number >> 56 & 1),
          .FlushesResult = bool(Number >> 57 & 1),
          .Relations = uint8_t(Number >> 40)};
}

/// In its first two arguments.
bool Expr::isCommutative() const {
  using Fn = FloatFunction;
  if (is(Float))
    return is_contained(
        {Fn::Add, Fn::Mul, Fn::Fma, Fn::ScaledFma, Fn::Min, Fn::Max},
        floatFunction().Is);
  return Is == Form::Operation &&
         is_contained({And, Or, Xor, Add, Mul, Primitive::Equal}, Op);
}

uint64_t evaluateOperation(const Expr &E, bool ReadsWide,
                           std::array<uint64_t, 3> Arguments) {
  uint64_t A = Arguments[0], B = Arguments[1];
  switch (E.Op) {
  case Join:
    return Make_64(B, A);
  case Low:
    return Lo_32(A);
  case High:
    return Hi_32(A);
  case Float:
    return computeFloat(E.floatFunction(), Arguments);
  default:
    return visitPrimitive({.Op = E.Op, .ReadsWide = ReadsWide},
                          [&]<Primitive Op, typename U>() -> uint64_t {
                            return valueOf<Op, U>(A, B, 0);
                          });
  }
}

Graph::Graph(Budget &Work, unsigned WaveSize)
    : Work(Work), Conds(Work), WaveSize(WaveSize),
      Nodes{{}, {.Possible = UINT32_MAX}}, Table(1024), Atoms{NoValue} {
  Nodes.reserve(Table.size() / 2);
  Zero = constant(0);
  One = constant(1);
}

Val &Graph::placeOf(const Expr &E) {
  auto [A, B, C] = E.Arguments;
  uint64_t Hash =
      (E.Number + (uint64_t(E.Is) << 8) + uint64_t(E.Op)) * 0x9e3779b97f4a7c15 +
      Make_64(A, B) * 0xc2b2ae3d27d4eb4f +
      Make_64(C, E.Where.Edge) * 0x165667b19e3779f9;
  for (size_t At = (Hash ^ Hash >> 29) * 0xbf58476d1ce4e5b9 >> 32;; ++At) {
    Val &Number = Table[At & (Table.size() - 1)];
    const Expr &Found = Nodes[Number];
    if (!Number ||
        (Found.Arguments == E.Arguments && Found.Number == E.Number &&
         Found.Is == E.Is && Found.Op == E.Op && Found.IsWide == E.IsWide &&
         Found.Where == E.Where))
      return Number;
  }
}

/// This is not the domain of partly known bits, which the passes rely on.
uint64_t Graph::possibleBits(const Expr &E) const {
  uint64_t A = Nodes[E.Arguments[0]].Possible,
           B = Nodes[E.Arguments[1]].Possible;
  if (E.isChoice())
    return A | B;
  if (E.Is != Form::Operation)
    return E.Possible;
  auto Range = [](unsigned First, unsigned End) {
    return lowBitMask(End) & ~lowBitMask(First);
  };
  std::optional<uint64_t> Amount = constantIn(E.Arguments[1]);
  switch (E.Op) {
  case And:
    return A & B;
  case Or:
  case Xor:
    return A | B;
  case Join:
  case Low:
  case High:
    return evaluateOperation(E, false, {A, B});
  case Add:
    return Range(countr_zero(A | B), bit_width(A | B) + 1);
  case Mul:
    return Range(countr_zero(A) + countr_zero(B), bit_width(A) + bit_width(B));
  case Shl:
  case LShr:
  case AShr:
    if (Amount)
      return evaluateOperation(E, E.IsWide, {A, *Amount});
    return E.Op == LShr ? lowBitMask(bit_width(A)) : UINT64_MAX;
  case Primitive::Equal:
  case ULess:
  case SLess:
    return 1;
  case PopCount:
  case LeadingZeros:
    return 127;
  case Float:
    return bitMask(E.floatFunction().To);
  default:
    return UINT64_MAX;
  }
}

Val Graph::add(Expr E) {
  Work.spend();
  Val &Number = placeOf(E);
  if (Number)
    return Number;
  Number = Nodes.size();
  E.Possible = possibleBits(E) & E.allBits();
  bool IsOfWave =
      is_contained({Form::Ballot, Form::AnyLane, Form::FirstLane}, E.Is);
  for (Val Argument : drop_begin(E.Arguments, E.Is == Form::AtLane))
    E.IsUniform &= Nodes[Argument].IsUniform && Argument != Undefined;
  E.IsUniform = IsOfWave || (E.IsUniform && Conds.isUniform(E.Where));
  Nodes.push_back(E);
  if (2 * Nodes.size() > Table.size()) {
    Table.assign(4 * Table.size(), NoValue);
    for (Val V = Undefined + 1; V < Nodes.size(); ++V)
      placeOf(Nodes[V]) = V;
  }
  return Nodes.size() - 1;
}

Val Graph::constant(uint64_t Bits, bool IsWide) {
  Bits = IsWide ? Bits : Lo_32(Bits);
  return add({.Is = Form::Constant,
              .IsWide = IsWide,
              .Number = Bits,
              .Possible = Bits});
}

Val Graph::symbol(Source From, uint32_t Index, bool IsUniform,
                  uint32_t Possible) {
  return add({.Is = Form::Symbol,
              .IsUniform = IsUniform,
              .Number = Make_64(uint32_t(From), Index),
              .Possible = Possible});
}

Cond Graph::atom(Val V) {
  Expr &E = Nodes[V];
  assert(E.Possible <= 1 || Work.isSpent());
  if (E.Atom == Always) {
    E.Atom = Conds.newVariable(E.IsUniform);
    Atoms.push_back(V);
  }
  return E.Atom;
}

Val Graph::select(Cond C, Val IfSet, Val IfClear, Form As) {
  if (C.isNegated())
    return select(~C, IfClear, IfSet, As);
  if (C == Always || IfSet == IfClear)
    return IfSet;
  return add({.Is = As,
              .IsWide = Nodes[IfSet].IsWide,
              .Arguments = {IfSet, IfClear},
              .Where = C});
}

void Graph::split(Val V, Cond Care, Arms &Into) {
  for (Arms Waiting = {{V, Care}}; !Waiting.empty() && Work.spend();) {
    Arm Next = Waiting.pop_back_val();
    const Expr &E = Nodes[Next.Holds];
    if (!E.isChoice() ||
        (E.Is == Form::Select && Conds.overlap(Next.Where, E.Where) &&
         Conds.overlap(Next.Where, ~E.Where))) {
      Into.push_back(Next);
      continue;
    }
    Cond Set = Conds.both(Next.Where, E.Where),
         Clear = Conds.both(Next.Where, ~E.Where);
    if (Set != Never)
      Waiting.push_back({E.Arguments[0], Set});
    if (Clear != Never)
      Waiting.push_back({E.Arguments[1], Clear});
  }
}

/// A Merge is taken apart again at each PHI that it passes, which is quadratic
/// in the cases of a switch. So one with many arms becomes a Select, which
/// stays whole. Arms that are undefined must remain in sight, though.
Form Graph::formOfMerge(ArrayRef<Arm> Parts) const {
  constexpr size_t MostArms = 8;
  auto IsUndefined = [&](const Arm &Part) { return isUndefined(Part.Holds); };
  return Parts.size() <= MostArms || any_of(Parts, IsUndefined) ? Form::Merge
                                                                : Form::Select;
}

void Graph::uniteEqualArms(Arms &Parts) {
  if (Parts.size() < 2)
    return;
  std::ranges::stable_sort(Parts, {}, &Arm::Holds);
  Arm *Last = Parts.begin();
  for (const Arm &Next : drop_begin(Parts))
    if (Last->Holds != Next.Holds)
      *++Last = Next;
    else
      Last->Where = Conds.either(Last->Where, Next.Where);
  Parts.erase(Last + 1, Parts.end());
}

Val Graph::merge(Arms &Parts) {
  if (all_equal(map_range(Parts, std::mem_fn(&Arm::Holds))))
    return Parts.empty() ? Zero : Parts[0].Holds;
  uniteEqualArms(Parts);
  Form As = formOfMerge(Parts);
  Arm Sum = Parts.front();
  for (const Arm &Next : drop_begin(Parts)) {
    Sum.Holds =
        select(Conds.between(Next.Where, Sum.Where), Next.Holds, Sum.Holds, As);
    if (&Next != &Parts.back())
      Sum.Where = Conds.either(Sum.Where, Next.Where);
  }
  return Sum.Holds;
}

Val Graph::within(Val V, Cond Care) {
  if (!Nodes[V].isChoice())
    return V;
  Arms Parts;
  split(V, Care, Parts);
  return merge(Parts);
}

} // namespace mirfix::proof
