#include "test/unit/passes/PassCheck.h"

namespace imm_bank_test {

using namespace mirfix;

static const PassCheck Check = {"imm-bank"};

TEST(ImmBank, MovesToAnSgprAndCommutes) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  - %1:vgpr_32 = V_SUB_U32_e32 %a, %0, ^
  + %0:sreg_32 = S_MOV_B32 1000
  + %1:vgpr_32 = V_SUBREV_U32_e32 %0, %a, ^
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(Check(R"(
  - %0:vreg_64 = V_MOV_B64_PSEUDO 4294967296, ^
  + %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 4294967296
    %1:sreg_64 = V_CMP_EQ_U64_e64 %p, %0, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(ImmBank, ReadsTheSgprInPlaceOfItsCopy) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1000
  - %1:vgpr_32 = COPY %0
  - %2:vgpr_32 = V_ADD_U32_e32 %a, %1, ^
  + %2:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
    S_ENDPGM 0, implicit %2)"));
}

TEST(ImmBank, MovesARegisterWithSeveralDefinitions) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  + %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
  - %0:vgpr_32 = V_MOV_B32_e32 2000, ^
  + %0:sreg_32 = S_MOV_B32 2000
    %1:vgpr_32 = V_ADD_U32_e32 %0, %1, ^
    S_ENDPGM 0, implicit %1, implicit %s)"));
}

TEST(ImmBank, LeavesAVgprThatHoldsAMix) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1000, ^
    %1:sreg_64 = S_AND_SAVEEXEC_B64 %m, implicit-def $exec, implicit-def $scc, ^
    %0:vgpr_32 = V_MOV_B32_e32 2000, ^
    $exec = S_MOV_B64 %1
    %2:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
    S_ENDPGM 0, implicit %2)"));
}

TEST(ImmBank, RespectsTheConstantBus) {
  EXPECT_TRUE(Check.on("gfx1030")(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1000, ^
    %1:vgpr_32 = V_ADD3_U32_e64 %s, %t, %0, ^
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1000, ^
    %1:vgpr_32 = V_ADD_U32_e64 %s, %0, 0, ^
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(Check.on("gfx1030")(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  + %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = V_ADD_U32_e64 %s, %0, 0, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(ImmBank, LeavesAVgprThatAUserNeeds) {
  // A shift can't be commuted.
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1000, ^
    %1:vgpr_32 = V_LSHLREV_B32_e32 %a, %0, ^
    %2:vgpr_32 = V_MOV_B32_e32 2000, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
}

TEST(ImmBank, MovesToAVgprThatAUserNeeds) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = S_MOV_B32 1000
  - %1:vgpr_32 = COPY %0
  - %2:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
  - GLOBAL_STORE_DWORD %p, %1, 0, 0, ^
  + %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  + %2:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
  + GLOBAL_STORE_DWORD %p, %0, 0, 0, ^
    S_ENDPGM 0, implicit %2)"));
  // The move goes where the lanes that read it are active.
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = S_MOV_B32 1000
    $exec = S_MOV_B64 %m
  - %1:vgpr_32 = COPY %0
  + %1:vgpr_32 = V_MOV_B32_e32 1000, ^
    GLOBAL_STORE_DWORD %p, %1, 0, 0, ^)"));
}

TEST(ImmBank, LeavesAnSgprThatAUserNeedsOrMayNeed) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = COPY %0
    GLOBAL_STORE_DWORD %p, %1, 0, 0, ^
    S_CMP_EQ_U32 %0, %s, implicit-def $scc)"));
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = COPY %0
    GLOBAL_STORE_DWORD %p, %1, 0, 0, ^
    S_ENDPGM 0, implicit %0)"));
}

TEST(ImmBank, LeavesAllocatedRegisters) {
  EXPECT_TRUE(Check(R"(
    $vgpr8 = V_MOV_B32_e32 1000, ^
    $vgpr0 = V_ADD_U32_e32 $vgpr8, $vgpr0, ^
    S_ENDPGM 0, implicit $vgpr0)"));
}

TEST(ImmBank, GivesAScalarReaderItsOwnMove) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  - %1:sreg_32 = COPY %0
  - %2:sreg_32_xm0 = V_READFIRSTLANE_B32 %0, ^
  + %1:sreg_32 = S_MOV_B32 1000
  + %2:sreg_32_xm0 = S_MOV_B32 1000
    %3:sreg_32_xm0 = V_READFIRSTLANE_B32 %a, ^
    S_ENDPGM 0, implicit %1, implicit %2, implicit %3)"));
}

} // namespace imm_bank_test
