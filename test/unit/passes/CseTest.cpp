#include "test/unit/passes/PassCheck.h"

namespace cse_test {

using namespace mirfix;

static const PassCheck Check = {"cse"};

TEST(Cse, MergesCommutedComputations) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_64 = V_CMP_LT_U32_e64 %a, %b, ^
  - %1:sreg_64 = V_CMP_GT_U32_e64 %b, %a, ^
    %2:sreg_64 = V_CMP_LT_U32_e64 %b, %a, ^
  - S_ENDPGM 0, implicit %0, implicit %1, implicit %2
  + S_ENDPGM 0, implicit %0, implicit %0, implicit %2)"));
}

TEST(Cse, MergesEveryResultAndKeepsCommonFlags) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32, dead %1:sreg_64 = nuw V_ADD_CO_U32_e64 %a, %b, 0, ^
  - %2:vgpr_32, %3:sreg_64 = V_ADD_CO_U32_e64 %b, %a, 0, ^
  - S_ENDPGM 0, implicit %2, implicit %3
  + %0:vgpr_32, %1:sreg_64 = V_ADD_CO_U32_e64 %a, %b, 0, ^
  + S_ENDPGM 0, implicit %0, implicit %1)"));
}

TEST(Cse, NeedsFewerLanesForVectorsAndTheSameForMasks) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_NOT_B32_e32 %a, ^
    %1:sreg_64 = V_CMP_EQ_U32_e64 %a, 0, ^
    %2:sreg_32_xm0 = V_READFIRSTLANE_B32 %a, ^
    $exec = S_AND_B64 $exec, %m, implicit-def $scc
  - %3:vgpr_32 = V_NOT_B32_e32 %a, ^
    %4:sreg_64 = V_CMP_EQ_U32_e64 %a, 0, ^
    %5:sreg_32_xm0 = V_READFIRSTLANE_B32 %a, ^
    $exec = S_MOV_B64 %m
    %6:vgpr_32 = V_NOT_B32_e32 %a, ^)"));
}

TEST(Cse, NeedsTheSameModeAndScc) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_ADD_F32_e32 %a, %b, implicit $mode, ^
    S_SETREG_B32 %s, 2049, implicit-def $mode, implicit $mode
    %1:vgpr_32 = V_ADD_F32_e32 %a, %b, implicit $mode, ^
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    %2:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc
    S_CMP_EQ_U32 %t, 0, implicit-def $scc
    %3:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc)"));
}

TEST(Cse, ReusesSccOnlyWhileItIsThere) {
  EXPECT_TRUE(Check(R"(
  - S_CMP_EQ_U32 %s, 0, implicit-def dead $scc
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    S_ENDPGM 0, implicit $scc)"));
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_ADD_U32 %s, %t, implicit-def $scc
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    %1:sreg_32 = S_ADD_U32 %s, %t, implicit-def $scc
    S_ENDPGM 0, implicit %0, implicit %1, implicit $scc)"));
}

TEST(Cse, NeedsTheEarlierOneToDominate) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_CBRANCH_EXECZ %bb.2, ^
  bb.1:
    %0:sreg_32 = S_MUL_I32 %s, %t
  bb.2:
    %1:sreg_32 = S_MUL_I32 %s, %t
    S_ENDPGM 0, implicit %1)"));
}

TEST(Cse, MergesOnlyInvariantLoads) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %m, 0, 0 :: (invariant load (s32))
  - %1:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %m, 0, 0 :: (invariant load (s32))
    %2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %m, 4, 0 :: (load (s32))
    %3:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %m, 4, 0 :: (load (s32))
    %4:sreg_64 = S_GETPC_B64
    %5:sreg_64 = S_GETPC_B64)"));
}

TEST(Cse, CopiesBetweenAllocatedRegisters) {
  EXPECT_TRUE(Check(R"(
    $sgpr8 = S_MUL_I32 $sgpr0, $sgpr1
  - $sgpr9 = S_MUL_I32 $sgpr1, $sgpr0
  + $sgpr9 = S_MOV_B32 $sgpr8
    $sgpr0 = S_NOT_B32 $sgpr0, implicit-def $scc
    $sgpr10 = S_MUL_I32 $sgpr0, $sgpr1
    $sgpr10 = S_NOT_B32 $sgpr10, implicit-def $scc
    $sgpr11 = S_MUL_I32 $sgpr0, $sgpr1
    S_ENDPGM 0, implicit $sgpr9, implicit $sgpr10, implicit $sgpr11)"));
}

TEST(Cse, LeavesWhatMayRunWithOtherLanesOrAnotherStack) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_NOT_B32_e32 %a, ^
    %1:vgpr_32 = V_NOT_B32_e32 %a, ^
    early-clobber %2:vgpr_32 = STRICT_WWM %1, ^
    S_ENDPGM 0, implicit %0, implicit %2)"));
  EXPECT_TRUE(Check.with("frameInfo:\n  adjustsStack: true\n")(R"(
    $sgpr32 = S_NOT_B32 %s, implicit-def $scc
    %0:sreg_32 = COPY $sgpr32
    ADJCALLSTACKUP 16, 0, implicit-def $scc
    %1:sreg_32 = COPY $sgpr32
    ADJCALLSTACKDOWN 16, 0, implicit-def $scc
    S_ENDPGM 0, implicit %0, implicit %1)"));
}

TEST(Cse, CarriesOnlyConstantsToAnotherBlockPastACall) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    %0:sreg_32 = S_MUL_I32 %s, %t
    %1:sreg_32 = S_MOV_B32 1
    $sgpr30_sgpr31 = SI_CALL %m, 0, csr_amdgpu
  bb.1:
    %2:sreg_32 = S_MUL_I32 %s, %t
  - %3:sreg_32 = S_MOV_B32 1
    S_ENDPGM 0)"));
}

} // namespace cse_test
