// The rules that only some generations of GPUs have.

#include "test/unit/passes/PassCheck.h"

namespace generations_test {

using namespace mirfix;

static const PassCheck Cleanup = {"cleanup"};

TEST(Generations, InversePiIsInlineFromGfx8On) {
  EXPECT_TRUE(Cleanup.on("gfx803")(R"(
  - %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 4594902181429758082
  - %1:vreg_64 = V_MUL_F64_e64 0, %0, 0, %p, 0, 0, implicit $mode, ^
  + %1:vreg_64 = V_MUL_F64_e64 0, 4594902181429758082, 0, %p, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(Cleanup.on("gfx700")(R"(
    %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 4594902181429758082
    %1:sreg_64 = S_AND_B64 %0, %m, implicit-def $scc
    S_ENDPGM 0, implicit %1)"));
}

TEST(Generations, LdsAccessReadsM0BeforeGfx9) {
  EXPECT_TRUE(Cleanup.on("gfx803")(R"(
  - SI_INIT_M0 -1, implicit-def $m0
  + $m0 = S_MOV_B32 -1
    DS_WRITE_B32 %a, %b, 0, 0, implicit $m0, ^
  - SI_INIT_M0 -1, implicit-def $m0
    DS_WRITE_B32 %a, %b, 4, 0, implicit $m0, ^
    S_ENDPGM 0)"));
}

TEST(Generations, WritingALaneMayStillNeedM0BeforeGfx10) {
  auto Body = [](const std::string &Mark) {
    return R"(
    $m0 = S_MOV_B32 -1
    DS_WRITE_B32 %a, %b, 0, 0, implicit $m0, ^
    %0:vgpr_32 = V_WRITELANE_B32 %s, %s, %a
  )" + Mark +
           R"( $m0 = S_MOV_B32 -1
    DS_WRITE_B32 %a, %0, 4, 0, implicit $m0, ^
    S_ENDPGM 0)";
  };
  EXPECT_TRUE(Cleanup.on("gfx803")(Body(" ")));
  EXPECT_TRUE(Cleanup.on("gfx1030")(Body("-")));
}

TEST(Generations, SdwaReadsOnlyVgprsOnGfx8) {
  EXPECT_TRUE(Cleanup.on("gfx803")(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1, ^
    %1:vgpr_32 = V_OR_B32_sdwa 0, %0, 0, %a, 0, 6, 0, 6, 5, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(Generations, DppKeepsItsVgprsAndItsClamp) {
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
    %0:vgpr_32 = COPY %s
    %1:vgpr_32 = V_ADD_F32_e64_dpp %b, 0, %a, 0, %0, 0, 0, 177, 15, 15, 1, implicit $mode, ^
    %2:vgpr_32 = V_MAX_F32_e64 0, %1, 0, %1, 1, 0, implicit $mode, ^
    %3:vgpr_32 = V_MUL_F32_e64 0, %2, 0, %2, 0, 0, implicit $mode, ^
    %4:vgpr_32 = V_MAX_F32_e64_dpp %b, 0, %3, 0, %3, 1, 0, 177, 15, 15, 1, implicit $mode, ^
    S_ENDPGM 0, implicit %4)"));
}

TEST(Generations, ScalarHalfTranscendentalsTakeNoConstant) {
  EXPECT_TRUE(Cleanup.on("gfx1200")(R"(
    %0:sreg_32 = S_MOV_B32 16384
    %1:sreg_32_xexec = V_S_RCP_F16_e64 0, %0, 0, 0, implicit $mode, ^
  - %2:sreg_32_xexec = V_S_RCP_F32_e64 0, %0, 0, 0, implicit $mode, ^
  + %2:sreg_32_xexec = V_S_RCP_F32_e64 0, 16384, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
}

TEST(Generations, AWriteToHalfARegisterKeepsTheOtherHalf) {
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
    $vgpr8 = V_MOV_B32_e32 65537, ^
    $vgpr8_hi16 = V_MOV_B16_t16_e32 2, ^
  - $vgpr9_lo16 = V_MOV_B16_t16_e32 3, ^
    $vgpr10 = V_AND_B32_e32 $vgpr8, $vgpr0, ^
    S_ENDPGM 0, implicit $vgpr10)"));
}

TEST(Generations, HalvesTakeConstants) {
  EXPECT_TRUE(PassCheck{"fold-imm"}.on("gfx1100")(R"(
  - %0:vgpr_16 = V_MOV_B16_t16_e64 0, 65535, 0, ^
  - %1:vgpr_32 = V_MOV_B32_e32 65601537, ^
  - %2:vgpr_16 = V_SUB_NC_U16_t16_e64 0, %0, 0, %a.lo16, 0, 0, ^
  + %2:vgpr_16 = V_SUB_NC_U16_t16_e64 0, -1, 0, %a.lo16, 0, 0, ^
  - %3:vgpr_16 = V_SUB_NC_U16_t16_e64 0, %1.lo16, 0, %1.hi16, 0, 0, ^
  + %3:vgpr_16 = V_SUB_NC_U16_t16_e64 0, 1, 0, 1001, 0, 0, ^
    S_ENDPGM 0, implicit %2, implicit %3)"));
}

TEST(Generations, HalvesAreSeenThroughCopiesAndToldApart) {
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
  - %0:vgpr_16 = COPY %a.hi16
  - %1:vgpr_16 = V_NOT_B16_t16_e64 0, %0, 0, ^
  + %1:vgpr_16 = V_NOT_B16_t16_e64 0, %a.hi16, 0, ^
  - %2:vgpr_16 = V_NOT_B16_t16_e64 0, %a.hi16, 0, ^
    %3:vgpr_16 = V_NOT_B16_t16_e64 0, %a.lo16, 0, ^
  - S_ENDPGM 0, implicit %1, implicit %2, implicit %3
  + S_ENDPGM 0, implicit %1, implicit %1, implicit %3)"));
}

TEST(Generations, AConstantForAHalfStaysInItsSgpr) {
  EXPECT_TRUE(PassCheck{"imm-bank"}.on("gfx1200")(R"(
    %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = COPY %0
    %2:vgpr_32 = V_CVT_F32_F16_fake16_e32 %0, implicit $mode, ^
    DS_WRITE_B32_gfx9 %2, %1, 0, 0, ^
    S_ENDPGM 0)"));
}

TEST(Generations, APairIsLeftWholeAndReadsItsSources) {
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
    $vgpr8 = V_MOV_B32_e32 7, ^
  - $vgpr9 = V_MOV_B32_e32 8, ^
    $vgpr10, $vgpr11 = V_DUAL_MOV_B32_e32_X_MOV_B32_e32_gfx11 $vgpr8, $vgpr1, ^
    S_ENDPGM 0, implicit $vgpr10)"));
}

TEST(Generations, WhatADelayCountsStays) {
  // It names the second vector instruction back, and one for the instruction
  // after next.
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
  bb.0:
  - $vgpr20 = V_MOV_B32_e32 1, ^
    $vgpr8 = V_NOT_B32_e32 $vgpr0, ^
    $vgpr21 = V_MOV_B32_e32 2, ^
  bb.1:
    liveins: $vgpr8
    S_DELAY_ALU 162
    $vgpr9 = V_NOT_B32_e32 $vgpr8, ^
    $sgpr20 = S_MOV_B32 3
    $vgpr10 = V_BFREV_B32_e32 $vgpr9, ^
  - $vgpr22 = V_MOV_B32_e32 4, ^
    S_ENDPGM 0, implicit $vgpr10)"));
}

TEST(Generations, WhatAClauseCoversStays) {
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
    S_CLAUSE 1
    $vgpr8 = V_NOT_B32_e32 $vgpr0, ^
    $vgpr9 = V_NOT_B32_e32 $vgpr1, ^
  - $vgpr10 = V_NOT_B32_e32 $vgpr2, ^
    S_ENDPGM 0, implicit $vgpr8)"));
}

TEST(Generations, WhatAParameterLoadCountsStays) {
  // It lets two vector instructions stay in flight.
  EXPECT_TRUE(Cleanup.on("gfx1100")(R"(
    $m0 = S_MOV_B32 $sgpr0
    $vgpr8 = V_NOT_B32_e32 $vgpr1, ^
    $vgpr20 = V_MOV_B32_e32 1, ^
    $vgpr21 = V_MOV_B32_e32 2, ^
    $vgpr1 = LDS_PARAM_LOAD 0, 0, 2, implicit $m0, ^
    S_ENDPGM 0, implicit $vgpr8, implicit $vgpr1)"));
}

TEST(Generations, Gfx12KeepsTheScalarReadThatEndsAHazard) {
  auto Body = [](const std::string &Mark) {
    return R"(
    $vgpr8 = V_XOR_B32_e32 $sgpr4, $vgpr0, ^
    $sgpr4 = V_READFIRSTLANE_B32 $vgpr8, ^
  )" + Mark +
           R"( $sgpr20 = S_BREV_B32 $sgpr4
    $vgpr9 = V_XOR_B32_e32 $sgpr4, $vgpr1, ^
    S_ENDPGM 0, implicit $vgpr9)";
  };
  EXPECT_TRUE(Cleanup.on("gfx1200")(Body(" ")));
  EXPECT_TRUE(Cleanup.on("gfx1100")(Body("-")));
}

TEST(Generations, CodeThatSchedulesItselfStays) {
  EXPECT_TRUE(Cleanup.on("gfx1200")(R"(
    S_SETREG_IMM32_B32 2, 2074, implicit-def $mode, implicit $mode
    $vgpr20 = V_MOV_B32_e32 1, ^
    S_ENDPGM 0)"));
}

TEST(Generations, ADualSourceExportHidesTheLanes) {
  auto Body = [](const std::string &Target, const std::string &Mark,
                 const std::string &Rest) {
    return R"(
    %0:vgpr_32 = V_NOT_B32_e32 %a, ^
  )" + Mark +
           R"( %1:vgpr_32 = V_NOT_B32_e32 %a, ^
  )" + Mark +
           " EXP " + Target + ", %0, %1, %a, %a, 0, 0, 15, ^\n" + Rest +
           "    S_ENDPGM 0";
  };
  EXPECT_TRUE(Cleanup.on("gfx1100")(Body("21", " ", "")));
  EXPECT_TRUE(Cleanup.on("gfx1100")(
      Body("0", "-", "  + EXP 0, %0, %0, %a, %a, 0, 0, 15, ^\n")));
}

} // namespace generations_test
