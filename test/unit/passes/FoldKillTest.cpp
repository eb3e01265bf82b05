#include "test/unit/passes/PassCheck.h"

namespace fold_kill_test {

using namespace mirfix;

static const PassCheck Check = {"fold-kill"};

TEST(FoldKill, DeletesAKillThatNeverFires) {
  EXPECT_TRUE(Check(R"(
  - SI_KILL_I1_PSEUDO 1, 0, implicit-def $exec, implicit-def $scc, ^
  - %0:sreg_64_xexec = S_MOV_B64 -1
  - SI_DEMOTE_I1 %0, 0, implicit-def $exec, implicit-def $scc, ^
  - %1:sreg_64_xexec = S_MOV_B64 0
  - SI_KILL_I1_PSEUDO %1, -1, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0)"));
  // -0.0 >= 0.0, and a NaN passes an unordered test.
  EXPECT_TRUE(Check(R"(
  - SI_KILL_F32_COND_IMM_PSEUDO -2147483648, 0, 3, implicit-def $vcc, ^
  - SI_KILL_F32_COND_IMM_PSEUDO 2143289344, 0, 11, implicit-def $vcc, ^
    S_ENDPGM 0)"));
}

TEST(FoldKill, MakesAKillThatAlwaysFiresUnconditional) {
  EXPECT_TRUE(Check.on("gfx1030")(R"(
  - %0:sreg_32_xm0_xexec = S_MOV_B32 -1
  - SI_DEMOTE_I1 %0, -1, implicit-def $exec, implicit-def $scc, ^
  + SI_DEMOTE_I1 0, 0, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0)"));
  // A NaN fails a test that does not mention NaNs.
  EXPECT_TRUE(Check(R"(
  - SI_KILL_F32_COND_IMM_TERMINATOR 2143289344, 0, 22, implicit-def $vcc, ^
  + SI_KILL_I1_TERMINATOR 0, 0, implicit-def $exec, implicit-def $scc, ^
  bb.1:
    S_ENDPGM 0)"));
}

TEST(FoldKill, LeavesOtherMasks) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_64_xexec = S_MOV_B64 1
    SI_KILL_I1_PSEUDO %0, 0, implicit-def $exec, implicit-def $scc, ^
    %1:sreg_64_xexec = S_MOV_B64_IMM_PSEUDO 4294967295
    SI_KILL_I1_PSEUDO %1, 0, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0)"));
}

TEST(FoldKill, LeavesAKillOfInactiveLanes) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_64_xexec = S_MOV_B64 -1
    $exec = S_AND_B64 $exec, %m, implicit-def $scc
    SI_KILL_I1_PSEUDO %0, -1, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0)"));
}

TEST(FoldKill, LeavesDenormalsAndUnsoundConditions) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1, ^
    SI_KILL_F32_COND_IMM_PSEUDO %0, 0, 2, implicit-def $vcc, ^
    %1:vgpr_32 = V_MOV_B32_e32 0, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 1, 4, implicit-def $vcc, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 7, implicit-def $vcc, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 8, implicit-def $vcc, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 0, implicit-def $vcc, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 15, implicit-def $vcc, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 16, implicit-def $vcc, ^
    SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 23, implicit-def $vcc, ^
    S_ENDPGM 0)"));
}

TEST(FoldKill, LeavesAKillWhoseFlagIsRead) {
  EXPECT_TRUE(Check(R"(
    SI_KILL_I1_PSEUDO 1, 0, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0, implicit $scc)"));
}

} // namespace fold_kill_test
