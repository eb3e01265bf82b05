// The float operations, rounding to nearest even. Every source becomes a host
// double. That is exact for the narrower types too: a sum or product that is
// rounded to double and then to float equals the one rounded directly.

#include "passes/isa/Evaluate.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>

namespace mirfix {
namespace {

using enum Operation;
using enum ValueType;
using Doubles = std::array<double, 64>;

double fromHalf(uint64_t Bits) {
  int Exponent = (Bits >> 10) & 31;
  double Fraction = Bits & 1023;
  double Magnitude = Exponent == 0 ? Fraction * 0x1p-24
                     : Exponent != 31
                         ? (Fraction + 1024) * (1 << Exponent) * 0x1p-25
                     : Fraction == 0 ? INFINITY
                                     : NAN;
  return Bits & 0x8000 ? -Magnitude : Magnitude;
}

uint64_t toHalf(double Value) {
  uint64_t Sign = std::signbit(Value) ? 0x8000 : 0;
  double Magnitude = std::min(std::abs(Value), 0x1p16);
  int Exponent = std::ilogb(std::max(Magnitude, 0x1p-14));
  // A significand that rounds up to 2048 carries into the exponent.
  int Significand = std::nearbyint(std::ldexp(Magnitude, 10 - Exponent));
  return Sign | (((Exponent + 14) << 10) + Significand);
}

double smallestNormal(ValueType Type) {
  return Type == F16 ? 0x1p-14 : Type == F32 ? 0x1p-126 : 0x1p-1022;
}

double flushed(double Value, ValueType Type) {
  return std::abs(Value) < smallestNormal(Type) ? std::copysign(0.0, Value)
                                                : Value;
}

/// -0.0 is the lesser zero, and a NaN loses against a number.
double minimum(double A, double B) {
  return A < B || std::isnan(B) || (A == B && std::signbit(A)) ? A : B;
}

/// The position of the value's class in the mask of V_CMP_CLASS.
unsigned classOf(double Value, uint64_t Bits, ValueType Type) {
  if (std::isnan(Value))
    return (Bits >> (Type == F16 ? 9 : Type == F32 ? 22 : 51)) & 1;
  unsigned Size = (Value != 0) + (std::abs(Value) >= smallestNormal(Type)) +
                  std::isinf(Value);
  return std::signbit(Value) ? 5 - Size : 6 + Size;
}

class FloatEvaluator {
public:
  FloatEvaluator(const Semantics &S, const Controls &With,
                 const LaneBatch &Lanes)
      : S(S), With(With), Lanes(Lanes), Count(Lanes.Count) {
    for (unsigned I = 0; I < S.NumSources; ++I)
      load(Sources[I], Lanes.Sources[I], S.Sources[I].Type);
  }

  MIRFIX_LANE_LOOPS void computeResults();
  void applyOutputModifiers();
  MIRFIX_LANE_LOOPS void storeResults();
  MIRFIX_LANE_LOOPS uint64_t computeFlags() const;

private:
  template <typename Body>
  [[gnu::always_inline]] void forLanes(Body Run) const {
    for (unsigned I = 0, End = Count; I < End; ++I)
      Run(I);
  }

  template <typename Formula>
  [[gnu::always_inline]] void each(Formula Compute) {
    const Doubles &A = Sources[0], &B = Sources[1], &C = Sources[2];
    forLanes([&](unsigned I) {
      if constexpr (std::is_invocable_v<Formula, double>)
        Results[I] = Compute(A[I]);
      else if constexpr (std::is_invocable_v<Formula, double, double>)
        Results[I] = Compute(A[I], B[I]);
      else
        Results[I] = Compute(A[I], B[I], C[I]);
    });
  }

  bool flushes(ValueType Type) const {
    return isFloat(Type) && S.Op != Class &&
           (S.Op == Mad || (Type == F32 ? With.FlushF32 : With.FlushF64));
  }

  MIRFIX_LANE_LOOPS void load(Doubles &To, const uint64_t *Bits,
                              ValueType Type) const;

