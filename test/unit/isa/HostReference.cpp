#include "test/unit/isa/HostReference.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <sstream>

namespace mirfix {
namespace {

using U8 = uint8_t;
using U16 = uint16_t;
using U32 = uint32_t;
using U64 = uint64_t;
using I8 = int8_t;
using I16 = int16_t;
using I32 = int32_t;
using I64 = int64_t;
using F16 = _Float16;
using Big = __int128;

/// By stem, with or without the letters of its unit.
std::map<std::string, HostFunction> Table;
/// Of the call in progress.
const HostInputs *Current;

template <typename T> T from(U64 Bits) {
  T Value;
  std::memcpy(&Value, &Bits, sizeof(T));
  return Value;
}
template <typename T> U64 bits(T Value) {
  U64 Bits = 0;
  std::memcpy(&Bits, &Value, sizeof(T));
  return Bits;
}
template <typename T> T limited(Big X) {
  return std::clamp<Big>(X, std::numeric_limits<T>::min(),
                         std::numeric_limits<T>::max());
}
/// The flag says that it does not fit.
template <typename T> HostResult exact(Big X) {
  return {bits(T(X)), T(X) != X, bits(limited<T>(X))};
}
template <typename T> T truncated(double X) {
  return std::isnan(X) ? 0 : limited<T>(Big(std::clamp(X, -1e20, 1e20)));
}
template <typename T> U32 pair(T Low, T High) {
  return bits(Low) | bits(High) << 8 * sizeof(T);
}
const HostResult Missing = {.IsMissing = true};

template <typename R, typename... T, typename Body>
void def(const std::string &Stems, Body Compute) {
  std::istringstream Names(Stems);
  for (std::string Name; Names >> Name;)
    Table[Name] = [=](const HostInputs &In) -> HostResult {
      Current = &In;
      size_t Next = 0;
      auto Found =
          std::apply(Compute, std::tuple<T...>{from<T>(In.Sources[Next++])...});
      if constexpr (std::is_same_v<decltype(Found), HostResult>)
        return Found;
      else
        return {bits(R(Found)), bits(R(Found)) != 0};
    };
}

/// For sources and a result that all have the type T.
template <typename T, typename Body>
void typed(const std::string &Stems, const char *Suffix, Body Compute) {
  std::istringstream Names(Stems);
  for (std::string Name; Names >> Name;) {
    Name += Suffix;
    if constexpr (std::is_invocable_v<Body, T>)
      def<T, T>(Name, Compute);
    else if constexpr (std::is_invocable_v<Body, T, T>)
      def<T, T, T>(Name, Compute);
    else
      def<T, T, T, T>(Name, Compute);
  }
}
template <typename Body> void onBits(const std::string &Stems, Body Compute) {
  typed<U16>(Stems, "_B16", Compute);
  typed<U32>(Stems, "_B32", Compute);
  typed<U64>(Stems, "_B64", Compute);
}
template <typename Body>
void onIntegers(const std::string &Stems, Body Compute) {
  typed<U16>(Stems, "_U16", Compute);
  typed<U32>(Stems, "_U32", Compute);
  typed<U64>(Stems, "_U64", Compute);
  typed<I16>(Stems, "_I16", Compute);
  typed<I32>(Stems, "_I32", Compute);
  typed<I64>(Stems, "_I64", Compute);
}
template <typename Body> void onFloats(const std::string &Stems, Body Compute) {
  typed<F16>(Stems, "_F16", Compute);
  typed<float>(Stems, "_F32", Compute);
  typed<double>(Stems, "_F64", Compute);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define F1(EXPRESSION) []<typename T>(T A) { return EXPRESSION; }
#define F2(EXPRESSION)                                                         \
  []([[maybe_unused]] auto A, [[maybe_unused]] auto B) {                       \
    using T [[maybe_unused]] = decltype(A);                                    \
    return EXPRESSION;                                                         \
  }
#define F3(EXPRESSION)                                                         \
  [](auto A, auto B, auto C) {                                                 \
    using T [[maybe_unused]] = decltype(A);                                    \
    return EXPRESSION;                                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <typename T> constexpr unsigned Width = 8 * sizeof(T);

Big element(U64 Word, unsigned Offset, unsigned Size, bool Signed) {
  Big Value = Big(Word) >> Offset & ((Big(1) << Size) - 1);
  return Signed && Size && Value >> (Size - 1) ? Value - (Big(1) << Size)
                                               : Value;
}
template <typename T> Big field(T A, unsigned Offset, unsigned Size) {
  return element(U64(I64(A >> Offset)), 0, std::min(Size, 64U),
                 std::is_signed_v<T>);
}
template <typename Body> U64 bitByBit(unsigned Count, Body BitAt) {
  U64 Result = 0;
  for (unsigned I = 0; I < Count; ++I)
    Result |= U64(BitAt(I) & 1) << I;
  return Result;
}
template <typename Body> Big sumOver(unsigned Size, Body TermAt) {
  Big Sum = 0;
  for (unsigned Offset = 0; Offset < 32; Offset += Size)
    Sum += TermAt(Offset);
  return Sum;
}
Big distances(U32 A, U32 B, unsigned Size, bool SkipsZero = false) {
  return sumOver(Size, [&](unsigned At) {
    I64 X = element(A, At, Size, false), Y = element(B, At, Size, false);
    return SkipsZero && !Y ? 0 : std::abs(X - Y);
  });
}
template <typename T>
void dot(const std::string &Stems, unsigned Size, bool Signed) {
  def<T, U32, U32, T>(Stems, [=](U32 A, U32 B, T C) {
    return exact<T>(C + sumOver(Size, [&](unsigned At) {
                      return element(A, At, Size, Signed) *
                             element(B, At, Size, Signed);
                    }));
  });
}
U8 permutedByte(U64 Bytes, U8 Selector) {
  if (Selector >= 12)
    return Selector == 12 ? 0 : 0xff;
  return Selector < 8 ? Bytes >> 8 * Selector
                      : -(Bytes >> (16 * (Selector - 8) + 15) & 1);
}

void defineBits() {
  onBits("MOV ACCVGPR_READ ACCVGPR_WRITE ACCVGPR_MOV", F1(A));
  def<U32, U32>("MOVK_I32 AV_MOV_B32_IMM_PSEUDO INVERSE_BALLOT_U32", F1(A));
  def<U64, U64>("MOV_B64_IMM_PSEUDO MOV_B64_PSEUDO AV_MOV_B64_IMM_PSEUDO "
                "MOV_B64_DPP_PSEUDO INVERSE_BALLOT_U64",
                F1(A));
  def<U64, U32, U32>("PK_MOV_B32", F2(A | U64(B) << 32));
  onBits("CMOV", F1(Current->Flag ? A : Current->Old));
  Table["CMOVK_I32"] = Table["CMOV_B32"];
  onBits("CSELECT", F2(Current->Flag ? A : B));
  onBits("CNDMASK", F2(Current->Flag ? B : A));
  Table["CNDMASK_B64_PSEUDO"] = Table["CNDMASK_B64"];
  onBits("NOT", F1(~A));
  onBits("AND", F2(A & B));
  onBits("OR", F2(A | B));
  onBits("XOR", F2(A ^ B));
  onBits("ANDN2", F2(A & ~B));
  onBits("ORN2", F2(A | ~B));
  onBits("NAND", F2(~(A & B)));
  onBits("NOR", F2(~(A | B)));
  onBits("XNOR", F2(~(A ^ B)));
  onBits("OR3", F3(A | B | C));
  onBits("XOR3", F3(A ^ B ^ C));
  onBits("AND_OR", F3((A & B) | C));
  onBits("BFI BITOP3", F3(C ^ (A & (B ^ C))));
  onBits("LSHL", F2(U64(A) << B % Width<T>));
  onBits("LSHR", F2(A >> B % Width<T>));
  onIntegers("ASHR", F2(A >> U32(B) % Width<T>));
  onBits("LSHLREV", F2(U64(B) << A % Width<T>));
  onBits("LSHRREV", F2(B >> A % Width<T>));
  onIntegers("ASHRREV", F2(B >> U32(A) % Width<T>));
  onBits("LSHL_OR", F3(U64(A) << B % 32 | C));
  def<U32, U32, U32, U32>("LSHL_ADD_U32", F3((A << B % 32) + C));
  def<U64, U64, U32, U64>("LSHL_ADD_U64", F3((A << B % 8) + C));
  def<U32, U32, U32, U32>("ADD_LSHL_U32", F3((A + B) << C % 32));
  for (int N : {1, 2, 3, 4})
    def<U32, U32, U32>(
        "LSHL" + std::to_string(N) + "_ADD_U32",
        [=](U32 A, U32 B) { return exact<U32>((Big(A) << N) + B); });
  onIntegers("S_BFE", F2(field(A, U32(B) % Width<T>, U32(B) >> 16 & 127)));
  onIntegers("V_BFE", F3(field(A, U32(B) % Width<T>, U32(C) % 32)));
  onBits("BFM", F2(((U64(1) << A % Width<T>)-1) << B % Width<T>));
  onBits("ALIGNBIT", F3((U64(A) << 32 | B) >> C % 32));
  onBits("ALIGNBYTE", F3((U64(A) << 32 | B) >> C % 4 * 8));
  onBits("PERM", F3(sumOver(8, [&](unsigned At) {
           return U64(permutedByte(U64(A) << 32 | B, U64(C) >> At)) << At;
         })));
  def<U32, U16, U16>("PACK_LL_B32_B16 PACK_B32_F16", F2(pair(A, B)));
  def<U32, U32, U32>("PACK_HL_B32_B16", F2(pair<U16>(A >> 16, B)));
  def<U32, U32, U32>("PACK_LH_B32_B16", F2(pair<U16>(A, B >> 16)));
  def<U32, U32, U32>("PACK_HH_B32_B16", F2(pair<U16>(A >> 16, B >> 16)));
  onBits("BITSET0", F2(B & ~(U64(1) << A % Width<T>)));
  onBits("BITSET1", F2(B | U64(1) << A % Width<T>));
  onBits("BITCMP0", F2(~A >> B % Width<T> & 1));
  onBits("BITCMP1", F2(A >> B % Width<T> & 1));
  onBits("BREV BFREV", F1(bitByBit(Width<T>, [&](unsigned I) {
           return A >> (Width<T> - 1 - I);
         })));
  def<U64, U32>("BITREPLICATE_B64_B32",
                F1(bitByBit(64, [&](unsigned I) { return A >> I / 2; })));
  onBits("WQM", F1(bitByBit(Width<T>, [&](unsigned I) {
           return (A >> I / 4 * 4 & 15) != 0;
         })));
  onBits("QUADMASK", F1(bitByBit(Width<T> / 4, [&](unsigned I) {
           return (A >> I * 4 & 15) != 0;
         })));
  def<U32, U32>("PRNG_B32", F1(I32(A) < 0 ? 2 * A ^ 0xc5 : 2 * A));
  onBits("BCNT1_I32", F1(std::popcount(A)));
  onBits("BCNT0_I32", F1(std::popcount(T(~A))));
  onBits("BCNT_U32", F2(std::popcount(A) + B));
  onBits("FLBIT_I32", F1(A ? std::countl_zero(A) : ~0U));
  onBits("FF1_I32 FFBL", F1(A ? std::countr_zero(A) : ~0U));
  onBits("FF0_I32", F1(T(~A) ? std::countr_one(A) : ~0U));
  Table["FFBH_U32"] = Table["FLBIT_I32_B32"];
  auto SignBits =
      F1(A && T(~A) ? std::max(std::countl_zero(A), std::countl_one(A)) : -1);
  def<U32, U32>("FLBIT_I32 FFBH_I32", SignBits);
  def<U32, U64>("FLBIT_I32_I64", SignBits);
}

void defineIntegers() {
  def<I32, I8>("SEXT_I32_I8", F1(A));
  def<I32, I16>("SEXT_I32_I16 CVT_I32_I16", F1(A));
  def<U32, U16>("CVT_U32_U16", F1(A));
  def<U32, I32, I32>("CVT_PK_I16_I32",
                     F2(pair(limited<I16>(A), limited<I16>(B))));
  def<U32, U32, U32>("CVT_PK_U16_U32",
                     F2(pair(limited<U16>(A), limited<U16>(B))));
  def<U16, I32>("SAT_PK_U8_I16",
                F1(pair(limited<U8>(I16(A)), limited<U8>(A >> 16))));
  def<U16, I32, I32, U32>("ASHR_PK_I8_I32", F3(pair(limited<I8>(A >> C % 32),
                                                    limited<I8>(B >> C % 32))));
  def<U16, I32, I32, U32>("ASHR_PK_U8_I32", F3(pair(limited<U8>(A >> C % 32),
                                                    limited<U8>(B >> C % 32))));
  onIntegers("ADD ADD_CO ADD_NC ADDK", F2(exact<T>(Big(A) + B)));
  onIntegers("SUB SUB_CO SUB_NC", F2(exact<T>(Big(A) - B)));
  onIntegers("SUBREV SUBREV_CO", F2(exact<T>(Big(B) - A)));
  onIntegers("ADDC", F2(exact<T>(Big(A) + B + Current->Flag)));
  onIntegers("SUBB", F2(exact<T>(Big(A) - B - Current->Flag)));
  onIntegers("SUBBREV", F2(exact<T>(Big(B) - A - Current->Flag)));
  for (auto [Pseudo, Real] : {std::pair{"ADD_U64_PSEUDO", "ADD_U64"},
                              {"SUB_U64_PSEUDO", "SUB_U64"},
                              {"UADDO_PSEUDO", "ADD_U32"},
                              {"USUBO_PSEUDO", "SUB_U32"},
                              {"ADD_CO_PSEUDO", "ADDC_U32"},
                              {"SUB_CO_PSEUDO", "SUBB_U32"}})
    Table[Pseudo] = Table[Real];
  onIntegers("ADD3", F3(U64(A) + B + C));
  onIntegers("XAD", F3(U64(A ^ B) + C));
  def<U32, I32>("ABS_I32", F1(std::abs(I64(A))));
  def<U32, U32, U32>("ABSDIFF_I32", F2(std::abs(I64(I32(A - B)))));
  def<U32, U32, U32, U32>("SAD_U8", F3(exact<U32>(distances(A, B, 8) + C)));
  def<U32, U32, U32, U32>("SAD_U16", F3(exact<U32>(distances(A, B, 16) + C)));
  def<U32, U32, U32, U32>("SAD_U32", F3(exact<U32>(distances(A, B, 32) + C)));
  def<U32, U32, U32, U32>("SAD_HI_U8",
                          F3(exact<U32>((distances(A, B, 8) << 16) + C)));
  def<U32, U32, U32, U32>("MSAD_U8",
                          F3(exact<U32>(distances(A, B, 8, true) + C)));
  def<U32, U32, U32, U32>(
      "LERP_U8", F3(sumOver(8, [&](unsigned At) {
        return (U8(A >> At) + U8(B >> At) + (C >> At & 1)) >> 1 << At;
      })));
  onIntegers("MUL MUL_LO MULK", F2(U64(A) * U64(B)));
  Table["MUL_U64_U32_PSEUDO"] = Table["MUL_I64_I32_PSEUDO"] = Table["MUL_U64"];
  def<U32, U32, U32>("MUL_HI_U32", F2(Big(A) * B >> 32));
  def<I32, I32, I32>("MUL_HI_I32", F2(Big(A) * B >> 32));
  def<U32, U32, U32>("MUL_U32_U24",
                     F2(exact<T>(field(A, 0, 24) * field(B, 0, 24))));
  def<I32, I32, I32>("MUL_I32_I24",
                     F2(exact<T>(field(A, 0, 24) * field(B, 0, 24))));
  def<U32, U32, U32>("MUL_HI_U32_U24",
                     F2(field(A, 0, 24) * field(B, 0, 24) >> 32));
  def<I32, I32, I32>("MUL_HI_I32_I24",
                     F2(field(A, 0, 24) * field(B, 0, 24) >> 32));
  def<U32, U32, U32, U32>("MAD_U32_U24",
                          F3(exact<T>(field(A, 0, 24) * field(B, 0, 24) + C)));
  def<I32, I32, I32, I32>("MAD_I32_I24",
                          F3(exact<T>(field(A, 0, 24) * field(B, 0, 24) + C)));
  auto Mad = F3(exact<decltype(C)>(Big(A) * B + C));
  def<U16, U16, U16, U16>("MAD_U16", Mad);
  def<I16, I16, I16, I16>("MAD_I16", Mad);
  def<U32, U16, U16, U32>("MAD_U32_U16", Mad);
  def<I32, I16, I16, I32>("MAD_I32_I16", Mad);
  auto WideMad =
      F3((HostResult{U64(Big(A) * B + C), ((Big(A) * B + C) >> 64 & 1) != 0}));
  def<U64, U32, U32, U64>("MAD_U64_U32", WideMad);
  def<I64, I32, I32, I64>("MAD_I64_I32", WideMad);
  dot<U32>("DOT2_U32_U16", 16, false);
  dot<U32>("DOT4_U32_U8", 8, false);
  dot<U32>("DOT8_U32_U4", 4, false);
  dot<I32>("DOT2_I32_I16 DOT2C_I32_I16", 16, true);
  dot<I32>("DOT4_I32_I8 DOT4C_I32_I8", 8, true);
  dot<I32>("DOT8_I32_I4 DOT8C_I32_I4", 4, true);
  dot<I32>("DOT4_I32_IU8", 8, false);
  dot<I32>("DOT8_I32_IU4", 4, false);
  onIntegers("MIN", F2((HostResult{bits(std::min(A, B)), A < B})));
  onIntegers("MAX", F2((HostResult{bits(std::max(A, B)), A > B})));
  onIntegers("MIN3", F3(std::min({A, B, C})));
  onIntegers("MAX3", F3(std::max({A, B, C})));
  onIntegers("MED3", F3(std::clamp(A, std::min(B, C), std::max(B, C))));
  onIntegers("MINMAX", F3(std::max(std::min(A, B), C)));
  onIntegers("MAXMIN", F3(std::min(std::max(A, B), C)));
}

template <typename T>
constexpr int Digits = sizeof(T) == 2   ? 10
                       : sizeof(T) == 4 ? 23
                                        : 52;
template <typename T> bool isNaN(T X) { return std::isnan(double(X)); }
template <typename T> bool isSignalling(T X) {
  return isNaN(X) && !(bits(X) >> (Digits<T> - 1) & 1);
}
template <typename T> bool isDenormal(T X) {
  return X != 0 && std::abs(double(X)) < double(from<T>(U64(1) << Digits<T>));
}
template <typename T> T flushed(T X) {
  return isDenormal(X) ? T(std::copysign(0.0, double(X))) : X;
}
template <typename T> T fused(T A, T B, T C) {
  using Wide = std::conditional_t<sizeof(T) == 4, float, double>;
  return T(std::fma(Wide(A), Wide(B), Wide(C)));
}
template <typename T> T mad(T A, T B, T C) {
  return flushed(T(double(flushed(T(double(flushed(A)) * double(flushed(B))))) +
                   double(flushed(C))));
}
template <typename T> T minimum(T A, T B) {
  return isNaN(A) || isNaN(B) ? T(NAN)
         : A == B             ? from<T>(bits(A) | bits(B))
         : A < B              ? A
                              : B;
}
template <typename T> T maximum(T A, T B) { return -minimum<T>(-A, -B); }
template <typename T> T least(T A, T B) {
  if (isSignalling(A) || isSignalling(B))
    return T(NAN);
  return isNaN(A) ? B : isNaN(B) ? A : minimum(A, B);
}
template <typename T> T greatest(T A, T B) {
  U64 Sign = U64(1) << (Width<T> - 1);
  return -least(from<T>(bits(A) ^ Sign), from<T>(bits(B) ^ Sign));
}
/// The 32-bit forms take no denormals, and give none.
template <typename T, typename Body> T approximate(T A, Body Compute) {
  return sizeof(T) == 4 ? flushed(T(Compute(double(flushed(A)))))
                        : T(Compute(double(A)));
}
F16 towardZero(float X) {
  F16 Near = X;
  return std::abs(float(Near)) > std::abs(X) ? from<F16>(bits(Near) - 1) : Near;
}
float brainFloat(U32 Bits) { return from<float>(Bits << 16); }
U16 toBrainFloat(float X) {
  return isNaN(X) ? 0x7fc0 : (bits(X) + 0x7fff + (bits(X) >> 16 & 1)) >> 16;
}
float halfDot(U32 A, U32 B, float C, bool IsBrain) {
  for (unsigned At : {0, 16})
    C = IsBrain
            ? std::fma(brainFloat(A >> At), brainFloat(B >> At), C)
            : std::fma(float(from<F16>(A >> At)), float(from<F16>(B >> At)), C);
  return C;
}
/// OCP's E4M3 and E5M2. The second is the upper byte of a half.
float byteFloat(U8 Code, bool IsBf8) {
  if (IsBf8)
    return from<F16>(Code << 8);
  return (Code & 127) == 127
             ? NAN
             : float(from<F16>((Code & 128) << 8 | (Code & 127) << 7)) * 256;
}
/// The greatest value of its type that is not above X.
template <typename T, typename Wide> T downward(Wide X) {
  T Near = T(X);
  if (!(Wide(Near) > X))
    return Near;
  return from<T>(bits(Near) + (std::signbit(double(Near)) ? 1 : -1));
}
template <typename T> T withoutInfinity(T X, double Instead) {
  return std::isinf(double(X)) ? T(std::copysign(Instead, double(X))) : X;
}
template <typename T> T finite(T X) {
  return withoutInfinity(X, double(from<T>(bits(T(INFINITY)) - 1)));
}
template <typename T> T normalized(double X) {
  return truncated<T>(
      std::nearbyint(std::max(X, -1.0) * std::numeric_limits<T>::max()));
}
template <typename T> unsigned classOf(T X) {
  if (isNaN(X))
    return !isSignalling(X);
  unsigned Rank = X == 0                  ? 0
                  : isDenormal(X)         ? 1
                  : std::isinf(double(X)) ? 3
                                          : 2;
  return std::signbit(double(X)) ? 5 - Rank : 6 + Rank;
}
/// Near a zero of the function, only the absolute error is small.
template <typename T> HostResult ofTurns(T A, double Phase) {
  auto Value = double(std::sin(
      (std::remainder(double(A), 1.0) + (long double)Phase) * 2 * M_PIl));
  return std::abs(Value) < 1e-6 ? Missing : HostResult{bits(T(Value))};
}
template <typename... T> bool areModerate(T... X) {
  return ((std::abs(double(X)) > 1e-4 && std::abs(double(X)) < 1e4) && ...);
}
template <typename T>
T cube(float X, float Y, float Z, std::array<T, 6> ByFace) {
  bool ZLeads = std::abs(Z) >= std::abs(X) && std::abs(Z) >= std::abs(Y);
  return ByFace[ZLeads                       ? 4 + (Z < 0)
                : std::abs(Y) >= std::abs(X) ? 2 + (Y < 0)
                                             : X < 0];
}

void defineFloats() {
  onFloats("ADD", F2(double(A) + double(B)));
  onFloats("SUB", F2(double(A) - double(B)));
  onFloats("SUBREV", F2(double(B) - double(A)));
  onFloats("MUL", F2(double(A) * double(B)));
  onFloats("FMA FMAC FMAAK FMAMK", F3(fused(A, B, C)));
  onFloats("MAD MAC MADAK MADMK", F3(mad(A, B, C)));
  onFloats("MUL_LEGACY", F2(A == 0 || B == 0 ? 0 : double(A) * double(B)));
  onFloats("FMA_LEGACY FMAC_LEGACY",
           F3(A == 0 || B == 0 ? T(0 + double(C)) : fused(A, B, C)));
  onFloats(
      "MAD_LEGACY MAC_LEGACY",
      F3(flushed(A) == 0 || flushed(B) == 0 ? mad<T>(0, 0, C) : mad(A, B, C)));
  Table["FMA_MIX_F32"] = Table["FMA_F32"];
  Table["MAD_MIX_F32"] = Table["MAD_F32"];
  def<F16, float, float, float>("FMA_MIX_F16 FMA_MIXLO_F16 FMA_MIXHI_F16",
                                F3(fused(A, B, C)));
  def<F16, float, float, float>("MAD_MIXLO_F16 MAD_MIXHI_F16",
                                F3(mad(A, B, C)));
  def<float, U32, U32, float>("DOT2_F32_F16 DOT2C_F32_F16",
                              F3(halfDot(A, B, C, false)));
  def<float, U32, U32, float>("DOT2_F32_BF16 DOT2C_F32_BF16",
                              F3(halfDot(A, B, C, true)));
  def<F16, U32, U32, F16>("DOT2_F16_F16", F3(halfDot(A, B, C, false)));
  def<U16, U32, U32, U16>("DOT2_BF16_BF16",
                          F3(toBrainFloat(halfDot(A, B, brainFloat(C), true))));
  for (int Formats : {0, 1, 2, 3})
    def<float, U32, U32, float>(
        std::string("DOT4_F32") + (Formats & 1 ? "_BF8" : "_FP8") +
            (Formats & 2 ? "_BF8" : "_FP8"),
        [=](U32 A, U32 B, float C) {
          for (unsigned At : {0, 8, 16, 24})
            C = std::fma(byteFloat(A >> At, Formats & 1),
                         byteFloat(B >> At, Formats & 2), C);
          return C;
        });
  def<float, float, float, float>(
      "MULLIT_F32",
      F3(B == -FLT_MAX || B == -INFINITY || isNaN(B) || C <= 0 || isNaN(C)
             ? -FLT_MAX
         : A == 0 || B == 0 ? 0
                            : A * B));
  onFloats("MIN MIN_NUM", F2(least(A, B)));
  onFloats("MAX MAX_NUM", F2(greatest(A, B)));
  onFloats("MIN3", F3(least(least(A, B), C)));
  onFloats("MAX3", F3(greatest(greatest(A, B), C)));
  onFloats("MINMAX", F3(greatest(least(A, B), C)));
  onFloats("MAXMIN", F3(least(greatest(A, B), C)));
  onFloats("MED3", F3(isNaN(A) || isNaN(B) || isNaN(C)
                          ? least(least(A, B), C)
                          : minimum(maximum(A, minimum(B, C)), maximum(B, C))));
  onFloats("MINIMUM", F2(minimum(A, B)));
  onFloats("MAXIMUM", F2(maximum(A, B)));
  onFloats("MINIMUM3", F3(minimum(minimum(A, B), C)));
  onFloats("MAXIMUM3", F3(maximum(maximum(A, B), C)));
  onFloats("MINIMUMMAXIMUM", F3(maximum(minimum(A, B), C)));
  onFloats("MAXIMUMMINIMUM", F3(minimum(maximum(A, B), C)));
  onFloats("MIN_LEGACY", F2(A < B ? A : B));
  onFloats("MAX_LEGACY", F2(A >= B ? A : B));
  def<F16, F16, I16>("LDEXP_F16", F2(std::ldexp(double(A), B)));
  def<float, float, I32>("LDEXP_F32", F2(std::ldexp(A, B)));
  def<double, double, I32>("LDEXP_F64", F2(std::ldexp(A, B)));
  auto Exponent =
      F1(A == 0 || !std::isfinite(double(A)) ? 0 : std::ilogb(double(A)) + 1);
  onFloats("FREXP_MANT",
           [=](auto A) { return std::ldexp(double(A), -Exponent(A)); });
  def<I16, F16>("FREXP_EXP_I16_F16", Exponent);
  def<I32, float>("FREXP_EXP_I32_F32", Exponent);
  def<I32, double>("FREXP_EXP_I32_F64", Exponent);
  onFloats("FLOOR", F1(std::floor(double(A))));
  onFloats("CEIL", F1(std::ceil(double(A))));
  onFloats("TRUNC", F1(std::trunc(double(A))));
  onFloats("RNDNE", F1(std::rint(double(A))));
  onFloats("FRACT", F1(minimum(T(double(A) - std::floor(double(A))),
                               from<T>(bits(T(1)) - 1))));
  onFloats("RCP RCP_IFLAG", F1(approximate(A, [](double X) { return 1 / X; })));
  onFloats("SQRT", F1(approximate(A, [](double X) { return std::sqrt(X); })));
  onFloats("RSQ",
           F1(approximate(A, [](double X) { return 1 / std::sqrt(X); })));
  onFloats("EXP EXP_LEGACY",
           F1(approximate(A, [](double X) { return std::pow(2, X); })));
  onFloats("LOG LOG_LEGACY",
           F1(approximate(A, [](double X) { return std::log(X) / M_LN2; })));
  auto Rcp = [](double X) { return 1 / X; };
  auto Rsq = [](double X) { return 1 / std::sqrt(X); };
  onFloats("RCP_CLAMP", [=](auto A) { return finite(approximate(A, Rcp)); });
  onFloats("RSQ_CLAMP", [=](auto A) { return finite(approximate(A, Rsq)); });
  onFloats("RCP_LEGACY",
           [=](auto A) { return withoutInfinity(approximate(A, Rcp), 0); });
  onFloats("RSQ_LEGACY",
           [=](auto A) { return withoutInfinity(approximate(A, Rsq), 0); });
  def<float, float>("LOG_CLAMP_F32",
                    F1(flushed(A) == 0 ? -FLT_MAX : std::log2(A)));
  onFloats("SIN", F1(ofTurns(A, 0)));
  onFloats("COS", F1(ofTurns(A, 0.25)));
  onFloats("CMP_CLASS CMPX_CLASS",
           F2((HostResult{0, (bits(B) >> classOf(A) & 1) != 0})));
  def<float, float, float, float>("CUBEID_F32",
                                  F3(cube<T>(A, B, C, {0, 1, 2, 3, 4, 5})));
  def<float, float, float, float>("CUBESC_F32",
                                  F3(cube<T>(A, B, C, {-C, C, A, A, A, -A})));
  def<float, float, float, float>(
      "CUBETC_F32", F3(cube<T>(A, B, C, {-B, -B, C, -C, -B, -B})));
  def<float, float, float, float>("CUBEMA_F32",
                                  F3(2 * cube<T>(A, B, C, {A, A, B, B, C, C})));
  // LliTest and LibclcTest check these on all inputs, in their sequences.
  onFloats("DIV_SCALE", F3(areModerate(B, C) ? HostResult{bits(A)} : Missing));
  onFloats("DIV_FMAS",
           F3(Current->Flag ? Missing : HostResult{bits(fused(A, B, C))}));
  onFloats("DIV_FIXUP",
           F3(areModerate(A, B, C) ? HostResult{bits(T(std::copysign(
                                         double(A), double(B) * double(C))))}
                                   : Missing));
  def<double, double, U32>(
      "TRIG_PREOP_F64",
      F2(!areModerate(A) || B % 32 > 1
             ? Missing
             : HostResult{B % 32 ? 0x3c94a7f09d5f47d4U : 0x3fe45f306dc9c882U}));
}

void defineConversions() {
  def<F16, float>("CVT_F16_F32", F1(A));
  def<F16, float>("FPTRUNC_ROUND_F16_F32_PSEUDO", F1(downward<F16>(A)));
  def<float, double>("FPTRUNC_ROUND_F32_F64_PSEUDO", F1(downward<float>(A)));
  def<F16, I16>("CVT_F16_I16", F1(A));
  def<F16, U16>("CVT_F16_U16", F1(A));
  def<float, F16>("CVT_F32_F16", F1(A));
  def<float, U32>("CVT_HI_F32_F16", F1(from<F16>(A >> 16)));
  def<float, U16>("CVT_F32_BF16", F1(brainFloat(A)));
  def<float, double>("CVT_F32_F64", F1(A));
  def<float, I32>("CVT_F32_I32", F1(A));
  def<float, U32>("CVT_F32_U32", F1(A));
  for (int N : {0, 1, 2, 3})
    def<float, U32>("CVT_F32_UBYTE" + std::to_string(N),
                    [=](U32 A) { return U8(A >> 8 * N); });
  def<double, float>("CVT_F64_F32", F1(A));
  def<double, I32>("CVT_F64_I32", F1(A));
  def<double, U32>("CVT_F64_U32", F1(A));
  def<I16, F16>("CVT_I16_F16", F1(truncated<I16>(A)));
  def<U16, F16>("CVT_U16_F16", F1(truncated<U16>(A)));
  def<I32, float>("CVT_I32_F32", F1(truncated<I32>(A)));
  def<U32, float>("CVT_U32_F32", F1(truncated<U32>(A)));
  def<I32, double>("CVT_I32_F64", F1(truncated<I32>(A)));
  def<U32, double>("CVT_U32_F64", F1(truncated<U32>(A)));
  def<I32, float>("CVT_FLR_I32_F32", F1(truncated<I32>(std::floor(A))));
  def<I32, float>("CVT_RPI_I32_F32", F1(truncated<I32>(std::floor(A + 0.5F))));
  def<float, I32>("CVT_OFF_F32_I4", F1(int(field(A, 0, 4)) / 16.0));
  def<U32, float, float>("CVT_PKRTZ_F16_F32 CVT_PK_RTZ_F16_F32",
                         F2(pair(towardZero(A), towardZero(B))));
  def<U32, float, float>("CVT_PK_F16_F32", F2(pair<F16>(A, B)));
  def<U32, float, float>("CVT_PK_BF16_F32",
                         F2(pair(toBrainFloat(A), toBrainFloat(B))));
  def<U32, float, float>("CVT_PK_I16_F32",
                         F2(pair(truncated<I16>(A), truncated<I16>(B))));
  def<U32, float, float>("CVT_PK_U16_F32",
                         F2(pair(truncated<U16>(A), truncated<U16>(B))));
  auto Signed = F2(pair(normalized<I16>(A), normalized<I16>(B)));
  auto Unsigned = F2(pair(normalized<U16>(A), normalized<U16>(B)));
  def<U32, float, float>("CVT_PKNORM_I16_F32", Signed);
  def<U32, F16, F16>("CVT_PKNORM_I16_F16", Signed);
  def<U32, float, float>("CVT_PKNORM_U16_F32", Unsigned);
  def<U32, F16, F16>("CVT_PKNORM_U16_F16", Unsigned);
  def<I16, F16>("CVT_NORM_I16_F16", F1(normalized<I16>(A)));
  def<U16, F16>("CVT_NORM_U16_F16", F1(normalized<U16>(A)));
  def<U32, float, U32, U32>("CVT_PK_U8_F32 CVT_PKACCUM_U8_F32",
                            F3((C & ~(255U << B % 4 * 8)) |
                               U32(truncated<U8>(std::rint(A))) << B % 4 * 8));
}

void defineCompares() {
  // Each condition's truth for less, equal, greater and unordered.
  const std::pair<std::string, const char *> Conditions[] = {
      {"F", "0000"},   {"LT", "1000"},  {"EQ", "0100"},  {"LE", "1100"},
      {"GT", "0010"},  {"LG", "1010"},  {"NE", "1010"},  {"GE", "0110"},
      {"O", "1110"},   {"T", "1110"},   {"U", "0001"},   {"NGE", "1001"},
      {"NLG", "0101"}, {"NGT", "1101"}, {"NLE", "0011"}, {"NEQ", "1011"},
      {"NLT", "0111"}, {"TRU", "1111"}};
  for (const auto &Each : Conditions) {
    auto Holds = [Truths = Each.second](auto A, auto B) {
      return HostResult{0, Truths[A < B    ? 0
                                  : A == B ? 1
                                  : A > B  ? 2
                                           : 3] == '1'};
    };
    for (const char *Family : {"CMP_", "CMPX_", "CMPK_", "CMPS_", "CMPSX_"}) {
      onIntegers(Family + Each.first, Holds);
      onFloats(Family + Each.first, Holds);
    }
  }
}

} // namespace

HostFunction hostReferenceFor(const std::string &Stem) {
  if (Table.empty())
    for (auto *Define : {defineBits, defineIntegers, defineFloats,
                         defineConversions, defineCompares})
      Define();
  std::string Bare = Stem.substr(Stem.starts_with("V_S_") ? 4 : 2);
  for (const std::string &Name : {Stem, Bare})
    if (Table.count(Name))
      return Table[Name];
  if (!Bare.starts_with("PK_") || !Table.count(Bare.substr(3)))
    return nullptr;
  return [Half = Table[Bare.substr(3)],
          Shift = Bare.ends_with("32") ? 32 : 16](const HostInputs &In) {
    HostInputs Upper = In;
    for (U64 &Source : Upper.Sources)
      Source >>= Shift;
    HostResult Low = Half(In), High = Half(Upper);
    Low.Bits |= High.Bits << Shift;
    if (Low.Saturated)
      *Low.Saturated |= *High.Saturated << Shift;
    return Low;
  };
}

} // namespace mirfix
