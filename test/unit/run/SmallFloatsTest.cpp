// Compares the conversions of small floats with LLVM's APFloat, as intrinsics
// and as the instructions that llc makes of them.

#include "test/unit/run/OneOperation.h"

#include "llvm/ADT/APFloat.h"

#include <gtest/gtest.h>

namespace small_floats_test {

using namespace mirfix;
using namespace mirfix::operation;

namespace {

using Format = const fltSemantics &;

APFloat converted(APFloat X, Format To,
                  RoundingMode Mode = APFloat::rmNearestTiesToEven) {
  bool LosesInfo = false;
  X.convert(To, Mode, &LosesInfo);
  return X;
}

double valueOf(const APFloat &X) {
  return converted(X, APFloat::IEEEdouble()).convertToDouble();
}

APFloat roundedAtRandom(double X, Format To, uint32_t Seed) {
  APFloat Below = converted(APFloat(X), To, APFloat::rmTowardZero);
  APFloat Above =
      converted(APFloat(X), To,
                X < 0 ? APFloat::rmTowardNegative : APFloat::rmTowardPositive);
  double Part = (X - valueOf(Below)) / (valueOf(Above) - valueOf(Below));
  return Part + std::ldexp(Seed, -32) >= 1 ? Above : Below;
}

struct Conversion {
  StringRef Type, Call;
  Format To, From;
  unsigned Count;
  /// The first bit that it reads, and that it writes.
  unsigned ReadsAt = 0, WritesAt = 0;

