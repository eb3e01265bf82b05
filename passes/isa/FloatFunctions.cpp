// The float functions in the host's arithmetic, which rounds to nearest. Types
// narrower than the host's are exact too: their sum, product, quotient or root,
// rounded to a double and then again, equals the one rounded directly. The few
// lanes that this can't serve go to SoftwareFloat.cpp.

#include "passes/isa/FloatFunctions.h"

#include <cmath>
#include <numbers>

namespace mirfix {
namespace {

using enum ValueType;
using Fn = FloatFunction;

double powerOfTwo(int Exponent) {
  return bit_cast<double>(uint64_t(1023 + Exponent) << 52);
}

/// For the 16-bit types.
double decodeNarrow(uint32_t Bits, ValueType Type) {
  unsigned Digits = fractionWidth(Type);
  uint32_t Size = Bits & 0x7fff, Infinity = infinityBits(Type);
  // With its exponent in place, it only lacks the bias of a float.
  double Value = Size < Infinity    ? bit_cast<float>(Size << (23 - Digits)) *
                                          powerOfTwo(127 - exponentBias(Type))
                 : Size == Infinity ? INFINITY
                                    : NAN;
  return Bits & 0x8000 ? -Value : Value;
}

uint32_t encodeNarrow(double Value, ValueType Type, bool TowardZero) {
  int Digits = fractionWidth(Type), Bias = exponentBias(Type);
  double Size = std::min(std::abs(Value), powerOfTwo(Bias + 1));
  int Exponent = std::max(int(bit_cast<uint64_t>(Size) >> 52) - 1023, 1 - Bias);
  double Scaled = Size * powerOfTwo(Digits - Exponent);
  // A significand that rounds up to a power of two carries into the exponent.
  uint32_t Bits = ((Exponent + Bias - 1) << Digits) +
                  int(TowardZero ? Scaled : std::nearbyint(Scaled));
  if (TowardZero && Bits == infinityBits(Type) && !std::isinf(Value))
    --Bits;
  return Bits | (std::signbit(Value) ? 0x8000 : 0);
}

uint64_t toInteger(double Value, ValueType Type) {
  double Limit = powerOfTwo(bitWidth(Type) - isSigned(Type));
  uint64_t Highest = isSigned(Type) ? signBit(Type) - 1 : bitMask(Type);
  if (Value >= Limit)
    return Highest;
  if (!isSigned(Type))
    return Value > 0 ? uint64_t(Value) : 0;
  return std::isnan(Value) ? 0
                           : int64_t(std::max(Value, -Limit)) & bitMask(Type);
}

double twoOverPiDigits(uint32_t Skipped) {
  // The hardware has the first 1,200 of these bits.
  static constexpr uint64_t Bits[21] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
      0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
      0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
      0x56033046fc7b0000};
  unsigned Word = std::min(Skipped / 64, 19U), Shift = Skipped % 64;
  return (Bits[Word] << Shift | Bits[Word + 1] >> 1 >> (63 - Shift)) >> 11;
}

/// Exact at each quarter turn.
double sinOfTurns(double Turns, unsigned MoreQuarters) {
  if (!std::isfinite(Turns))
    return NAN;
  if (Turns == 0 && !MoreQuarters)
    return Turns;
  double Part = Turns - std::nearbyint(Turns),
         Quarters = std::nearbyint(4 * Part);
  double Angle = 2 * std::numbers::pi * (Part - Quarters / 4);
  unsigned Quadrant = int(Quarters) + MoreQuarters;
  double Value = Quadrant & 1 ? std::cos(Angle) : std::sin(Angle);
  return Quadrant & 2 ? 0 - Value : Value;
}

/// The functions that are not worth vectorising.
double libraryFunction(const FloatFunction &F, double A, double B) {
  int Exponent = 0;
  // clang-format off
  switch (F.Is) {
  case Fn::Integral:   return std::round(A);
  case Fn::Ldexp:      return std::ldexp(A, int(B));
  case Fn::Mantissa:   return std::frexp(A, &Exponent);
  case Fn::Exponent:   return std::isfinite(std::frexp(A, &Exponent)) ? Exponent : 0;
  case Fn::TwoOverPi:  return twoOverPiDigits(A);
  case Fn::Sqrt:       return A < 0 ? NAN : std::sqrt(A);
  case Fn::Rsq:        return A < 0 ? NAN : 1 / std::sqrt(A);
  case Fn::Exp2:       return std::exp2(A);
  case Fn::Log2:       return std::log2(A);
  case Fn::Exp:        return std::exp(A);
  case Fn::Log:        return std::log(A);
  case Fn::Exp10:      return std::pow(10.0, A);
  case Fn::Log10:      return std::log10(A);
  case Fn::Pow:        return std::pow(A, B);
  case Fn::Remainder:  return std::fmod(A, B);
  case Fn::Sin:        return std::sin(A);
  case Fn::Cos:        return std::cos(A);
  case Fn::SinOfTurns: return sinOfTurns(A, 0);
  case Fn::CosOfTurns: return sinOfTurns(A, 1);
  default:             llvm_unreachable("not a library function");
  }
  // clang-format on
}

bool isRoundedExactly(const FloatFunction &F) {
  return F.Is <= Fn::Ldexp && isFloat(F.To);
}

bool needsSoftware(const FloatFunction &F) {
  if (!isRoundedExactly(F))
    return false;
  if (F.Is == Fn::Convert && bitWidth(F.From) > 53 && !isFloat(F.From))
    return F.To != F64 || F.Rounds != Rounding::Nearest;
  return F.Rounds != Rounding::Nearest &&
         !(F.Is == Fn::Convert && bitWidth(F.To) == 16 &&
           F.Rounds == Rounding::TowardZero);
}

/// Computes Count lanes from First on, in the host's type T.
template <typename T, unsigned Count> struct Batch {
  const FloatFunction &F;
  const std::array<WideLanes, 3> &Arguments;
  const unsigned First;
  const uint32_t Wanted;
  T (&In)[3][Count], (&Out)[Count];
  uint32_t (&Low)[Count], (&High)[Count];

  MIRFIX_INLINE void run(LaneValues &ToLow, LaneValues &ToHigh) {
    if (needsSoftware(F)) {
      each([&](unsigned I) { Low[I] = High[I] = 0; });
      inSoftware([](unsigned) { return true; });
    } else {
      for (unsigned I = 0, End = F.numArguments(); I < End; ++I)
        load(I, F.Is == Fn::Ldexp && I == 1 ? I32 : F.From);
      compute();
      store();
      mendTinyResults();
    }
    std::copy_n(Low, Count, ToLow.data() + First);
    if (bitWidth(F.To) > 32)
      std::copy_n(High, Count, ToHigh.data() + First);
  }

  template <typename Body> MIRFIX_INLINE static void each(Body Visit) {
    for (unsigned I = 0; I < Count; ++I)
      Visit(I);
  }
  MIRFIX_INLINE uint64_t bitsOf(unsigned Argument, unsigned I) const {
    return Make_64((*Arguments[Argument].High)[First + size_t(I)],
                   (*Arguments[Argument].Low)[First + size_t(I)]);
  }
  MIRFIX_INLINE void set(unsigned I, uint64_t Bits) {
    Low[I] = Lo_32(Bits);
    High[I] = Hi_32(Bits);
  }
  template <typename Predicate> MIRFIX_INLINE void inSoftware(Predicate Needs) {
    for (unsigned I = 0; I < Count; ++I)
      if ((Wanted >> I & 1) && Needs(I))
        set(I, computeFloatInSoftware(
                   F, {bitsOf(0, I), bitsOf(1, I), bitsOf(2, I)}));
  }
  static T smallestNormal(ValueType Type) {
    return powerOfTwo(1 - exponentBias(Type));
  }

  MIRFIX_INLINE void load(unsigned Argument, ValueType Type) {
    T *To = In[Argument];
    auto Decode = [&](auto Read) MIRFIX_INLINE {
      each([&](unsigned I)
               MIRFIX_INLINE { To[I] = Read(bitsOf(Argument, I)); });
    };
    if (sizeof(T) == 4 || Type == F32)
      Decode([](uint32_t X) { return bit_cast<float>(X); });
    else if (Type == F64)
      Decode([](uint64_t X) { return bit_cast<double>(X); });
    else if (Type == I32)
      Decode([](int32_t X) { return X; });
    else if (Type == F16)
      Decode([](uint32_t X) MIRFIX_INLINE { return decodeNarrow(X, F16); });
    else if (Type == BF16)
      Decode([](uint32_t X) { return bit_cast<float>(X << 16); });
    else if (isSigned(Type))
      Decode([&](uint64_t X) { return SignExtend64(X, bitWidth(Type)); });
    else
      Decode([&](uint64_t X) { return X & bitMask(Type); });
    if (!F.FlushesInputs || !isFloat(Type))
      return;
    T Least = smallestNormal(Type);
    each([&](unsigned I) MIRFIX_INLINE {
      To[I] = std::abs(To[I]) < Least ? std::copysign(T(0), To[I]) : To[I];
    });
  }

  MIRFIX_INLINE void compute() {
    const T *A = In[0], *B = In[1], *C = In[2];
    auto Map = [&](auto Result) MIRFIX_INLINE {
      each([&](unsigned I) MIRFIX_INLINE { Out[I] = Result(I); });
    };
    auto Least = [](T X, T Y) MIRFIX_INLINE {
      return X < Y || std::isnan(Y) || (X == Y && std::signbit(X)) ? X : Y;
    };
#define MIRFIX_MAP(EXPRESSION)                                                 \
  Map([&](unsigned I) MIRFIX_INLINE { return EXPRESSION; })
    // clang-format off
    switch (F.Is) {
    case Fn::Convert: return MIRFIX_MAP(A[I]);
    case Fn::Add:     return MIRFIX_MAP(A[I] + B[I]);
    case Fn::Mul:     return MIRFIX_MAP(A[I] * B[I]);
    case Fn::Div:     return MIRFIX_MAP(A[I] / B[I]);
    case Fn::Fma:     return MIRFIX_MAP(std::fma(A[I], B[I], C[I]));
    case Fn::Min:     return MIRFIX_MAP(Least(A[I], B[I]));
    case Fn::Max:     return MIRFIX_MAP(-Least(-A[I], -B[I]));
    // clang-format on
    case Fn::ScaledFma: {
      T Scale = powerOfTwo(sizeof(T) == 8 ? 128 : 64);
      return MIRFIX_MAP(std::fma(A[I], B[I], C[I]) *
                        (std::abs(C[I]) >= 2 ? Scale : 1 / Scale));
    }
    case Fn::Compare: {
      auto If = [&](Relation R) -> T { return (F.Relations & R) != 0; };
      T IfLess = If(Less), IfEqual = If(Equal), IfGreater = If(Greater),
        Otherwise = If(Unordered);
      return MIRFIX_MAP(A[I] < B[I]    ? IfLess
                        : A[I] == B[I] ? IfEqual
                        : A[I] > B[I]  ? IfGreater
                                       : Otherwise);
    }
    case Fn::Integral:
      if (F.Rounds == Rounding::Nearest)
        return MIRFIX_MAP(std::nearbyint(A[I]));
      if (F.Rounds == Rounding::Up)
        return MIRFIX_MAP(std::ceil(A[I]));
      if (F.Rounds == Rounding::Down)
        return MIRFIX_MAP(std::floor(A[I]));
      if (F.Rounds == Rounding::TowardZero)
        return MIRFIX_MAP(std::trunc(A[I]));
      [[fallthrough]];
    default:
      B = F.numArguments() > 1 ? B : A;
      return MIRFIX_MAP(Wanted >> I & 1 ? libraryFunction(F, A[I], B[I]) : 0);
    }
#undef MIRFIX_MAP
  }

  MIRFIX_INLINE void store() {
    auto Encode = [&](auto Write) MIRFIX_INLINE {
      uint64_t NaN = arithmeticNaN(F.To);
      each([&](unsigned I) MIRFIX_INLINE {
        auto Bits = Write(Out[I]);
        set(I, std::isnan(Out[I]) ? decltype(Bits)(NaN) : Bits);
      });
    };
    if (F.Is == Fn::Compare)
      each([&](unsigned I) MIRFIX_INLINE { Low[I] = Out[I] != 0; });
    else if (sizeof(T) == 4 || F.To == F32)
      Encode([](float X) { return bit_cast<uint32_t>(X); });
    else if (F.To == F64)
      Encode([](double X) { return bit_cast<uint64_t>(X); });
    else if (isFloat(F.To))
      Encode([&, Truncates = F.Is == Fn::Convert &&
                             F.Rounds == Rounding::TowardZero](double X)
                 MIRFIX_INLINE {
                   return encodeNarrow(std::isnan(X) ? 0 : X, F.To, Truncates);
                 });
    else
      each([&](unsigned I) MIRFIX_INLINE { set(I, toInteger(Out[I], F.To)); });
  }

  MIRFIX_INLINE void mendTinyResults() {
    if (!F.FlushesResult && F.Is != Fn::ScaledFma)
      return;
    uint64_t Least = uint64_t(1) << fractionWidth(F.To), Sign = signBit(F.To);
    auto SizeOf = [&](unsigned I) MIRFIX_INLINE {
      return Make_64(High[I], Low[I]) & ~Sign;
    };
    // Scaling has rounded a denormal twice, or come after an overflow.
    if (F.Is == Fn::ScaledFma)
      return inSoftware([&](unsigned I) {
        return SizeOf(I) <= Least || SizeOf(I) == infinityBits(F.To);
      });
    bool AnyAtTheEdge = false;
    each([&](unsigned I) MIRFIX_INLINE {
      AnyAtTheEdge |= SizeOf(I) == Least;
      set(I, Make_64(High[I], Low[I]) & (SizeOf(I) < Least ? Sign : ~0ULL));
    });
    if (AnyAtTheEdge && isRoundedExactly(F))
      inSoftware([&](unsigned I) { return SizeOf(I) == Least; });
  }
};

template <typename T, unsigned Count>
MIRFIX_INLINE inline void runBatch(const FloatFunction F,
                                   const std::array<WideLanes, 3> &Arguments,
                                   unsigned First, uint32_t Wanted,
                                   LaneValues &ToLow, LaneValues &ToHigh) {
  T In[3][Count], Out[Count];
  uint32_t Low[Count], High[Count];
  Batch<T, Count>{F, Arguments, First, Wanted, In, Out, Low, High}.run(ToLow,
                                                                       ToHigh);
}

/// Whether floats serve, and not only doubles.
bool isSingle(const FloatFunction &F) {
  return F.From == F32 && F.Is != Fn::Ldexp &&
         (F.To == F32 || F.Is == Fn::Compare);
}

MIRFIX_LANE_LOOPS void
computeHalfWave(const FloatFunction &F,
                const std::array<WideLanes, 3> &Arguments, unsigned First,
                uint32_t Wanted, LaneValues &Low, LaneValues &High) {
  if (isSingle(F))
    runBatch<float, 32>(F, Arguments, First, Wanted, Low, High);
  else
    runBatch<double, 32>(F, Arguments, First, Wanted, Low, High);
}

} // namespace

void computeFloatLanes(const FloatFunction &F,
                       const std::array<WideLanes, 3> &Arguments,
                       LaneSelection Lanes, LaneValues &Low, LaneValues &High) {
  for (unsigned First = 0; First < Lanes.Count; First += 32)
    if (uint32_t Wanted = Lanes.Wanted >> First)
      computeHalfWave(F, Arguments, First, Wanted, Low, High);
}

uint64_t computeFloat(const FloatFunction &F,
                      std::array<uint64_t, 3> Arguments) {
  LaneValues Words[6], Low, High;
  std::array<WideLanes, 3> Lanes;
  for (auto [I, Bits] : enumerate(Arguments)) {
    Words[2 * I][0] = Lo_32(Bits);
    Words[2 * I + 1][0] = Hi_32(Bits);
    Lanes[I] = {&Words[2 * I], &Words[2 * I + 1]};
  }
  High[0] = 0;
  if (isSingle(F))
    runBatch<float, 1>(F, Lanes, 0, 1, Low, High);
  else
    runBatch<double, 1>(F, Lanes, 0, 1, Low, High);
  return Make_64(High[0], Low[0]);
}

} // namespace mirfix
