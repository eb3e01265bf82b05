#include "test/unit/passes/PassCheck.h"

namespace dce_test {

using namespace mirfix;

static const PassCheck Check = {"dce"};

TEST(Dce, DeletesChainsAndCycles) {
  EXPECT_TRUE(Check(R"(
  bb.0:
  - %0:sreg_32 = S_MOV_B32 0
  bb.1:
  - %1:sreg_32 = PHI %0, %bb.0, %2, %bb.1
  - %2:sreg_32 = S_ADD_I32 %1, 1, implicit-def $scc
  - %3:sreg_32 = S_NOT_B32 %2, implicit-def $scc
    S_CBRANCH_EXECZ %bb.1, ^
  bb.2:
    S_ENDPGM 0)"));
}

TEST(Dce, KeepsAResultOrFlagThatIsRead) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_ADD_U32 %s, %t, implicit-def $scc
    $sgpr8_sgpr9 = S_MOV_B64 1
    $sgpr8 = S_MOV_B32 2
    $sgpr10 = S_MOV_B32 1
    $sgpr10 = S_CMOV_B32 2, implicit $scc
    S_ENDPGM 0, implicit $sgpr8_sgpr9, implicit $sgpr10)"));
}

TEST(Dce, DeletesOnlyPlainLoadsInEarlyCode) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, ^ :: (load (s32))
    %1:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, ^ :: (volatile load (s32))
    %2:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, ^ :: (load unordered (s32))
    %3:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, ^
    S_ENDPGM 0)"));
  EXPECT_TRUE(Check(R"(
    $vgpr8 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, ^ :: (load (s32))
    S_ENDPGM 0)"));
}

TEST(Dce, DeletesAVgprOnlyIfAllItsLanesAreOverwritten) {
  EXPECT_TRUE(Check(R"(
  - $vgpr8 = V_MOV_B32_e32 1, ^
    $vgpr8 = V_MOV_B32_e32 2, ^
    $sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 $sgpr0_sgpr1, implicit-def $exec, implicit-def $scc, ^
    $vgpr8 = V_MOV_B32_e32 3, ^
    $exec = S_MOV_B64 $sgpr8_sgpr9
    S_ENDPGM 0, implicit $vgpr8)"));
  // A 16-bit result leaves the high half.
  EXPECT_TRUE(Check.on("gfx1030")(R"(
    $vgpr8 = V_MOV_B32_e32 1, ^
    $vgpr8 = V_ADD_F16_e32 $vgpr0, $vgpr1, implicit $mode, ^
    S_ENDPGM 0, implicit $vgpr8)"));
}

TEST(Dce, KeepsWhatACallerSees) {
  EXPECT_TRUE(Check(R"(
    $sgpr30_sgpr31 = S_MOV_B64 $sgpr0_sgpr1
    $vgpr40 = V_MOV_B32_e32 1, ^
    $sgpr8_sgpr9 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, ^
    $vgpr8 = V_MOV_B32_e32 1, ^
    $exec = S_MOV_B64 $sgpr8_sgpr9
  - $vgpr9 = V_MOV_B32_e32 1, ^
  - $sgpr10 = S_MOV_B32 1
    S_SETPC_B64_return undef $sgpr30_sgpr31)"));
}

TEST(Dce, KeepsReservedRegistersAndHardwareFixes) {
  EXPECT_TRUE(Check.on("gfx1030")(R"(
    $m0 = S_MOV_B32 1
    $sgpr_null = S_MOV_B32 0
    $vgpr1 = V_MOV_B32_e32 $vgpr1, ^
    V_NOP_e32 implicit $exec
    S_ENDPGM 0)"));
}

TEST(Dce, KeepsBothHalvesOfASplitConstant) {
  EXPECT_TRUE(Check(R"(
    $sgpr8 = S_MOV_B32 1, implicit-def $sgpr8_sgpr9
    $sgpr9 = S_MOV_B32 2, implicit-def $sgpr8_sgpr9
    S_ENDPGM 0, implicit $sgpr8_sgpr9)"));
}

TEST(Dce, KeepsWhatItDoesNotUnderstand) {
  // A fragment may go on.
  EXPECT_TRUE(Check(R"(
    $sgpr8 = S_MOV_B32 1)"));
  EXPECT_TRUE(Check(R"(
    $sgpr8 = S_MOV_B32 1
    BUNDLE implicit-def $sgpr8, implicit-def $sgpr9 {
    $sgpr8 = S_MOV_B32 2
    $sgpr9 = S_MOV_B32 $sgpr8
    }
    S_ENDPGM 0)"));
  EXPECT_TRUE(Check(R"(
    $vgpr8 = V_MOV_B32_e32 1, ^
    S_SET_GPR_IDX_ON $sgpr0, 1, implicit-def $m0, implicit-def $mode, implicit undef $m0, implicit $mode
    $vgpr9 = V_NOT_B32_e32 $vgpr0, ^
    S_SET_GPR_IDX_OFF implicit-def $mode, implicit $mode
    S_ENDPGM 0, implicit $vgpr9)"));
}

TEST(Dce, KeepsWhatAProtectedInstructionReads) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1
    ; mirfix: off
    %1:sreg_32 = S_NOT_B32 %0, implicit-def $scc
    ; mirfix: on
  - %2:sreg_32 = S_MOV_B32 2
    S_ENDPGM 0)"));
}

TEST(Dce, IsNotHeldBackByDebugValues) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = S_NOT_B32 %s, implicit-def $scc
  - DBG_VALUE %0, $noreg
  + DBG_VALUE $noreg, $noreg
    S_ENDPGM 0)"));
}

TEST(Dce, KeepsWhatASwapReadsAlthoughItIsMarkedUndef) {
  EXPECT_TRUE(Check(R"(
    $vgpr63 = V_MOV_B32_e32 24, ^
    $vgpr8, $vgpr63 = V_SWAP_B32 undef $vgpr63, undef $vgpr8, ^
    S_ENDPGM 0, implicit $vgpr8)"));
}

TEST(Dce, KeepsWhatAnIndexedMoveMayRead) {
  EXPECT_TRUE(Check(R"(
    $sgpr9 = S_MOV_B32 1
    $sgpr8 = S_MOVRELS_B32 $sgpr7, implicit $m0
    S_ENDPGM 0, implicit $sgpr8)"));
}

} // namespace dce_test