  bool has(StringRef Input) const { return Call.contains(Input); }
  bool widens() const {
    return APFloat::getSizeInBits(To) > APFloat::getSizeInBits(From);
  }
  void fitInputs(Inputs &In, std::mt19937_64 &Random) const;
  APInt expect(const Inputs &In, const APInt &Found) const;
};

/// The sources get sizes from below the least result to beyond the greatest.
void Conversion::fitInputs(Inputs &In, std::mt19937_64 &Random) const {
  int Power = has("%scale") ? int(Random() % 5) - 2 : 0;
  In.Scale.insertBits(127 + Power, 23, 8);
  int Least = ilogb(APFloat::getSmallest(To)) - 3;
  int Span = ilogb(APFloat::getLargest(To)) + (has("%seed") ? -1 : 2) - Least;
  unsigned Width = APFloat::getSizeInBits(From);
  for (unsigned At = 0; !widens() && At < Bits; At += Width)
    for (APInt *Source : {&In.A, &In.B}) {
      // Few digits make ties common.
      int Digits = Random() % 2 ? 5 : 23;
      double X = 1 + std::ldexp(Random() >> (64 - Digits), -Digits);
      X = std::ldexp(X, Least + int(Random() % Span) + Power);
      if (APFloat::semanticsHasNaN(To) && !has("%seed") && Random() % 16 == 0)
        X = Random() % 2 ? INFINITY : NAN;
      Source->insertBits(
          converted(APFloat(Random() % 2 ? X : -X), From, APFloat::rmTowardZero)
              .bitcastToAPInt(),
          At);
    }
}

APInt Conversion::expect(const Inputs &In, const APInt &Found) const {
  unsigned FromWidth = APFloat::getSizeInBits(From),
           ToWidth = APFloat::getSizeInBits(To), Sources = has("%b") ? 2 : 1;
  int Power = int(In.Scale.extractBitsAsZExtValue(8, 23)) - 127;
  APInt Result = has("%old") ? In.Old.getLoBits(32) : APInt(Bits, 0);
  uint32_t Seed = In.Seed.extractBitsAsZExtValue(32, 0);
  for (unsigned I = 0; I < Count; ++I) {
    APInt Code = (I % Sources ? In.B : In.A)
                     .extractBits(FromWidth, ReadsAt + I / Sources * FromWidth);
    double X =
        std::ldexp(valueOf(APFloat(From, Code)), widens() ? Power : -Power);
    APFloat Value =
        has("%seed") ? roundedAtRandom(X, To, Seed) : converted(APFloat(X), To);
    Seed = Seed << 1 ^ (Seed >> 31) * 197;
    unsigned At = WritesAt + I * ToWidth;
    APFloat Theirs(To, Found.extractBits(ToWidth, At));
    Result.insertBits(
        (Value.isNaN() && Theirs.isNaN() ? Theirs : Value).bitcastToAPInt(),
        At);
  }
  return Result;
}

void checkConversions(const std::string &Gpu, ArrayRef<Conversion> Cases,
                      ArrayRef<std::vector<std::string>> Stages = {Generic,
                                                                   Final}) {
  std::string IR = Header;
  for (auto [Number, Case] : enumerate(Cases))
    IR += kernelFor(
        Number, Case.Type,
        ("%r = call " + Case.Type + " @llvm.amdgcn.cvt." + Case.Call).str());
  std::mt19937_64 Random(1);
  for (const std::vector<std::string> &Stage : Stages) {
    CompiledKernels Kernels(IR, Gpu, Stage);
    for (auto [Number, Case] : enumerate(Cases)) {
      std::vector<Inputs> In = randomInputs(Random);
      for (Inputs &Lane : In)
        Case.fitInputs(Lane, Random);
      for (auto [Lane, Found] : zip(In, run(Kernels, Number, In)))
        if (APInt Expected = Case.expect(Lane, Found); Expected != Found) {
          ADD_FAILURE() << Case.Call.str() << " " << Stage.back() << " of "
                        << hex(Lane.A.getLoBits(64)) << " is " << hex(Expected)
                        << ", not " << hex(Found);
          break;
        }
    }
  }
}

Format F32 = APFloat::IEEEsingle(), F16 = APFloat::IEEEhalf(),
       BF16 = APFloat::BFloat(), Fp8 = APFloat::Float8E4M3FN(),
       Bf8 = APFloat::Float8E5M2(), Fp6 = APFloat::Float6E2M3FN(),
       Bf6 = APFloat::Float6E3M2FN(), Fp4 = APFloat::Float4E2M1FN();

// clang-format off
void checkUnscaled(const std::string &Gpu, Format E4M3, Format E5M2) {
  checkConversions(Gpu, {
      {"float", "f32.fp8(i32 %a, i32 0)", F32, E4M3, 1},
      {"float", "f32.fp8(i32 %a, i32 1)", F32, E4M3, 1, 8},
      {"float", "f32.bf8(i32 %a, i32 2)", F32, E5M2, 1, 16},
      {"<2 x float>", "pk.f32.fp8(i32 %a, i1 false)", F32, E4M3, 2},
      {"<2 x float>", "pk.f32.bf8(i32 %a, i1 true)", F32, E5M2, 2, 16},
      {"i32", "pk.fp8.f32(float %a, float %b, i32 %old, i1 true)", E4M3, F32, 2, 0, 16},
      {"i32", "pk.bf8.f32(float %a, float %b, i32 %old, i1 false)", E5M2, F32, 2},
      {"i32", "sr.fp8.f32(float %a, i32 %seed, i32 %old, i32 1)", E4M3, F32, 1, 0, 8},
      {"i32", "sr.bf8.f32(float %a, i32 %seed, i32 %old, i32 2)", E5M2, F32, 1, 0, 16}});
}

} // namespace

TEST(SmallFloats, OfGfx942AgreeWithAPFloat) {
  checkUnscaled("gfx942", APFloat::Float8E4M3FNUZ(), APFloat::Float8E5M2FNUZ());
}

TEST(SmallFloats, OfGfx12AgreeWithAPFloat) { checkUnscaled("gfx1200", Fp8, Bf8); }

TEST(SmallFloats, OfGfx950AgreeWithAPFloat) {
  checkConversions("gfx950", {
      {"float", "f32.fp8(i32 %a, i32 3)", F32, Fp8, 1, 24},
      {"float", "scalef32.f32.fp8(i32 %a, float %scale, i32 1)", F32, Fp8, 1, 8},
      {"float", "scalef32.f32.bf8(i32 %a, float %scale, i32 2)", F32, Bf8, 1, 16},
      {"<2 x half>", "scalef32.f16.fp8(<2 x half> %old, i32 %a, float %scale, i32 1, i1 true)", F16, Fp8, 1, 8, 16},
      {"<2 x half>", "scalef32.f16.bf8(<2 x half> %old, i32 %a, float %scale, i32 2, i1 false)", F16, Bf8, 1, 16},
      {"<2 x float>", "scalef32.pk.f32.fp4(i32 %a, float %scale, i32 2)", F32, Fp4, 2, 16},
      {"<2 x half>", "scalef32.pk.f16.bf8(i32 %a, float %scale, i1 true)", F16, Bf8, 2, 16},
      {"<2 x i16>", "scalef32.pk.fp8.f32(<2 x i16> %old, float %a, float %b, float %scale, i1 true)", Fp8, F32, 2, 0, 16},
      {"<2 x i16>", "scalef32.pk.bf8.f16(<2 x i16> %old, <2 x half> %a, float %scale, i1 false)", Bf8, F16, 2},
      {"i32", "scalef32.pk.fp4.f32(i32 %old, float %a, float %b, float %scale, i32 1)", Fp4, F32, 2, 0, 8},
      {"i32", "scalef32.pk.fp4.f16(i32 %old, <2 x half> %a, float %scale, i32 3)", Fp4, F16, 2, 0, 24},
      {"i32", "scalef32.sr.fp8.f16(i32 %old, half %a, i32 %seed, float %scale, i32 2)", Fp8, F16, 1, 0, 16},
      {"i32", "scalef32.sr.pk.fp4.f32(i32 %old, <2 x float> %a, i32 %seed, float %scale, i32 1)", Fp4, F32, 2, 0, 8},
      {"<32 x float>", "scalef32.pk32.f32.fp6(<6 x i32> %a, float %scale)", F32, Fp6, 32},
      {"<32 x half>", "scalef32.pk32.f16.bf6(<6 x i32> %a, float %scale)", F16, Bf6, 32},
      {"<6 x i32>", "scalef32.pk32.bf6.f16(<32 x half> %a, float %scale)", Bf6, F16, 32},
      {"<6 x i32>", "scalef32.2xpk16.fp6.f32(<16 x float> %a, <16 x float> %b, float %scale)", Fp6, F32, 32},
      {"<6 x i32>", "scalef32.sr.pk32.fp6.f32(<32 x float> %a, i32 %seed, float %scale)", Fp6, F32, 32},
      {"<2 x half>", "sr.f16.f32(<2 x half> %old, float %a, i32 %seed, i1 true)", F16, F32, 1, 0, 16}});
  // GlobalISel has no bfloats.
  checkConversions("gfx950", {
      {"<2 x bfloat>", "sr.bf16.f32(<2 x bfloat> %old, float %a, i32 %seed, i1 false)", BF16, F32, 1},
      {"<2 x bfloat>", "scalef32.pk.bf16.fp8(i32 %a, float %scale, i1 false)", BF16, Fp8, 2}}, {Final});
}
// clang-format on

} // namespace small_floats_test
