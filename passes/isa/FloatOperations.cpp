// The operations that read or write a float, with omod and clamp.

#include "passes/isa/FloatTerms.h"
#include "passes/isa/SmallFloats.h"

#include "llvm/Support/ErrorHandling.h"

namespace mirfix {
namespace {

using enum Operation;
using Fn = FloatFunction;

constexpr unsigned KeepsDenormals =
    FloatMode::KeepsF32Inputs | FloatMode::KeepsF32Results |
    FloatMode::KeepsOtherInputs | FloatMode::KeepsOtherResults;

FloatMode modeOf(const OperationInputs &In) {
  const Semantics &S = In.S;
  if (S.has(AlwaysFlushes))
    return In.Mode.with(0, KeepsDenormals);
  if (S.has(RoundsTowardZero))
    return In.Mode.with(FloatMode::RoundingFields);
  if (S.has(RoundsToNearest))
    return In.Mode.with(0, FloatMode::RoundingFields);
  if (S.has(RoundsAsTold))
    return In.Mode.with((In.With.Table & 3) * 0b101, FloatMode::RoundingFields);
  if (S.Op == Widen || S.Op == Narrow)
    return In.Mode.with(KeepsDenormals, FloatMode::RoundingFields);
  bool IsMinMax = S.Op >= Min && S.Op <= MaxMin;
  if (IsMinMax && In.With.GpuTraits & Modifiers::MinMaxKeepDenormals)
    return In.Mode.with(KeepsDenormals);
  return In.Mode;
}

class FloatOperation {
public:
  explicit FloatOperation(const OperationInputs &In)
      : In(In), S(In.S),
        F(In.Sources[0].owner(), S.Sources[0].Type, modeOf(In)),
        A(In.Sources[0]), B(In.Sources[1]), C(In.Sources[2]) {}

  OperationResult build() const;

private:
  Term extreme(Fn::Kind Which, Term X, Term Y) const;
  Term min(Term X, Term Y) const { return extreme(Fn::Min, X, Y); }
  Term max(Term X, Term Y) const { return extreme(Fn::Max, X, Y); }
  /// X or Y as a factor of their product.
  Term factor(Term X, Term Y) const {
    return S.has(ZeroWins) ? choose(F.isZero(X) | F.isZero(Y), F.zero(), X) : X;
  }
  Term product() const { return F.apply(Fn::Mul, factor(A, B), factor(B, A)); }

  Term isInClass() const;
  Term dot() const;
  Term normalized(Term X) const;
  Term cube() const;
  Term lighting() const;
  Term scaled(Term Double) const;
  Term value() const;
  Term withoutInfinity(Term X) const;
  Term isInfinityExact() const;
  Term withinRange(Term X, Term IsExact) const;
  Term withOutputModifiers(Term X) const;

