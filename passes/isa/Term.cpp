#include "passes/isa/Term.h"

#include "passes/isa/Primitives.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

const Node &Term::node() const { return Owner->Nodes[Index]; }

Term Term::constant(uint64_t Bits) const {
  return Owner->constant(Bits, isWide());
}

static std::optional<uint64_t> constantIn(Term T) {
  return T.node().Op == Primitive::Constant ? std::optional(T.node().Number)
                                            : std::nullopt;
}

Term FormulaBuilder::add(Node N, Term A, Term B, Term C) {
  // A formula is small, so indices fit in a byte and a search is quick.
  if (A.exists()) {
    N.ReadsWide = A.isWide();
    N.Arguments = {uint8_t(A.index()), uint8_t((B.exists() ? B : A).index()),
                   uint8_t((C.exists() ? C : A).index())};
  }
  size_t Index = find(Nodes, N) - Nodes.begin();
  if (Index == Nodes.size())
    Nodes.push_back(N);
  if (Nodes.size() > Formula::MaxNodes)
    reportFatalInternalError("a formula has too many nodes");
  return {*this, unsigned(Index)};
}

Term FormulaBuilder::input(unsigned Word) {
  assert(Word < input::Count);
  return add({.Op = Primitive::Input, .Number = Word}, {}, {}, {});
}

Term FormulaBuilder::constant(uint64_t Bits, bool IsWide) {
  return add({.Op = Primitive::Constant,
              .IsWide = IsWide,
              .Number = IsWide ? Bits : Lo_32(Bits)},
             {}, {}, {});
}

/// No term if no rule applies.
Term FormulaBuilder::simplified(Primitive Op, Term A, Term B, Term C) {
  using enum Primitive;
  std::optional<uint64_t> Left = constantIn(A),
                          Right = B.exists() ? constantIn(B) : std::nullopt;
  if (Op == Low || Op == High) {
    if (A.node().Op == Join)
      return {*this, A.node().Arguments[Op == High]};
    return Left ? constant(Op == Low ? *Left : *Left >> 32) : Term();
  }
  if (Op == Join) {
    if (A.node().Op == Low && B.node().Op == High &&
        A.node().Arguments == B.node().Arguments)
      return {*this, A.node().Arguments[0]};
    return Left && Right ? constant(Make_64(*Right, *Left), true) : Term();
  }
  if (Op == Select) {
    if (Left)
      return *Left ? B : C;
    return B.isWide() ? joinWords(choose(A, lowWord(B), lowWord(C)),
                                  choose(A, highWord(B), highWord(C)))
                      : Term();
  }
  bool IsBitwise = Op == And || Op == Or || Op == Xor;
  if (IsBitwise && A.isWide())
    return joinWords(apply(Op, lowWord(A), lowWord(B)),
                     apply(Op, highWord(A), highWord(B)));
  if (Left && !Right && (IsBitwise || Op == Add))
    return apply(Op, B, A);
  if (Op == And && (Right == 0 || Right == UINT32_MAX))
    return *Right ? A : B;
  // Masking twice is common, as each operation extends its own sources.
  if (Op == And && Right && A.node().Op == And)
    if (auto Inner = constantIn({*this, A.node().Arguments[1]}))
      return Term(*this, A.node().Arguments[0]) & (*Inner & *Right);
  if (Right == 0 && is_contained({Or, Xor, Add, Sub, Shl, LShr, AShr}, Op))
    return A;
  if (Op == Equal && A.isWide() && Right == 0)
    return equals(lowWord(A) | highWord(A), 0);
  if (!Left || (B.exists() && !Right))
    return {};
  return constant(visitPrimitive({.Op = Op, .ReadsWide = A.isWide()},
                                 [&]<Primitive P, typename U>() -> uint64_t {
                                   return valueOf<P, U>(*Left,
                                                        Right.value_or(0), 0);
                                 }),
                  A.isWide() && Op < Equal);
}

Term FormulaBuilder::apply(Primitive Op, Term A, Term B, Term C) {
  using enum Primitive;
  assert((!B.exists() || A.isWide() == B.isWide() ||
          is_contained({Select, Shl, LShr, AShr}, Op)) &&
         "the sides must be equally wide");
  assert((Op != Select || (!A.isWide() && B.isWide() == C.isWide())));
  if (Term Simpler = simplified(Op, A, B, C); Simpler.exists())
    return Simpler;
  bool IsWide = Op == Join || (A.isWide() && Op >= Add && Op < Equal);
  return add({.Op = Op, .IsWide = IsWide}, A, B, C);
}

Term FormulaBuilder::apply(FloatFunction Function, Term A, Term B, Term C) {
  assert(A.isWide() == (bitWidth(Function.From) > 32));
  assert(Function.numArguments() == 1U + B.exists() + C.exists());
  return add({.Op = Primitive::Float,
              .IsWide = bitWidth(Function.To) > 32,
              .Float = Function},
             A, B, C);
}

Formula FormulaBuilder::finish(Term Result, Term Flag) {
  const std::array<Term, Formula::NumOutputs> Outputs = {
      Result.exists() ? lowWord(Result) : Term(),
      Result.exists() && Result.isWide() ? highWord(Result) : Term(), Flag};
  auto IsLeaf = [](const Node &N) { return N.Op <= Primitive::Constant; };

  std::array<bool, Formula::MaxNodes> Needed = {};
  for (Term Output : Outputs)
    if (Output.exists())
      Needed[Output.index()] = true;
  for (size_t I = Nodes.size(); I-- > 0;)
    if (Needed[I] && !IsLeaf(Nodes[I]))
      for (uint8_t Argument : Nodes[I].Arguments)
        Needed[Argument] = true;

  Formula F;
  std::array<uint8_t, Formula::MaxNodes> NewIndex = {};
  for (auto [I, N] : enumerate(Nodes)) {
    if (!Needed[I])
      continue;
    NewIndex[I] = F.Nodes.size();
    for (uint8_t &Argument : F.Nodes.emplace_back(N).Arguments)
      Argument = NewIndex[Argument];
    if (N.Op == Primitive::Input)
      F.Inputs |= 1 << N.Number;
  }
  for (auto [Place, Output] : zip(F.Outputs, Outputs))
    if (Output.exists())
      Place = NewIndex[Output.index()];
  return F;
}

Term extendFrom(ValueType Type, Term A, bool ToWide) {
  unsigned Width = bitWidth(Type);
  assert(Width <= A.width());
  if (Width <= 32)
    A = lowWord(A);
  unsigned Spare = A.width() - Width;
  A = isSigned(Type) ? shiftRightSigned(A << Spare, Spare) : A & bitMask(Type);
  if (!ToWide || A.isWide())
    return A;
  return joinWords(A, isSigned(Type) ? shiftRightSigned(A, 31) : A.constant(0));
}

} // namespace mirfix
