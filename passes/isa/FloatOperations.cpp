// The operations that read or write a float, with omod and clamp.

#include "passes/isa/FloatTerms.h"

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
  Term value() const;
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
  for (unsigned Offset : {0, 16})
    Sum = Single.apply(Fn::Fma, F.convert(A >> Offset, ValueType::F32),
                       F.convert(B >> Offset, ValueType::F32), Sum);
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
  case DivFixup:        return divisionFixup(F, A, B, C);
  case TrigPreop:       return twoOverPiSegment(F, A, B);
  // clang-format on
  case DivFmas:
    return divisionFma(F, A, B, C, F.Builder.input(input::Flag));
  case ConvertPair:
    return packHalves(F.convert(A, S.Result), F.convert(B, S.Result));
  case Med3:
    return choose(F.isNaN(A) | F.isNaN(B) | F.isNaN(C), min(min(A, B), C),
                  F.apply(Fn::Max, F.apply(Fn::Min, A, B),
                          F.apply(Fn::Min, F.apply(Fn::Max, A, B), C)));
  case Ldexp:
    return F.apply(Fn::Ldexp, A, extendFrom(S.Sources[1].Type, B, false));
  case Function:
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
  if (isFloat(S.Result) && S.Op == ConvertPair)
    Result.Value = packHalves(withOutputModifiers(Result.Value),
                              withOutputModifiers(Result.Value >> 16));
  else if (isFloat(S.Result))
    Result.Value = withOutputModifiers(Result.Value);
  return Result;
}

} // namespace

OperationResult floatOperation(const OperationInputs &In) {
  return FloatOperation(In).build();
}

} // namespace mirfix
