#include "test/unit/passes/PassCheck.h"

namespace const_fold_test {

using namespace mirfix;

static const PassCheck Check = {"const-fold"};

TEST(ConstFold, FoldsConstants) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 4294967297
  - %1:sreg_64 = S_NOT_B64 %0, implicit-def $scc
  - %2:vgpr_32 = V_ADD_U32_e64 %0.sub1, 41, 0, ^
  - %3:sreg_32 = S_BFE_I32 48, 131076, implicit-def $scc
  - %4:vgpr_32 = V_LSHLREV_B32_e64 33, 3, ^
  + %1:sreg_64 = S_MOV_B64_IMM_PSEUDO -4294967298
  + %2:vgpr_32 = V_MOV_B32_e32 42, ^
  + %3:sreg_32 = S_MOV_B32 -1
  + %4:vgpr_32 = V_MOV_B32_e32 6, ^
    S_ENDPGM 0, implicit %1, implicit %2, implicit %3, implicit %4)"));
}

TEST(ConstFold, FoldsIdentitiesInBothOrders) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_OR_B32_e64 %a, -1, ^
  - %1:vgpr_32 = V_OR_B32_e64 -1, %a, ^
  - %2:vgpr_32 = V_OR_B32_e64 %a, 0, ^
  - %3:vgpr_32 = V_AND_B32_e64 0, %a, ^
  - %4:sreg_64 = S_AND_B64 -1, %m, implicit-def $scc
  - %5:sreg_32 = S_XOR_B32 %s, 0, implicit-def $scc
  + %0:vgpr_32 = V_MOV_B32_e32 -1, ^
  + %1:vgpr_32 = V_MOV_B32_e32 -1, ^
  + %2:vgpr_32 = COPY %a
  + %3:vgpr_32 = V_MOV_B32_e32 0, ^
  + %4:sreg_64 = COPY %m
  + %5:sreg_32 = COPY %s
    S_ENDPGM 0, implicit %0, implicit %1, implicit %2, implicit %3, implicit %4, implicit %5)"));
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = nuw S_ADD_I32 0, %s, implicit-def $scc
  - %1:sreg_32 = S_MUL_I32 %s, 1
  - %2:vgpr_32 = V_LSHRREV_B32_e32 32, %a, ^
  - %3:vgpr_32 = V_ADD3_U32_e64 0, %a, 0, ^
  - %4:vgpr_32 = V_BFI_B32_e64 0, %a, %b, ^
  - %5:vgpr_32 = V_ALIGNBIT_B32_e64 %a, %b, 0, ^
  + %0:sreg_32 = COPY %s
  + %1:sreg_32 = COPY %s
  + %2:vgpr_32 = COPY %a
  + %3:vgpr_32 = COPY %a
  + %4:vgpr_32 = COPY %b
  + %5:vgpr_32 = COPY %b
    S_ENDPGM 0, implicit %0, implicit %1, implicit %2, implicit %3, implicit %4, implicit %5)"));
}

TEST(ConstFold, FoldsEqualSources) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = COPY %a
  - %1:vgpr_32 = V_XOR_B32_e32 %a, %0, ^
  - %2:vgpr_32 = V_AND_B32_e32 %a, %a, ^
  - %3:sreg_32 = S_SUB_I32 %s, %s, implicit-def $scc
  - %4:vgpr_32 = V_CNDMASK_B32_e64 0, %a, 0, %a, %m, ^
  + %1:vgpr_32 = V_MOV_B32_e32 0, ^
  + %2:vgpr_32 = COPY %a
  + %3:sreg_32 = S_MOV_B32 0
  + %4:vgpr_32 = COPY %a
    S_ENDPGM 0, implicit %1, implicit %2, implicit %3, implicit %4)"));
}

TEST(ConstFold, LeavesWhatOnlyLooksLikeAnIdentity) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_SUB_U32_e32 0, %a, ^
    %1:vgpr_32 = V_MUL_U32_U24_e32 1, %a, ^
    %2:vgpr_32 = V_CNDMASK_B32_e64 1, %a, 0, %a, %m, ^
    %3:vgpr_32 = V_XOR_B32_e32 %p.sub0, %p.sub1, ^
    %4:vgpr_32 = V_ADD_U32_e64 -1, -1, 1, ^
    %5:vgpr_32 = V_ADD_F32_e32 0, %a, implicit $mode, ^
    %6:sreg_64 = S_AND_B64 %m, 4294967295, implicit-def $scc
    %7:vgpr_32 = V_OR_B32_e32 0, %a, ^, implicit $m0)"));
}

TEST(ConstFold, MovesAnSgprIntoAVectorResult) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_OR_B32_e64 %s, 0, ^
  + %0:vgpr_32 = V_MOV_B32_e32 %s, ^
    S_ENDPGM 0, implicit %0)"));
}

