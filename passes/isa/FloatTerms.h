// Terms for floats of one type, under one mode.

#ifndef MIRFIX_PASSES_ISA_FLOATTERMS_H
#define MIRFIX_PASSES_ISA_FLOATTERMS_H

#include "passes/isa/Operations.h"

namespace mirfix {

/// Bits of a float beyond its width are ignored.
class FloatTerms {
public:
  FloatTerms(FormulaBuilder &Builder, ValueType Type, FloatMode Mode)
      : Builder(Builder), Type(Type), Mode(Mode) {}

  /// The function from this type to another, rounded and flushed by the mode.
  FloatFunction function(FloatFunction::Kind Is, ValueType To) const {
    return {.From = Type,
            .To = To,
            .Is = Is,
            .Rounds = isFloat(To) ? Mode.rounding(To) : Rounding::Nearest,
            .FlushesInputs = isFloat(Type) && Mode.flushesInputs(Type),
            .FlushesResult = isFloat(To) && Mode.flushesResults(To)};
  }
  Term apply(FloatFunction::Kind Is, Term A, Term B = {}, Term C = {}) const {
    return Builder.apply(function(Is, Type), A, B, C);
  }
  Term convert(Term A, ValueType To) const {
    return Builder.apply(function(FloatFunction::Convert, To), A);
  }
  Term integral(Term A, Rounding Direction) const {
    FloatFunction Function = function(FloatFunction::Integral, Type);
    Function.Rounds = Direction;
    return Builder.apply(Function, A);
  }
  Term related(Term A, uint8_t Relations, Term B) const {
    FloatFunction Function = function(FloatFunction::Compare, ValueType::U1);
    Function.Relations = Relations;
    return Builder.apply(Function, A, B);
  }

  Term bits(uint64_t Bits) const {
    return Builder.constant(Bits, bitWidth(Type) > 32);
  }
  Term powerOfTwo(int Exponent) const {
    return bits(uint64_t(exponentBias(Type) + Exponent) << fractionWidth(Type));
  }
  Term zero() const { return bits(0); }
  Term one() const { return powerOfTwo(0); }
  Term nan() const { return bits(arithmeticNaN(Type)); }

  Term negated(Term A) const { return A ^ signBit(Type); }
  Term magnitude(Term A) const { return A & (signBit(Type) - 1); }
  /// The biased exponent, as a word.
  Term exponent(Term A) const {
    return lowWord(magnitude(A) >> fractionWidth(Type));
  }
  /// A denormal is zero too if the mode flushes it.
  Term isZero(Term A) const {
    return Mode.flushesInputs(Type) ? equals(exponent(A), 0)
                                    : equals(magnitude(A), 0);
  }
  Term isInfinite(Term A) const {
    return equals(magnitude(A), infinityBits(Type));
  }
  Term isNaN(Term A) const {
    return isBelow(bits(infinityBits(Type)), magnitude(A));
  }
  Term isSignalling(Term A) const {
    return isBelow(magnitude(A) - (infinityBits(Type) + 1),
                   lowBitMask(fractionWidth(Type) - 1));
  }

  FormulaBuilder &Builder;
  const ValueType Type;
  const FloatMode Mode;
};

// The steps of a division, and of reducing an angle. A is the value to scale or
// the quotient.
OperationResult divisionScale(const FloatTerms &F, Term A, Term Denominator,
                              Term Numerator);
Term divisionFma(const FloatTerms &F, Term A, Term B, Term C, Term IsScaled);
Term divisionFixup(const FloatTerms &F, Term A, Term Denominator,
                   Term Numerator);
Term twoOverPiSegment(const FloatTerms &F, Term Angle, Term Segment);

} // namespace mirfix

#endif
