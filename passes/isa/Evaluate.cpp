// The integer operations. Sources are first extended to 64 bits as their types
// say, so one formula serves every width.

#include "passes/isa/Evaluate.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace mirfix {
namespace {

using enum Operation;
using U = uint64_t;

U lowBits(unsigned Count) { return maskTrailingOnes<U>(Count); }

MIRFIX_LANE_LOOPS void extend(U *Values, unsigned Count, ValueType Type) {
  U Mask = lowBits(bitWidth(Type));
  U Sign = isSigned(Type) ? Mask / 2 + 1 : 0;
  for (unsigned I = 0; I < Count; ++I)
    Values[I] = ((Values[I] & Mask) ^ Sign) - Sign;
}

U extractField(U Value, unsigned Offset, unsigned Width, bool Signed) {
  if (Width == 0)
    return 0;
  Width = std::min(Width, 64U);
  return Signed ? SignExtend64(static_cast<int64_t>(Value) >> Offset, Width)
                : (Value >> Offset) & lowBits(Width);
}

U permuteBytes(U Bytes, U Selectors) {
  U Result = 0;
  for (unsigned Shift = 0; Shift < 32; Shift += 8) {
    unsigned Selector = (Selectors >> Shift) & 0xff;
    U Byte = Selector == 12 ? 0 : 0xff;
    if (Selector < 8)
      Byte = (Bytes >> (Selector * 8)) & 0xff;
    else if (Selector < 12) // The sign of one of the four halves.
      Byte *= (Bytes >> ((Selector - 8) * 16 + 15)) & 1;
    Result |= Byte << Shift;
  }
  return Result;
}

class IntegerEvaluator {
public:
  IntegerEvaluator(const Semantics &S, const LaneBatch &Lanes)
      : S(S), Lanes(Lanes), Width(bitWidth(S.Sources[0].Type)),
        Signed(isSigned(S.Sources[0].Type)), Bias(Signed ? U(1) << 63 : 0) {}

  MIRFIX_LANE_LOOPS void computeResults() const;
  MIRFIX_LANE_LOOPS U computeFlags() const;
  void saturate() const;

private:
  template <typename Formula>
  [[gnu::always_inline]] void each(Formula Compute) const {
    auto [A, B, C] = Lanes.Sources;
    U *Results = Lanes.Results;
    for (unsigned I = 0, Count = Lanes.Count; I < Count; ++I) {
      if constexpr (std::is_invocable_v<Formula, U>)
        Results[I] = Compute(A[I]);
      else if constexpr (std::is_invocable_v<Formula, U, U>)
        Results[I] = Compute(A[I], B[I]);
      else
        Results[I] = Compute(A[I], B[I], C[I]);
    }
  }

  /// Makes the incoming flag the source C.
  void spreadFlags() const {
    U Flags = Lanes.FlagsIn;
    U *C = Lanes.Sources[2];
    for (U I = 0, Count = Lanes.Count; I < Count; ++I)
      C[I] = Flags >> I & 1;
  }

  template <typename Predicate>
  [[gnu::always_inline]] U lanesWhere(Predicate Holds) const {
    U Flags = 0;
    for (U I = 0, Count = Lanes.Count; I < Count; ++I)
      Flags |= U(Holds(I) ? 1 : 0) << I;
    return Flags;
  }

  bool less(U A, U B) const { return (A ^ Bias) < (B ^ Bias); }
  U min(U A, U B) const { return less(A, B) ? A : B; }
  U max(U A, U B) const { return less(A, B) ? B : A; }
  bool related(U A, U B) const {
    return S.Relations >> ((A == B) + 2 * less(B, A)) & 1;
  }
  /// Whether the exact result is outside the range of its type.
  bool overflows(U Exact) const {
    unsigned Bits = bitWidth(S.Result);
    return (Exact + (U(Signed) << (Bits - 1))) & ~lowBits(Bits);
  }