TEST(ConstFold, UsesRealMovesInLateCode) {
  EXPECT_TRUE(Check(R"(
  - $sgpr8 = S_OR_B32 $sgpr0, 0, implicit-def $scc
  - $vgpr8 = V_AND_B32_e32 -1, $vgpr0, ^
  + $sgpr8 = S_MOV_B32 $sgpr0
  + $vgpr8 = V_MOV_B32_e32 $vgpr0, ^
    $sgpr10_sgpr11 = S_LSHL_B64 1, 40, implicit-def $scc
    $vgpr10_vgpr11 = V_LSHLREV_B64_e64 0, $vgpr0_vgpr1, ^
    S_ENDPGM 0)"));
}

TEST(ConstFold, NeedsTheFlagToBeUnread) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_OR_B32 %s, 0, implicit-def $scc
    %1:sreg_32 = S_CSELECT_B32 %0, 7, implicit $scc
    %2:vgpr_32, %3:sreg_64 = V_ADD_CO_U32_e64 %a, 0, 0, ^
    S_ENDPGM 0, implicit %1, implicit %2, implicit %3)"));
  // Half of VCC is still read.
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_ADD_CO_U32_e32 0, %a, implicit-def $vcc, ^
    $vcc_lo = S_MOV_B32 0
    S_ENDPGM 0, implicit %0, implicit $vcc)"));
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32, %1:sreg_64 = V_ADD_CO_U32_e64 %a, 0, 0, ^
  + %0:vgpr_32 = COPY %a
    S_ENDPGM 0, implicit %0)"));
}

TEST(ConstFold, FoldsComparesAndTheirSelects) {
  EXPECT_TRUE(Check(R"(
  - S_CMP_LT_U32 1, 2, implicit-def $scc
  - %0:sreg_32 = S_CSELECT_B32 %s, %t, implicit $scc
  - %1:sreg_64_xexec = V_CMP_LT_U32_e64 %a, %a, ^
  - %2:vgpr_32 = V_CNDMASK_B32_e64 0, %a, 0, %b, %1, ^
  - %3:sreg_64 = V_CMP_LT_U32_e64 1, 2, ^
  + %0:sreg_32 = COPY %s
  + %2:vgpr_32 = COPY %a
  + %3:sreg_64 = COPY $exec
    S_ENDPGM 0, implicit %0, implicit %2, implicit %3)"));
}

TEST(ConstFold, DropsOnlyAMaskThatClearsNothing) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_BFE_U32_e64 %a, 4, 8, ^
  - %1:vgpr_32 = V_AND_B32_e32 255, %0, ^
  + %1:vgpr_32 = COPY %0
    %2:vgpr_32 = V_AND_B32_e32 127, %0, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
}

TEST(ConstFold, KnowsTheBitsOfWrittenLanesOnly) {
  EXPECT_TRUE(Check(R"(
    $sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 $sgpr0_sgpr1, implicit-def $exec, implicit-def $scc, ^
    $vgpr1 = V_LSHRREV_B32_e32 24, $vgpr0, ^
    $exec = S_MOV_B64 $sgpr8_sgpr9
    $vgpr0 = V_AND_B32_e32 255, $vgpr1, ^
    S_ENDPGM 0, implicit $vgpr0)"));
}

TEST(ConstFold, DropsOnlyTheExecThatAMaskIsWithin) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_64 = V_CMP_EQ_U32_e64 %a, %b, ^
  - %1:sreg_64 = S_AND_B64 $exec, %0, implicit-def $scc
  + %1:sreg_64 = COPY %0
    %2:sreg_64 = S_AND_B64 %m, $exec, implicit-def $scc
    $exec = S_AND_B64 $exec, %m, implicit-def $scc
    %3:sreg_64 = S_AND_B64 %0, $exec, implicit-def $scc
    S_ENDPGM 0, implicit %1, implicit %2, implicit %3)"));
  // The compare will run with all lanes.
  EXPECT_TRUE(Check(R"(
    %0:sreg_64 = V_CMP_EQ_U32_e64 %a, %b, ^
    %1:sreg_64 = S_AND_B64 $exec, %0, implicit-def $scc
    early-clobber %2:sreg_64 = STRICT_WWM %0, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
}

TEST(ConstFold, CoversEveryLogicOpcode) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_NOT_B32_e32 0, ^
  - %1:vgpr_32 = V_NOT_B32_e64 0, ^
  - %2:vgpr_32 = V_XOR_B32_e64 %a, 0, ^
  - %3:sreg_32 = S_NOT_B32 0, implicit-def $scc
  - %4:sreg_32 = S_AND_B32 %s, -1, implicit-def $scc
  - %5:sreg_64 = S_OR_B64 %m, %m, implicit-def $scc
  - %6:sreg_64 = S_XOR_B64 %m, %m, implicit-def $scc
  - %7:sreg_64 = S_ANDN2_B64 %m, 0, implicit-def $scc
  + %0:vgpr_32 = V_MOV_B32_e32 -1, ^
  + %1:vgpr_32 = V_MOV_B32_e32 -1, ^
  + %2:vgpr_32 = COPY %a
  + %3:sreg_32 = S_MOV_B32 -1
  + %4:sreg_32 = COPY %s
  + %5:sreg_64 = COPY %m
  + %6:sreg_64 = S_MOV_B64 0
  + %7:sreg_64 = COPY %m)"));
}

} // namespace const_fold_test
