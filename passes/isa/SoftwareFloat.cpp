// Computes in 128-bit floats and rounds to odd: an inexact result gets its last
// bit set. Rounding that once more gives what rounding the exact result would.

#include "passes/isa/FloatFunctions.h"

#include "llvm/ADT/APFloat.h"

namespace mirfix {
namespace {

using Fn = FloatFunction;

const fltSemantics &formatOf(ValueType Type) {
  return Type == ValueType::F64   ? APFloat::IEEEdouble()
         : Type == ValueType::F32 ? APFloat::IEEEsingle()
         : Type == ValueType::F16 ? APFloat::IEEEhalf()
                                  : APFloat::BFloat();
}

APFloat converted(APFloat X, const fltSemantics &Format, RoundingMode Mode) {
  bool LosesInfo = false;
  X.convert(Format, Mode, &LosesInfo);
  return X;
}

APFloat argument(const FloatFunction &F, uint64_t Bits) {
  APInt Narrow(bitWidth(F.From), Bits & bitMask(F.From));
  if (!isFloat(F.From)) {
    APFloat X(APFloat::IEEEquad());
    X.convertFromAPInt(Narrow, isSigned(F.From), APFloat::rmTowardZero);
    return X;
  }
  APFloat X(formatOf(F.From), Narrow);
  if (F.FlushesInputs && X.isDenormal())
    X = APFloat::getZero(X.getSemantics(), X.isNegative());
  return converted(X, APFloat::IEEEquad(), APFloat::rmTowardZero);
}

APFloat roundedToOdd(const FloatFunction &F, std::array<uint64_t, 3> Arguments,
                     RoundingMode Mode) {
  APFloat X = argument(F, Arguments[0]), B = argument(F, Arguments[1]),
          C = argument(F, Arguments[2]);
  APFloat::opStatus Status = APFloat::opOK;
  if (F.Is == Fn::Add)
    Status = X.add(B, Mode);
  else if (F.Is == Fn::Mul)
    Status = X.multiply(B, Mode);
  else if (F.Is == Fn::Div)
    Status = X.divide(B, Mode);
  else if (F.Is == Fn::Fma || F.Is == Fn::ScaledFma)
    Status = X.fusedMultiplyAdd(B, C, Mode);
  else if (F.Is == Fn::Ldexp)
    X = scalbn(X, std::clamp<int32_t>(Arguments[1], -4096, 4096), Mode);
  if (Status & APFloat::opInexact)
    X = APFloat(APFloat::IEEEquad(), X.bitcastToAPInt() | 1);
  if (F.Is != Fn::ScaledFma)
    return X;
  int Scale = F.To == ValueType::F64 ? 128 : 64;
  return scalbn(X, ilogb(C) >= 1 ? Scale : -Scale, Mode);
}

} // namespace

uint64_t computeFloatInSoftware(const FloatFunction &F,
                                std::array<uint64_t, 3> Arguments) {
  constexpr RoundingMode Modes[] = {
      APFloat::rmNearestTiesToEven, APFloat::rmTowardPositive,
      APFloat::rmTowardNegative, APFloat::rmTowardZero,
      APFloat::rmNearestTiesToAway};
  RoundingMode Mode = Modes[unsigned(F.Rounds)];
  APFloat Exact = roundedToOdd(F, Arguments, APFloat::rmTowardZero);
  // The sign of a sum that cancels depends on the rounding.
  if (Exact.isZero())
    Exact = roundedToOdd(F, Arguments, Mode);
  if (Exact.isNaN())
    return arithmeticNaN(F.To);

  const fltSemantics &Format = formatOf(F.To);
  // Just below the smallest normal number, twice the result has all its digits.
  if (F.FlushesResult && Exact.isFiniteNonZero() &&
      ilogb(converted(scalbn(Exact, 1, Mode), Format, Mode)) <
          2 - exponentBias(F.To))
    return Exact.isNegative() ? signBit(F.To) : 0;
  return converted(Exact, Format, Mode).bitcastToAPInt().getZExtValue();
}

} // namespace mirfix
