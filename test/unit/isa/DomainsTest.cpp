// The domains agree with one another on every formula, and the mode takes part
// as the hardware has it.

#include "passes/isa/FloatFunctions.h"
#include "test/unit/isa/Samples.h"

#include <gtest/gtest.h>

#include <cfenv>

namespace domains_test {

using namespace mirfix;

TEST(Domains, LanesAndKnownBitsAgreeWithSingleValues) {
  std::mt19937_64 Random(1);
  for (const auto &[Stem, Opcode] : definedStems()) {
    const Semantics &S = *semanticsOf(Opcode);
    Formula F =
        buildFormula(S,
                     {.Clamp = S.Clamp != NoOperand && Random() % 4 == 0,
                      .Table = uint8_t(Random())},
                     FloatMode(Random()));
    PerInput<LaneValues> Values, Unknown;
    PerInput<LaneWord> Words;
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
      for (auto [I, Word] : enumerate(sampleInputs(S, Random))) {
        Values[I][Lane] = Word;
        Unknown[I][Lane] = Random() % 4 ? 0
                                        : sampleOf(ValueType::U32, Random) &
                                              (I == input::Flag ? 1 : ~0U);
        Words[I] = {&Values[I], &Unknown[I]};
      }
    PerOutput<LaneWord> ByLanes = evaluateLanes(F, Words, {MaxLanes, ~0ULL});

    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane) {
      PerInput<PartlyKnown<uint32_t>> Partly;
      PerInput<uint32_t> Completed;
      for (unsigned I = 0; I < input::Count; ++I) {
        Partly[I] = {Values[I][Lane], Unknown[I][Lane]};
        Completed[I] = Partly[I].Value ^ (Random() & Partly[I].Unknown);
      }
      auto Known = evaluate(F, Partly);
      auto Concrete = evaluate(F, Completed);
      for (auto [I, Found] : enumerate(ByLanes)) {
        if (!F.Outputs[I])
          continue;
        ASSERT_EQ((*Found.Values)[Lane], Known[I].Value) << Stem;
        ASSERT_EQ(Found.Unknown ? (*Found.Unknown)[Lane] : 0, Known[I].Unknown)
            << Stem;
        ASSERT_EQ(Concrete[I] & ~Known[I].Unknown, Known[I].ones()) << Stem;
      }
    }
  }
}

static uint32_t resultOf(StringRef Opcode, FloatMode Mode,
                         std::array<uint32_t, 3> Sources,
                         const Modifiers &With = {}) {
  return evaluate(buildFormula(*semanticsOf(opcodeNamed(Opcode)), With, Mode),
                  PerInput<uint32_t>{Sources[0], 0, Sources[1], 0, Sources[2],
                                     0, 0, 0xaaaaaaaa})[Formula::Low];
}

constexpr uint32_t One = 0x3f800000, Two = 0x40000000, Signalling = 0x7f800001,
                   NaN = arithmeticNaN(ValueType::F32);
const FloatMode Kernel, Shader = Kernel.with(0, FloatMode::Ieee);

TEST(FloatMode, RoundsAsTheHostDoes) {
  std::mt19937_64 Random(1);
  for (auto [Field, Direction] : enumerate(
           std::array{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}))
    for (unsigned Round = 0; Round < 500; ++Round) {
      std::array<uint32_t, 3> Bits;
      for (uint32_t &Word : Bits)
        Word = sampleOf(ValueType::F32, Random);
      volatile float A = bit_cast<float>(Bits[0]), B = bit_cast<float>(Bits[1]),
                     C = bit_cast<float>(Bits[2]);
      volatile uint32_t Integer = Bits[0];
      std::fesetround(Direction);
      volatile float Sum = A + B, Product = A * B, Fused = std::fma(A, B, C),
                     Converted = Integer;
      std::fesetround(FE_TONEAREST);
      for (auto [Opcode, Expected] :
           {std::pair<StringRef, float>{"V_ADD_F32_e32", Sum},
            {"V_MUL_F32_e32", Product},
            {"V_FMA_F32_e64", Fused},
            {"V_CVT_F32_U32_e32", Converted}})
        ASSERT_EQ(resultOf(Opcode, Kernel.with(Field), Bits),
                  std::isnan(Expected) ? NaN : bit_cast<uint32_t>(Expected))
            << Opcode.str() << Field;
    }
}