  const OperationInputs &In;
  const Semantics &S;
  const FloatTerms F;
  const Term A, B, C;
};

Term FloatOperation::extreme(Fn::Kind Which, Term X, Term Y) const {
  Term Number = F.apply(Which, X, Y);
  if (S.has(NaNWins))
    return choose(F.related(X, Unordered, Y), F.nan(), Number);
  if (S.has(NumberWins) || !F.Mode.has(FloatMode::Ieee))
    return Number;
  return choose(F.isSignalling(X) | F.isSignalling(Y), F.nan(), Number);
}

/// The mask has the two NaNs, then the negative and the positive classes, from
/// the least to the greatest.
Term FloatOperation::isInClass() const {
  Term Size = F.magnitude(A);
  Term Rank = !equals(Size, 0) + !equals(F.exponent(A), 0) + F.isInfinite(A);
  Term Bit = choose(equals(A & signBit(F.Type), 0), Rank + 6, -Rank + 5);
  return B >> choose(F.isNaN(A), !F.isSignalling(A), Bit) & 1;
}

Term FloatOperation::dot() const {
  FloatTerms Single(F.Builder, ValueType::F32, F.Mode);
  Term Sum = FloatTerms(F.Builder, S.Sources[2].Type, F.Mode)
                 .convert(C, ValueType::F32);
  auto Element = [&](Term Bits, uint8_t Format) {
    return isFloat(F.Type)
               ? F.convert(Bits, ValueType::F32)
               : FloatTerms(F.Builder, ValueType::F64, FloatMode())
                     .convert(widenSmallFloat(SmallFloat(Format), Bits),
                              ValueType::F32);
  };
  for (unsigned Offset = 0; Offset < 32; Offset += bitWidth(F.Type))
    Sum = Single.apply(Fn::Fma, Element(A >> Offset, S.Parameter & 15),
                       Element(B >> Offset, S.Parameter >> 4), Sum);
  return Single.convert(Sum, S.Result);
}

/// In doubles, where the product is exact.
Term FloatOperation::normalized(Term X) const {
  FloatTerms D(F.Builder, ValueType::F64, FloatMode());
  X = F.convert(X, ValueType::F64);
  Term MinusOne = D.negated(D.one());
  X = choose(D.related(X, Less, MinusOne), MinusOne, X);
  double Scale = isSigned(S.Result) ? INT16_MAX : UINT16_MAX;
  Term Scaled = D.apply(Fn::Mul, X, D.bits(bit_cast<uint64_t>(Scale)));
  return D.convert(D.integral(Scaled, Rounding::Nearest), S.Result);
}

Term FloatOperation::cube() const {
  auto AtLeast = [&](Term X, Term Y) {
    return F.related(F.magnitude(X), Greater | Equal, F.magnitude(Y));
  };
  auto ByAxis = [&](Term X, Term Y, Term Z) {
    return choose(AtLeast(C, A) & AtLeast(C, B), Z,
                  choose(AtLeast(B, A), Y, X));
  };
  auto Flipped = [&](Term X, Term Axis) {
    return choose(F.related(Axis, Less, F.zero()), F.negated(X), X);
  };
  Term Major = ByAxis(A, B, C);
  switch (S.Parameter) {
  case 0:
    return FloatTerms(F.Builder, ValueType::U32, F.Mode)
        .convert(ByAxis(A.constant(0), A.constant(2), A.constant(4)) +
                     F.related(Major, Less, F.zero()),
                 F.Type);
  case 1:
    return ByAxis(Flipped(F.negated(C), A), A, Flipped(A, C));
  case 2:
    return ByAxis(F.negated(B), Flipped(C, B), F.negated(B));
  default:
    return F.apply(Fn::Add, Major, Major);
  }
}

Term FloatOperation::lighting() const {
  Term Least = F.negated(F.bits(infinityBits(F.Type) - 1));
  return choose(F.related(B, Greater, Least) & F.related(C, Greater, F.zero()),
                product(), Least);
}

/// Only the exponent of the scale B counts, and the greatest stands for a NaN.
Term FloatOperation::scaled(Term Double) const {
  FloatTerms D(F.Builder, ValueType::F64, F.Mode);
  Term Biased = FloatTerms(F.Builder, ValueType::F32, F.Mode).exponent(B);
  Term Power = Biased - exponentBias(ValueType::F32);
  return choose(equals(Biased, 255), D.nan(),
                D.apply(Fn::Ldexp, Double, S.Op == Widen ? Power : -Power));
}

Term FloatOperation::value() const {
  // clang-format off
  switch (S.Op) {
  case Convert:         return F.convert(A >> S.Parameter, S.Result);
  case Add:             return F.apply(Fn::Add, A, B);
  case Sub:             return F.apply(Fn::Add, A, F.negated(B));
  case Mul:             return product();
  case Mad:             return F.apply(Fn::Add, product(), C);
  case Fma:             return F.apply(Fn::Fma, factor(A, B), factor(B, A), C);
  case Div:             return F.apply(Fn::Div, A, B);
  case Remainder:       return F.apply(Fn::Remainder, A, B);
  case Reciprocal:      return F.apply(Fn::Div, F.one(), A);
  case Dot:             return dot();
  case Min:             return min(A, B);
  case Max:             return max(A, B);
  case Min3:            return min(min(A, B), C);
  case Max3:            return max(max(A, B), C);
  case MinMax:          return max(min(A, B), C);
  case MaxMin:          return min(max(A, B), C);
  case MinLegacy:       return choose(F.related(A, Less, B), A, B);
  case MaxLegacy:       return choose(F.related(A, Greater | Equal, B), A, B);
  case RoundToIntegral: return F.integral(A, Rounding(S.Parameter));
  case Normalized:      return normalized(A);
  case NormalizedPair:  return packHalves(normalized(A), normalized(B));
  case Cube:            return cube();
  case Lighting:        return lighting();
  case DivFixup:        return divisionFixup(F, A, B, C);
  case TrigPreop:       return twoOverPiSegment(F, A, B);
  // clang-format on
  case DivFmas:
    return divisionFma(F, A, B, C, F.Builder.input(input::Flag));
  case Widen:
    return FloatTerms(F.Builder, ValueType::F64, F.Mode)
        .convert(scaled(widenSmallFloat(SmallFloat(S.Parameter), A)), S.Result);
  case Narrow: {
    // Arithmetic would lose the sign of a NaN.
    Term Size = scaled(F.convert(F.magnitude(A), ValueType::F64));
    Term Sign = extendFrom(ValueType::U1, A >> (bitWidth(F.Type) - 1), true);
    return narrowToSmallFloat(SmallFloat(S.Parameter), Size | Sign << 63, C,
                              F.Mode);
  }
  case ConvertPair:
    return packHalves(F.convert(A, S.Result), F.convert(B, S.Result));
  case Med3:
    return choose(F.isNaN(A) | F.isNaN(B) | F.isNaN(C), min(min(A, B), C),
                  F.apply(Fn::Max, F.apply(Fn::Min, A, B),
                          F.apply(Fn::Min, F.apply(Fn::Max, A, B), C)));
  case Ldexp:
    return F.apply(Fn::Ldexp, A, extendFrom(S.Sources[1].Type, B, false));
  case MathFunction:
    return F.Builder.apply(F.function(Fn::Kind(S.Parameter), S.Result), A, B);
  case Fract: {
    Term Rest = F.apply(Fn::Add, A, F.negated(F.integral(A, Rounding::Down)));
    return choose(F.related(Rest, Greater | Equal, F.one()), F.one() - 1, Rest);
  }
  case FloorToInteger: {
    Term Moved = S.Parameter ? F.apply(Fn::Add, A, F.powerOfTwo(-1)) : A;
    return F.convert(F.integral(Moved, Rounding::Down), S.Result);
  }
  case InsertByte: {
    Term Byte = F.convert(F.integral(A, Rounding::Nearest), ValueType::U8);
    return (C & ~(C.constant(0xff) << (B << 3))) | Byte << (B << 3);
  }
  case Sixteenths: {
    FloatTerms To(F.Builder, S.Result, F.Mode);
    return To.apply(Fn::Mul, F.convert(A, S.Result), To.powerOfTwo(-4));
  }
  default:
    llvm_unreachable("not a float operation");
  }
}

Term FloatOperation::withoutInfinity(Term X) const {
  // The logarithm of infinity stays.
  bool IsLogarithm = S.Op == MathFunction && S.Parameter == Fn::Log2;
  Term Goes = IsLogarithm ? equals(X, signBit(F.Type) | infinityBits(F.Type))
                          : F.isInfinite(X);
  return choose(Goes, S.has(InfinityIsZero) ? X & signBit(F.Type) : X - 1, X);
}

/// Whether an infinite result would come from an infinite source or a pole.
Term FloatOperation::isInfinityExact() const {
  if (S.Op == Widen)
    return FloatTerms(F.Builder, ValueType::F64, F.Mode)
        .isInfinite(widenSmallFloat(SmallFloat(S.Parameter), A));
  Term Exact = F.Builder.constant(0);
  for (unsigned I = 0; I < S.NumSources; ++I) {
    FloatTerms Source(F.Builder, S.Sources[I].Type, F.Mode);
    // The first source of a fix-up is a quotient that may have overflowed.
    if (!isFloat(Source.Type) || (S.Op == DivFixup && I == 0))
      continue;
    Exact = Exact | Source.isInfinite(In.Sources[I]);
    if (S.Op == Dot && I < 2)
      Exact = Exact | Source.isInfinite(In.Sources[I] >> 16);
  }
  if (S.Op == Div || S.Op == DivFixup)
    return Exact | F.isZero(B);
  return S.Op == Reciprocal || S.Op == MathFunction ? Exact | F.isZero(A)
                                                    : Exact;
}

Term FloatOperation::withinRange(Term X, Term IsExact) const {
  FloatTerms To(F.Builder, S.Result, F.Mode);
  return choose(To.isInfinite(X) & !IsExact, X - 1, X);
}

Term FloatOperation::withOutputModifiers(Term X) const {
  FloatTerms To(F.Builder, S.Result, In.Mode.with(KeepsDenormals));
  if (In.With.Omod && !In.Mode.has(FloatMode::Ieee) &&
      In.Mode.flushesResults(S.Result)) {
    FloatTerms Flushing(F.Builder, S.Result, In.Mode);
    X = Flushing.apply(Fn::Mul, X,
                       To.powerOfTwo(In.With.Omod == 3 ? -1 : In.With.Omod));
    X = choose(To.isZero(X), To.zero(), X);
  }
  if (!In.With.Clamp)
    return X;
  uint8_t Stays = Greater | (In.Mode.has(FloatMode::Dx10Clamp) ? 0 : Unordered);
  return choose(To.related(X, Greater, To.one()), To.one(),
                choose(To.related(X, Stays, To.zero()), X, To.zero()));
}

OperationResult FloatOperation::build() const {
  if (S.Op == Compare)
    return {{}, F.related(A, S.Relations, B)};
  if (S.Op == Class)
    return {{}, isInClass()};
  OperationResult Result =
      S.Op == DivScale ? divisionScale(F, A, B, C) : OperationResult{value()};
  if (S.has(MixedPrecision) && S.Result != F.Type)
    Result.Value =
        FloatTerms(F.Builder, F.Type, In.Mode).convert(Result.Value, S.Result);
  if (!isFloat(S.Result))
    return Result;
  if (S.has(InfinityIsGreatest) || S.has(InfinityIsZero))
    Result.Value = withoutInfinity(Result.Value);
  bool Limits =
      bitWidth(S.Result) == 16 && In.Mode.has(FloatMode::LimitsOverflow);
  auto Finish = [&](Term X, Term OnlySource) {
    X = withOutputModifiers(X);
    if (!Limits)
      return X;
    return withinRange(X, OnlySource.exists() ? F.isInfinite(OnlySource)
                                              : isInfinityExact());
  };
  Result.Value = S.Op == ConvertPair ? packHalves(Finish(Result.Value, A),
                                                  Finish(Result.Value >> 16, B))
                                     : Finish(Result.Value, {});
  return Result;
}

} // namespace

OperationResult floatOperation(const OperationInputs &In) {
  return FloatOperation(In).build();
}

} // namespace mirfix
