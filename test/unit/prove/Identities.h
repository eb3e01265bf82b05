// Builds formulas without any rule of the normaliser, and has the solver
// compare them.

#ifndef MIRFIX_TEST_UNIT_PROVE_IDENTITIES_H
#define MIRFIX_TEST_UNIT_PROVE_IDENTITIES_H

#include "passes/isa/Evaluate.h"
#include "passes/isa/Term.h"
#include "tool/prove/Normaliser.h"
#include "tool/prove/Smt.h"

namespace mirfix::proof {

/// With no Rules, each primitive becomes a node as it is.
struct TestDomain {
  using Value = Val;
  Graph &G;
  Normaliser *Rules;
  PerInput<Val> Words;

  Val input(unsigned Word) const { return Words[Word]; }
  Val constant(uint64_t Bits, bool IsWide) const {
    return G.constant(Bits, IsWide);
  }
  Val apply(const Node &N, Val A, Val B, Val C) const {
    using enum Primitive;
    if (N.Op == Float)
      return Rules->apply(N.Float, {A, B, C});
    if (is_contained({Low, High, BitReverse, PopCount, LeadingZeros}, N.Op))
      B = NoValue;
    if (Rules)
      return Rules->apply(N.Op, A, B, C);
    if (N.Op == Select)
      return G.select(
          G.atom(apply({.Op = Primitive::Equal}, A, G.Zero, NoValue)), C, B);
    return G.add({.Is = Form::Operation,
                  .Op = N.Op,
                  .IsWide = N.IsWide,
                  .Arguments = {A, B}});
  }
};

struct TestGraph {
  Budget Work{INT64_MAX};
  Graph G{Work, 64};
  Normaliser Rules{G};

  PerInput<Val> symbols() {
    PerInput<Val> Words;
    for (auto [I, Word] : enumerate(Words))
      Word = G.symbol(Source::Register, I, false,
                      I == input::Flag ? 1 : UINT32_MAX);
    return Words;
  }
  PerOutput<Val> plain(const Formula &F, const PerInput<Val> &Words) {
    TestDomain Domain{G, nullptr, Words};
    return evaluateOver(Domain, F);
  }
  PerOutput<Val> normalised(const Formula &F) {
    TestDomain Domain{G, &Rules, symbols()};
    return evaluateOver(Domain, F);
  }

  /// Whether the solver proves each node of A equal to that of B.
  bool areEqual(Solver &Asks, ArrayRef<Val> A, ArrayRef<Val> B) const {
    SmtWriter Out(G);
    for (Val V = Undefined + 1; V < G.size(); ++V)
      hasSmtDefinition(G[V]) ? Out.define(V, smtDefinition(G, V))
                             : Out.declare(V);
    std::string Differences = "(or false";
    for (auto [One, Other] : zip(A, B))
      if (One != Other)
        Differences += " (not (= " + smtName(One) + " " + smtName(Other) + "))";
    Out.require(Differences + ")");
    return Asks.ask(Out.Asked, 50'000'000).Is == Solver::Answer::Impossible;
  }
};

} // namespace mirfix::proof

#endif