  const Semantics &S;
  const LaneBatch &Lanes;
  const unsigned Width;
  const bool Signed;
  const U Bias;
};

MIRFIX_LANE_LOOPS void IntegerEvaluator::computeResults() const {
  const unsigned Wrap = bitWidth(S.Result) - 1;
  if (S.FlagIn)
    spreadFlags();
  // clang-format off
  switch (S.Op) {
  case Mov:
  case Convert:   return each([](U A) { return A; });
  case Not:       return each([](U A) { return ~A; });
  case And:       return each([](U A, U B) { return A & B; });
  case Or:        return each([](U A, U B) { return A | B; });
  case Xor:       return each([](U A, U B) { return A ^ B; });
  case AndN2:     return each([](U A, U B) { return A & ~B; });
  case OrN2:      return each([](U A, U B) { return A | ~B; });
  case Nand:      return each([](U A, U B) { return ~(A & B); });
  case Nor:       return each([](U A, U B) { return ~(A | B); });
  case Xnor:      return each([](U A, U B) { return ~(A ^ B); });
  case Add:       return each([](U A, U B) { return A + B; });
  case Sub:       return each([](U A, U B) { return A - B; });
  case Add3:
  case AddCarry:  return each([](U A, U B, U C) { return A + B + C; });
  case SubBorrow: return each([](U A, U B, U F) { return A - B - F; });
  case Mul:       return each([](U A, U B) { return A * B; });
  case MulHi:     return each([](U A, U B) { return (A * B) >> 32; });
  case Mad:       return each([](U A, U B, U C) { return A * B + C; });
  case Shl:       return each([=](U A, U B) { return A << (B & Wrap); });
  case LShr:      return each([=](U A, U B) { return A >> (B & Wrap); });
  case AShr:      return each([=](int64_t A, U B) { return A >> (B & Wrap); });
  case Bfi:       return each([](U A, U B, U C) { return (A & B) | (~A & C); });
  case Pack:      return each([](U A, U B) { return A | B << 16; });
  case SetBit:    return each([](U A, U B) { return A | U(1) << B % 32; });
  case ClearBit:  return each([](U A, U B) { return A & ~(U(1) << B % 32); });
  case Or3:       return each([](U A, U B, U C) { return A | B | C; });
  case Xor3:      return each([](U A, U B, U C) { return A ^ B ^ C; });
  case ShlAdd:    return each([](U A, U B, U C) { return (A << B % 32) + C; });
  case AddShl:    return each([](U A, U B, U C) { return (A + B) << C % 32; });
  case ShlOr:     return each([](U A, U B, U C) { return (A << B % 32) | C; });
  case AndOr:     return each([](U A, U B, U C) { return (A & B) | C; });
  case XorAdd:    return each([](U A, U B, U C) { return (A ^ B) + C; });
  case Select:    return each([](U A, U B, U F) { return B ^ ((A ^ B) & -F); });
  case Abs:       return each([](int64_t A) { return std::abs(A); });
  case Min:       return each([&](U A, U B) { return min(A, B); });
  case Max:       return each([&](U A, U B) { return max(A, B); });
  case Min3:      return each([&](U A, U B, U C) { return min(min(A, B), C); });
  case Max3:      return each([&](U A, U B, U C) { return max(max(A, B), C); });
  // clang-format on
  case PackLowHigh:
    return each([](U A, U B) { return A | (B & 0xffff0000); });
  case PackHighHigh:
    return each([](U A, U B) { return A >> 16 | (B & 0xffff0000); });
  case Med3:
    return each(
        [&](U A, U B, U C) { return max(min(A, B), min(max(A, B), C)); });
  case Bfe:
    return each(
        [&](U A, U B, U C) { return extractField(A, B % 32, C % 32, Signed); });
  case BfePacked:
    return each([&](U A, U B) {
      return extractField(A, B & Wrap, (B >> 16) & 0x7f, Signed);
    });
  case Bfm:
    return each([=](U A, U B) { return lowBits(A & Wrap) << (B & Wrap); });
  case AlignBit:
    return each([](U A, U B, U C) { return (A << 32 | B) >> C % 32; });
  case Perm:
    return each([](U A, U B, U C) { return permuteBytes(A << 32 | B, C); });
  case BitReverse:
    return each([&](U A) { return reverseBits(A) >> (64 - Width); });
  case PopCount:
    return each([&](U A, U B) { return popcount(A) + (S.IsVector ? B : 0); });
  case FirstHighBit:
    return each([&](U A) {
      A = less(A, 0) ? ~A : A;
      return A ? countl_zero(A) - (64 - Width) : ~U(0);
    });
  case FirstLowBit:
    return each([](U A) { return A ? countr_zero(A) : -1; });
  case WholeQuads:
    return each(wholeQuads);
  case Compare:
  case BitTest:
    return each([](U) { return 0; });
  default:
    llvm_unreachable("not an integer operation");
  }
}

MIRFIX_LANE_LOOPS U IntegerEvaluator::computeFlags() const {
  const U *A = Lanes.Sources[0], *B = Lanes.Sources[1], *C = Lanes.Sources[2];
  const U *Exact = Lanes.Results;
  switch (S.Op) {
  case Add:
  case Sub:
  case AddCarry:
  case SubBorrow:
    return lanesWhere([&](unsigned I) { return overflows(Exact[I]); });
  case Mad:
    return lanesWhere([&](unsigned I) {
      bool Carry = Exact[I] < C[I];
      return Carry ^ less(A[I] * B[I], 0) ^ less(C[I], 0);
    });
  case Min:
    return lanesWhere([&](unsigned I) { return less(A[I], B[I]); });
  case Max:
    return lanesWhere([&](unsigned I) { return less(B[I], A[I]); });
  case Compare:
    return lanesWhere([&](unsigned I) { return related(A[I], B[I]); });
  case BitTest:
    return lanesWhere(
        [&](unsigned I) { return related(A[I] >> B[I] % Width & 1, 0); });
  default:
    return lanesWhere(
        [&](unsigned I) { return Exact[I] & lowBits(bitWidth(S.Result)); });
  }
}

void IntegerEvaluator::saturate() const {
  unsigned Bits = bitWidth(S.Result);
  int64_t Lowest = Signed ? minIntN(Bits) : 0;
  int64_t Highest = Signed ? maxIntN(Bits) : maxUIntN(Bits);
  for (unsigned I = 0; I < Lanes.Count; ++I)
    Lanes.Results[I] = std::clamp<int64_t>(Lanes.Results[I], Lowest, Highest);
}

U evaluateIntegerLanes(const Semantics &S, const Controls &With,
                       const LaneBatch &Lanes) {
  for (unsigned I = 0; I < S.NumSources; ++I)
    if (bitWidth(S.Sources[I].Type) < 64)
      extend(Lanes.Sources[I], Lanes.Count, S.Sources[I].Type);

  IntegerEvaluator Evaluator(S, Lanes);
  Evaluator.computeResults();
  U Flags = S.FlagOut || S.WritesExec ? Evaluator.computeFlags() : 0;
  if (With.Clamp && S.Result != ValueType::None && bitWidth(S.Result) < 64)
    Evaluator.saturate();
  return Flags;
}

} // namespace

uint64_t evaluateLanes(const Semantics &S, const Controls &With,
                       const LaneBatch &Lanes) {
  bool HasFloats = isFloat(S.Result) || isFloat(S.Sources[0].Type);
  return HasFloats && S.Op != Pack ? evaluateFloatLanes(S, With, Lanes)
                                   : evaluateIntegerLanes(S, With, Lanes);
}

Evaluated evaluate(const Semantics &S, std::array<uint64_t, 3> Sources,
                   bool FlagIn) {
  U Result = 0;
  U Flag = evaluateLanes(
      S, {}, {1, {&Sources[0], &Sources[1], &Sources[2]}, FlagIn, &Result});
  return {Result & lowBits(bitWidth(S.Result)), Flag != 0};
}

} // namespace mirfix