  const Semantics &S;
  const Controls &With;
  const LaneBatch &Lanes;
  const unsigned Count;
  std::array<Doubles, 3> Sources;
  Doubles Results;
};

MIRFIX_LANE_LOOPS void FloatEvaluator::load(Doubles &To, const uint64_t *Bits,
                                            ValueType Type) const {
  if (Type == F64)
    forLanes([&](unsigned I) { To[I] = bit_cast<double>(Bits[I]); });
  else if (Type == F32)
    forLanes([&](unsigned I) { To[I] = bit_cast<float>(uint32_t(Bits[I])); });
  else if (Type == F16)
    forLanes([&](unsigned I) { To[I] = fromHalf(Bits[I]); });
  else
    forLanes([&](unsigned I) {
      To[I] = Type == I32 ? double(int32_t(Bits[I]))
                          : double(Bits[I] & maxUIntN(bitWidth(Type)));
    });
  if (flushes(Type))
    forLanes([&](unsigned I) { To[I] = flushed(To[I], Type); });
}

MIRFIX_LANE_LOOPS void FloatEvaluator::computeResults() {
  using D = double;
  // clang-format off
  switch (S.Op) {
  case Convert:   return each([](D A) { return A; });
  case Add:       return each([](D A, D B) { return A + B; });
  case Sub:       return each([](D A, D B) { return A - B; });
  case Mul:       return each([](D A, D B) { return A * B; });
  case Min:       return each([](D A, D B) { return minimum(A, B); });
  case Max:       return each([](D A, D B) { return -minimum(-A, -B); });
  case Floor:     return each([](D A) { return std::floor(A); });
  case Ceil:      return each([](D A) { return std::ceil(A); });
  case Trunc:     return each([](D A) { return std::trunc(A); });
  case RoundEven: return each([](D A) { return std::nearbyint(A); });
  // clang-format on
  case Fma:
    if (S.Result == F64)
      return each([](D A, D B, D C) { return std::fma(A, B, C); });
    return each([](float A, float B, float C) { return std::fma(A, B, C); });
  case Mad:
    return each([](D A, D B, D C) { return flushed(float(A * B), F32) + C; });
  case Ldexp:
    return each([](D A, int B) { return std::ldexp(A, B); });
  case Fract:
    return each([BelowOne = S.Result == F64 ? 1 - 0x1p-53 : 1 - 0x1p-24](D A) {
      return std::min(A - std::floor(A), BelowOne);
    });
  case FrexpMantissa:
  case FrexpExponent:
    return each([WantsMantissa = S.Op == FrexpMantissa](D A) {
      int Exponent = 0;
      D Mantissa = std::isfinite(A) ? std::frexp(A, &Exponent) : A;
      return WantsMantissa ? Mantissa : Exponent;
    });
  default:
    llvm_unreachable("not a float operation");
  }
}

void FloatEvaluator::applyOutputModifiers() {
  if (!With.Omod && !With.Clamp && !flushes(S.Result))
    return;
  constexpr double Factors[] = {1, 2, 4, 0.5};
  forLanes([&](unsigned I) {
    double &Value = Results[I];
    if (S.Result != F64)
      Value = S.Result == F32     ? float(Value)
              : std::isnan(Value) ? Value
                                  : fromHalf(toHalf(Value));
    Value *= Factors[With.Omod & 3];
    if (flushes(S.Result))
      Value = flushed(Value, S.Result);
    if (With.Clamp)
      Value = Value > 0 ? std::min(Value, 1.0) : 0;
  });
}

MIRFIX_LANE_LOOPS void FloatEvaluator::storeResults() {
  uint64_t *Bits = Lanes.Results;
  auto Store = [&](uint64_t ForNaN,
                   auto Encode) __attribute__((always_inline)) {
    forLanes([&](unsigned I) {
      Bits[I] = std::isnan(Results[I]) ? ForNaN : Encode(Results[I]);
    });
  };
  if (S.Result == F64)
    return Store(arithmeticNaN(F64),
                 [](double V) { return bit_cast<uint64_t>(V); });
  if (S.Result == F32)
    return Store(arithmeticNaN(F32),
                 [](float V) { return bit_cast<uint32_t>(V); });
  if (S.Result == F16)
    return Store(arithmeticNaN(F16), toHalf);
  double Lowest = isSigned(S.Result) ? INT32_MIN : 0;
  Store(0, [=](double V) {
    return static_cast<int64_t>(std::clamp(V, Lowest, Lowest + UINT32_MAX));
  });
}

MIRFIX_LANE_LOOPS uint64_t FloatEvaluator::computeFlags() const {
  const Doubles &A = Sources[0], &B = Sources[1];
  uint64_t Flags = 0;
  if (S.Op == Class) {
    forLanes([&](unsigned I) {
      unsigned Bit = classOf(A[I], Lanes.Sources[0][I], S.Sources[0].Type);
      Flags |= (Lanes.Sources[1][I] >> Bit & 1) << I;
    });
    return Flags;
  }
  forLanes([&](unsigned I) {
    unsigned Bit =
        !(A[I] < B[I]) + !(A[I] <= B[I]) + std::isunordered(A[I], B[I]);
    Flags |= uint64_t(S.Relations >> Bit & 1) << I;
  });
  return Flags;
}

} // namespace

uint64_t evaluateFloatLanes(const Semantics &S, const Controls &With,
                            const LaneBatch &Lanes) {
  FloatEvaluator Evaluator(S, With, Lanes);
  if (S.Result == None)
    return Evaluator.computeFlags();
  Evaluator.computeResults();
  if (isFloat(S.Result))
    Evaluator.applyOutputModifiers();
  Evaluator.storeResults();
  return 0;
}

} // namespace mirfix
