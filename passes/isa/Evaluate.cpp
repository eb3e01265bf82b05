// The domains for one value.

#include "passes/isa/Evaluate.h"

#include "passes/isa/Computation.h"
#include "passes/isa/FloatFunctions.h"

namespace mirfix {
namespace {

struct ConcreteDomain {
  using Value = uint64_t;
  const PerInput<uint32_t> &Words;

  Value input(unsigned Word) const { return Words[Word]; }
  static Value constant(uint64_t Bits, bool) { return Bits; }
  MIRFIX_INLINE static Value apply(const Node &N, Value A, Value B, Value C) {
    switch (N.Op) {
    case Primitive::Join:
      return Make_64(B, A);
    case Primitive::Low:
      return Lo_32(A);
    case Primitive::High:
      return Hi_32(A);
    case Primitive::Float:
      return computeFloat(N.Float, {A, B, C});
    default:
      return visitPrimitive(N, [&]<Primitive Op, typename U>() -> Value {
        return valueOf<Op, U>(A, B, C);
      });
    }
  }
};

struct PartlyKnownDomain {
  using Value = PartlyKnown<uint64_t>;
  const PerInput<PartlyKnown<uint32_t>> &Words;

  Value input(unsigned Word) const {
    return {Words[Word].Value, Words[Word].Unknown};
  }
  static Value constant(uint64_t Bits, bool) { return Value::exactly(Bits); }
  static Value apply(const Node &N, Value A, Value B, Value C) {
    return {ConcreteDomain::apply(N, A.Value, B.Value, C.Value),
            unknown(N, A, B, C)};
  }

  static uint64_t unknown(const Node &N, Value A, Value B, Value C) {
    if (N.Op == Primitive::Float)
      return unknownBitsOf(N.Float, A.Unknown, B.Unknown, C.Unknown);
    if (N.Op <= Primitive::High)
      return ConcreteDomain::apply(N, A.Unknown, B.Unknown, 0);
    return visitPrimitive(N, [&]<Primitive Op, typename U>() -> uint64_t {
      auto Narrowed = [](Value X) {
        return PartlyKnown<U>{U(X.Value), U(X.Unknown)};
      };
      return unknownBitsOf<Op, U>(Narrowed(A), Narrowed(B), Narrowed(C));
    });
  }
};

} // namespace

PerOutput<uint32_t> evaluate(const Formula &F,
                             const PerInput<uint32_t> &Words) {
  ConcreteDomain Domain{Words};
  auto [Low, High, Flag] = evaluateOver(Domain, F);
  return {Lo_32(Low), Lo_32(High), Lo_32(Flag)};
}

PerOutput<PartlyKnown<uint32_t>>
evaluate(const Formula &F, const PerInput<PartlyKnown<uint32_t>> &Words) {
  PartlyKnownDomain Domain{Words};
  PerOutput<PartlyKnown<uint32_t>> Results;
  for (auto [I, Found] : enumerate(evaluateOver(Domain, F)))
    Results[I] = {Lo_32(Found.Value), F.Outputs[I] ? Lo_32(Found.Unknown) : 0};
  return Results;
}

Evaluated evaluate(const Semantics &S, std::array<uint64_t, 3> Sources,
                   bool FlagIn) {
  auto [A, B, C] = Sources;
  auto [Low, High, Flag] =
      evaluate(Computation::get(S).formula(),
               PerInput<uint32_t>{Lo_32(A), Hi_32(A), Lo_32(B), Hi_32(B),
                                  Lo_32(C), Hi_32(C), FlagIn});
  return {Make_64(High, Low), Flag != 0};
}

} // namespace mirfix