TEST(FloatMode, TheHostAndSoftwareAgree) {
  using enum ValueType;
  std::mt19937_64 Random(1);
  for (unsigned Round = 0; Round < 20000; ++Round) {
    ValueType Types[] = {F16, F32, F64}, To = Types[Random() % 3];
    auto Is = FloatFunction::Kind(Random() % (FloatFunction::Ldexp + 1));
    if (Is == FloatFunction::ScaledFma && To == F16)
      continue;
    bool Converts = Is == FloatFunction::Convert;
    FloatFunction F{Converts ? Types[Random() % 3] : To,
                    To,
                    Is,
                    Converts && Random() % 2 ? Rounding::TowardZero
                                             : Rounding::Nearest,
                    Random() % 2 == 0,
                    Random() % 2 == 0};
    std::array<uint64_t, 3> Arguments = {
        sampleOf(F.From, Random),
        sampleOf(Is == FloatFunction::Ldexp ? I32 : F.From, Random),
        sampleOf(F.From, Random)};
    ASSERT_EQ(computeFloat(F, Arguments), computeFloatInSoftware(F, Arguments))
        << int(Is) << std::hex << " " << int(To) << " " << Arguments[0] << " "
        << Arguments[1] << " " << Arguments[2];
  }
}

TEST(FloatMode, InputsAndResultsAreFlushedSeparately) {
  FloatMode Inputs = Kernel.with(0, FloatMode::KeepsF32Inputs),
            Results = Kernel.with(0, FloatMode::KeepsF32Results);
  EXPECT_EQ(resultOf("V_MUL_F32_e32", Inputs, {0x400000, Two}), 0U);
  EXPECT_EQ(resultOf("V_MUL_F32_e32", Results, {0x400000, Two}), 0x800000U);
  EXPECT_EQ(resultOf("V_MUL_F32_e32", Inputs, {0x800000, 0x3f000000}),
            0x400000U);
  EXPECT_EQ(resultOf("V_MUL_F32_e32", Results, {0x800000, 0x3f000000}), 0U);
  // This product rounds up to the smallest normal number.
  EXPECT_EQ(resultOf("V_MUL_F32_e32", Kernel, {0x800000, One - 1}), 0x800000U);
  EXPECT_EQ(resultOf("V_MUL_F32_e32", Results, {0x800000, One - 1}), 0U);
  EXPECT_EQ(resultOf("V_MAX_F32_e32", Inputs, {1, 0}), 0U);
  EXPECT_EQ(resultOf("V_MAX_F32_e32", Inputs, {1, 0},
                     {.GpuTraits = Modifiers::MinMaxKeepDenormals}),
            1U);
}

TEST(FloatMode, OmodNeedsFlushingAndNoIeee) {
  for (auto [Mode, Expected] :
       {std::pair{Shader.with(0, FloatMode::KeepsF32Results), Two},
        {Shader, One},
        {Kernel.with(0, FloatMode::KeepsF32Results), One}})
    EXPECT_EQ(resultOf("V_MUL_F32_e64", Mode, {One, One}, {.Omod = 1}),
              Expected);
}

TEST(FloatMode, NaNsFollowIeeeAndDx10ClampButNotOnGfx12) {
  FloatMode NoClamp = Kernel.with(0, FloatMode::Dx10Clamp);
  EXPECT_EQ(resultOf("V_ADD_F32_e64", Kernel, {NaN, One}, {.Clamp = true}), 0U);
  EXPECT_EQ(resultOf("V_ADD_F32_e64", NoClamp, {NaN, One}, {.Clamp = true}),
            NaN);
  EXPECT_EQ(resultOf("V_ADD_F32_e64", NoClamp, {NaN, One},
                     {.Clamp = true, .GpuTraits = Modifiers::LacksIeeeBits}),
            0U);
  EXPECT_EQ(resultOf("V_MIN_F32_e32", Kernel, {Signalling, One}), NaN);
  EXPECT_EQ(resultOf("V_MIN_F32_e32", Shader, {Signalling, One}), One);
  EXPECT_EQ(resultOf("V_MIN_F32_e32", Kernel, {Signalling, One},
                     {.GpuTraits = Modifiers::LacksIeeeBits}),
            One);
}

TEST(Modifiers, AnSdwaMoveObeysItsSelectors) {
  Modifiers With{.OfSource = {modifier::SignExtend},
                 .SourceSelectors = {Modifiers::Byte0 + 1}};
  EXPECT_EQ(resultOf("V_MOV_B32_sdwa", Kernel, {0x12348756}, With),
            0xffffff87U);
  With.ResultSelector = Modifiers::Byte0 + 2;
  for (auto [Rest, Expected] : {std::pair{Modifiers::Zeroed, 0x00870000U},
                                {Modifiers::SignExtended, 0xff870000U},
                                {Modifiers::Kept, 0xaa87aaaaU}}) {
    With.OtherBits = Rest;
    EXPECT_EQ(resultOf("V_MOV_B32_sdwa", Kernel, {0x12348756}, With), Expected);
  }
}

} // namespace domains_test
