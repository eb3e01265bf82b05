// What an instruction computes in one lane, as a graph of a few primitives.
//
// Each operation is written once, as code that builds such a formula. Whoever
// wants to know something about its result evaluates the formula over a domain,
// which has to know only the primitives. Evaluate.h has the domains of concrete
// values and of partly known bits, for one value and for a wave's lanes.

#ifndef MIRFIX_PASSES_ISA_FORMULA_H
#define MIRFIX_PASSES_ISA_FORMULA_H

#include "passes/isa/ValueType.h"
#include "passes/support/LLVM.h"

#include "llvm/ADT/bit.h"

#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace mirfix {

/// A value is a word of 32 bits or is wide, with 64. A truth is the word 0 or
/// 1. The arguments are A, B and C.
enum class Primitive : uint8_t {
  Input,    ///< The input word whose number is Node::Number.
  Constant, ///< Node::Number.
  Join,     ///< The wide value with the low word A and the high word B.
  Low,
  High,
  // On words only.
  And,
  Or,
  Xor,
  Select, ///< A ? B : C
  // On words or on wide values. The amount of a shift wraps at the width.
  Add,
  Sub,
  Mul,
  UDiv, ///< All ones if B is 0.
  Shl,
  LShr,
  AShr,
  BitReverse,
  // As those, but the result is a word.
  Equal,
  ULess,
  SLess,
  PopCount,
  LeadingZeros,
  /// Node::Float, a function that a domain need not look into.
  Float,
};

/// In the order of the rounding fields of $mode.
enum class Rounding : uint8_t { Nearest, Up, Down, TowardZero, NearestAway };

/// A correctly rounded function of floats. It gives arithmeticNaN() for a NaN.
struct FloatFunction {
  enum Kind : uint8_t {
    /// To an integer, it truncates and saturates, and a NaN gives 0.
    Convert,
    Add,
    Mul,
    Fma,
    /// As Fma, but times 2^64 if |C| >= 2 and else 2^-64; 2^128 for doubles.
    ScaledFma,
    Div,
    Ldexp,    ///< B is an I32.
    Integral, ///< The integer that Rounds picks.
    Min,      ///< -0.0 is the lesser zero, and a NaN loses against a number.
    Max,
    Compare,   ///< The truth of whether A and B are in one of the Relations.
    Mantissa,  ///< As frexp.
    Exponent,  ///< As frexp; 0 for an infinity or a NaN.
    TwoOverPi, ///< 53 bits of 2/pi as an integer, after skipping A of them.
    // These are as accurate as the host's library, and always round to nearest.
    Sqrt,
    Rsq,
    Exp2,
    Log2,
    Exp,
    Log,
    Exp10,
    Log10,
    Pow,
    Remainder,
    Sin,
    Cos,
    SinOfTurns,
    CosOfTurns,
  };
  ValueType From, To;
  Kind Is;
  Rounding Rounds : 3;
  bool FlushesInputs : 1;
  /// A result is flushed if it would be below the smallest normal number even
  /// when rounded with an unbounded exponent.
  bool FlushesResult : 1;
  uint8_t Relations;

  unsigned numArguments() const {
    return Is == Fma || Is == ScaledFma ? 3
           : Is == Add || Is == Mul || Is == Div || Is == Ldexp || Is == Min ||
                   Is == Max || Is == Compare || Is == Pow || Is == Remainder
               ? 2
               : 1;
  }
  bool operator==(const FloatFunction &) const = default;
};

struct Node {
  Primitive Op;
  bool IsWide;
  /// Whether A is wide.
  bool ReadsWide;
  /// Earlier nodes. One that the primitive does not take repeats A.
  std::array<uint8_t, 3> Arguments;
  FloatFunction Float;
  uint64_t Number;

  bool operator==(const Node &) const = default;
};

/// The numbers of a formula's input words.
namespace input {
constexpr unsigned sourceWord(unsigned Source, bool High) {
  return 2 * Source + High;
}
enum : unsigned {
  /// The incoming carry or condition, as a truth.
  Flag = 6,
  /// What the destination held before.
  OldLow,
  OldHigh,
  Count
};
} // namespace input

struct Formula {
  static constexpr unsigned MaxNodes = 255;
  /// The results. Each is a word.
  enum Output : uint8_t { Low, High, Flag, NumOutputs };

  std::vector<Node> Nodes;
  std::array<std::optional<uint8_t>, NumOutputs> Outputs;
  /// A bit for each input word that it reads.
  uint16_t Inputs = 0;

  bool reads(unsigned Input) const { return Inputs >> Input & 1; }
  /// Visits the number of each input that it reads, but for the flag.
  template <typename Body>
  [[gnu::always_inline]] void forEachWordInput(Body Visit) const {
    for (unsigned Rest = Inputs & ~(1U << input::Flag); Rest; Rest &= Rest - 1)
      Visit(unsigned(countr_zero(Rest)));
  }
};

/// Evaluates a formula over a domain, which has:
///
///   using Value = ...;
///   Value input(unsigned Word);
///   Value constant(uint64_t Bits, bool IsWide);
///   Value apply(const Node &, const Value &A, const Value &B, const Value &C);
///
/// An output that the formula lacks is Value().
template <typename Domain>
[[gnu::always_inline]] inline auto evaluateOver(Domain &D, const Formula &F) {
  using Value = typename Domain::Value;
  // Constructing all of these first would take longer than most formulas.
  alignas(Value) std::byte Storage[Formula::MaxNodes * sizeof(Value)];
  Value *Values = reinterpret_cast<Value *>(Storage), *Next = Values;
  for (const Node &N : F.Nodes) {
    auto [A, B, C] = N.Arguments;
    new (Next++) Value(N.Op == Primitive::Input ? D.input(N.Number)
                       : N.Op == Primitive::Constant
                           ? D.constant(N.Number, N.IsWide)
                           : D.apply(N, Values[A], Values[B], Values[C]));
  }
  auto Result = [&](Formula::Output Which) {
    return F.Outputs[Which] ? Values[*F.Outputs[Which]] : Value();
  };
  std::array<Value, Formula::NumOutputs> Results{
      Result(Formula::Low), Result(Formula::High), Result(Formula::Flag)};
  std::destroy(Values, Next);
  return Results;
}

} // namespace mirfix

#endif
