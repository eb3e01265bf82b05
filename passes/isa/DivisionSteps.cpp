// The opcodes that are steps of a longer sequence.
//
// A division scales its operands out of the ranges where Newton's method would
// meet a denormal, and undoes that in its last FMA. The manuals' pseudocode
// does not add up to a division in three places, which are marked. The tests
// compare the whole sequence with the host's division.

#include "passes/isa/FloatTerms.h"

namespace mirfix {

/// The same arithmetic, with denormals kept.
static FloatTerms unflushed(const FloatTerms &F) {
  return {F.Builder, F.Type, FloatMode()};
}

OperationResult divisionScale(const FloatTerms &InMode, Term A,
                              Term Denominator, Term Numerator) {
  FloatTerms F = unflushed(InMode);
  bool IsDouble = F.Type == ValueType::F64;
  Term None = F.Builder.constant(0), Up = None + (IsDouble ? 128 : 64);
  Term Above = F.exponent(Numerator), Below = F.exponent(Denominator);
  auto IsTiny = [&](Term X, Term Y) {
    return equals(F.exponent(F.apply(FloatFunction::Div, X, Y)), 0);
  };
  auto OnlyFor = [&](Term Operand, Term Scale) {
    return choose(equals(F.magnitude(A), F.magnitude(Operand)), Scale, None);
  };
  Term QuotientIsHuge = !isLessSigned(Above - Below, IsDouble ? 768 : 96);
  Term QuotientIsTiny = IsTiny(Numerator, Denominator);
  Term DenominatorIsTiny = equals(Below, 0);

  // Each case overrides those before it.
  Term Scale = choose(isBelow(Above, IsDouble ? 54 : 24), Up, None);
  Scale = choose(QuotientIsTiny, OnlyFor(Numerator, Up), Scale);
  // The manuals scale a huge denominator up if the quotient is tiny.
  Scale = choose(IsTiny(F.one(), Denominator),
                 choose(QuotientIsTiny, OnlyFor(Denominator, -Up), -Up), Scale);
  Scale = choose(DenominatorIsTiny, Up, Scale);
  Scale = choose(QuotientIsHuge, OnlyFor(Denominator, Up), Scale);

  Term HasZero = F.isZero(Numerator) | F.isZero(Denominator);
  return {choose(HasZero, F.nan(), F.apply(FloatFunction::Ldexp, A, Scale)),
          (QuotientIsHuge | (QuotientIsTiny & !DenominatorIsTiny)) & !HasZero};
}

Term divisionFma(const FloatTerms &InMode, Term A, Term B, Term C,
                 Term IsScaled) {
  FloatTerms F(InMode.Builder, InMode.Type,
               InMode.Mode.with(FloatMode::KeepsF32Inputs |
                                FloatMode::KeepsOtherInputs));
  // The manuals give one factor, but a tiny quotient needs the inverse. Lanes
  // that are not scaled get harmless operands, as a denormal result is slow.
  Term Scaled = F.apply(FloatFunction::ScaledFma, choose(IsScaled, A, F.zero()),
                        B, choose(IsScaled, C, F.one()));
  return choose(IsScaled, Scaled, F.apply(FloatFunction::Fma, A, B, C));
}

Term divisionFixup(const FloatTerms &F, Term A, Term Denominator,
                   Term Numerator) {
  Term Infinity = F.bits(infinityBits(F.Type));
  Term Size = F.magnitude(A);
  if (F.Type != ValueType::F16) {
    // The manuals look for an overflow in the denominator, not the quotient.
    Size = choose(isBelow(Size, Infinity), Size, Infinity);
    int Least = F.Type == ValueType::F64 ? -1075 : -150;
    Size = choose(
        isLessSigned(F.exponent(Numerator) - F.exponent(Denominator), Least),
        F.zero(), Size);
  }
  Term GivesZero = F.isInfinite(Denominator) | F.isZero(Numerator);
  Term GivesInfinity = F.isZero(Denominator) | F.isInfinite(Numerator);
  Size = choose(GivesInfinity, Infinity, choose(GivesZero, F.zero(), Size));
  return choose(F.isNaN(Numerator) | F.isNaN(Denominator) |
                    (GivesZero & GivesInfinity),
                F.nan(), Size | ((Numerator ^ Denominator) & signBit(F.Type)));
}

Term twoOverPiSegment(const FloatTerms &InMode, Term Angle, Term Segment) {
  FloatTerms F(InMode.Builder, InMode.Type,
               FloatMode().with(FloatMode::RoundingFields));
  // The bits that would only add whole turns to a large angle are skipped.
  constexpr unsigned FirstLarge = 1077, FirstHuge = 1968;
  Term Exponent = F.exponent(Angle), None = Exponent.constant(0);
  Term Skipped = (Segment & 31) * 53 + choose(isBelow(Exponent, FirstLarge),
                                              None, Exponent - FirstLarge);
  Term Digits = F.Builder.apply(
      {.From = ValueType::U32, .To = F.Type, .Is = FloatFunction::TwoOverPi},
      Skipped);
  return F.apply(FloatFunction::Ldexp, Digits,
                 choose(isBelow(Exponent, FirstHuge), None, None + 128) -
                     Skipped - 53);
}

} // namespace mirfix
