// Builds operations in a normal form, so that the usual ways to write a value
// are one node. Each rule is an identity, which holds for all arguments.

#ifndef MIRFIX_TOOL_PROVE_NORMALISER_H
#define MIRFIX_TOOL_PROVE_NORMALISER_H

#include "tool/prove/Graph.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix::proof {

class Normaliser {
public:
  explicit Normaliser(Graph &G) : G(G) {}

  /// Any primitive from Join to LeadingZeros. A comparison gives a truth.
  Val apply(Primitive Op, Val A, Val B = NoValue, Val C = NoValue);
  Val apply(const FloatFunction &F, std::array<Val, 3> Arguments);

  Val masked(Val A, uint64_t Bits) { return with(Primitive::And, A, Bits); }
  Cond isNonZero(Val A);
  Cond areEqual(Val A, Val B) {
    return isNonZero(apply(Primitive::Equal, A, B));
  }
  /// A as a sum of something and a constant. The first is NoValue if A is one.
  std::pair<Val, uint64_t> splitOffset(Val A) const;

private:
  /// The constant is as wide as A, unless it is the amount of a shift.
  Val with(Primitive Op, Val A, uint64_t Constant);
  Val choose(Cond Test, Val IfSet, Val IfClear);
  Val plain(Primitive Op, Val A, Val B = NoValue);
  /// If A is this operation with a constant, its other argument and that.
  std::optional<std::pair<Val, uint64_t>> match(Primitive Op, Val A) const;
  /// A, or a part of it that has the same value in these bits.
  Val strip(Val A, uint64_t Bits) const;

  // Each of these returns NoValue if no rule applies.
  Val fold(const Expr &E);
  Val rewrite(Primitive Op, Val A, Val B);
  Val extreme(Cond Test, Val IfSet, Val IfClear);
  Val half(Primitive Op, Val A);
  Val bitwise(Primitive Op, Val A, Val B);
  Val sum(Val A, Val B);
  Val difference(Val A, Val B);
  Val wideSum(Val A, Val B);
  Val addWords(Val A, Val B);
  Val subtractWords(Val A, Val B);
  std::optional<std::pair<Val, uint64_t>> matchWideOffset(Val A);
  Val product(Val A, Val B);
  Val shift(Primitive Op, Val A, Val B);
  Val shiftWide(Primitive Op, Val A, unsigned Amount);
  Val equality(Val A, Val B);
  Val ordering(Primitive Op, Val A, Val B);

  /// Whether it is a result of arithmetic that F would leave as it is.
  bool isCanonical(Val A, const FloatFunction &F) const;
  bool testsForSignallingNaN(Val A, uint64_t Bound) const;
  Val compareFloats(FloatFunction F, Val A, Val B);
  Val floatNode(const FloatFunction &F, std::array<Val, 3> Arguments);

  Graph &G;
  /// Of wide products, which may form long chains.
  DenseMap<Val, Val> LowWords;
};

} // namespace mirfix::proof

#endif
