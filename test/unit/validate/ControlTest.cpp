// What the validator makes of rewrites to control flow and kills, and when it
// declines to judge.

#include "test/unit/validate/Verdicts.h"

namespace control_test {

using namespace mirfix;

TEST(ValidateControl, VectorPhiIsPerLane) {
  StringRef Head = R"(
    bb.0:
      liveins: $vgpr0, $vgpr1
      %a:vgpr_32 = COPY $vgpr0
      %c:sreg_64_xexec = V_CMP_LT_U32_e64 %a, $vgpr1, implicit $exec
      %s:sreg_64 = SI_IF %c, %bb.2, implicit-def $exec, implicit-def $scc, implicit $exec
      S_BRANCH %bb.1
    bb.1:
      %b:vgpr_32 = V_MOV_B32_e32 9, implicit $exec
    bb.2:
      %p:vgpr_32 = PHI %a, %bb.0, %b, %bb.1
      SI_END_CF %s, implicit-def $exec, implicit-def $scc, implicit $exec
      %q:vgpr_32 = V_CNDMASK_B32_e64 0, %a, 0, 9, %c, implicit $exec
  )";
  EXPECT_AGREES(Head.str() + "S_ENDPGM 0, implicit {{%p|%q}}");
  EXPECT_DIFFERS(Head.str() + "S_ENDPGM 0, implicit {{%p|%a}}");
}

TEST(ValidateControl, WriteUnderNarrowerExecLeavesAMix) {
  EXPECT_DIFFERS(R"(
    $vgpr1 = V_MOV_B32_e32 1, implicit $exec
    $sgpr2_sgpr3 = S_AND_SAVEEXEC_B64 $sgpr0_sgpr1, implicit-def $exec, implicit-def $scc, implicit $exec
    $vgpr1 = V_MOV_B32_e32 2, implicit $exec
    $exec = S_MOV_B64 $sgpr2_sgpr3
    $vgpr2 = V_MOV_B32_e32 {{$vgpr1|2}}, implicit $exec
    S_ENDPGM 0, implicit $vgpr2)");
}

TEST(ValidateControl, SteersThroughAChainOfRareConditions) {
  StringRef Head = R"(
    bb.0:
      %0:sreg_32 = S_XOR_B32 $sgpr0, 1515870810, implicit-def $scc
      S_CMP_EQ_U32 %0, 305419896, implicit-def $scc
      S_CBRANCH_SCC0 %bb.3, implicit $scc
    bb.1:
      %1:sreg_32 = S_ADD_I32 $sgpr1, 1000, implicit-def $scc
      S_CMP_EQ_U32 %1, 99999, implicit-def $scc
      S_CBRANCH_SCC0 %bb.3, implicit $scc
    bb.2:
  )",
            Tail = "\nbb.3:\nS_ENDPGM 0";
  EXPECT_DIFFERS((Head + "S_NOP 0, implicit {{%0|%1}}" + Tail).str());
  EXPECT_AGREES((Head + "{{%2:sreg_32 = S_MOV_B32 0|}}" + Tail).str());
}

TEST(ValidateControl, UnreachedChangeIsUnknown) {
  EXPECT_UNKNOWN("reached only 0%", R"(
    bb.0:
      %0:sreg_32 = S_MUL_I32 $sgpr0, $sgpr0
      S_CMP_EQ_U32 %0, 2, implicit-def $scc
      S_CBRANCH_SCC0 %bb.2, implicit $scc
    bb.1:
      {{S_SENDMSG 1, implicit $exec, implicit $m0|}}
    bb.2:
      S_ENDPGM 0)");
}

TEST(ValidateControl, OnlyABranchIsReachedWithNoLaneActive) {
  EXPECT_UNKNOWN("reached only 0%", R"(
    $exec = S_MOV_B64 0
    $vgpr0 = V_MOV_B32_e32 {{1|2}}, implicit $exec
    S_ENDPGM 0, implicit $vgpr0)");
  EXPECT_AGREES(R"(
    bb.0:
      $exec = S_MOV_B64 0
      {{S_BRANCH %bb.1|}}
    bb.1:
      S_ENDPGM 0)");
}

TEST(ValidateControl, BlockBehindAConstantBranchMayGo) {
  auto Body = [](const std::string &Right) {
    return "bb.0:\nS_CMP_EQ_U32 1, " + Right + R"(, implicit-def $scc
      {{S_CBRANCH_SCC0 %bb.2, implicit $scc
    bb.1:
      S_SENDMSG 1, implicit $exec, implicit $m0|}}
    bb.2:
      S_ENDPGM 0)";
  };
  EXPECT_AGREES(Body("2"));
  EXPECT_DIFFERS(Body("1"));
}

TEST(ValidateControl, UndefinedBranchMayGoEitherWay) {
  EXPECT_AGREES(R"(
    bb.0:
      {{S_CBRANCH_SCC1 %bb.2, implicit undef $scc|}}
    bb.1:
      S_NOP 0, implicit $sgpr0
    bb.2:
      S_ENDPGM 0)");
  EXPECT_DIFFERS(R"(
    bb.0:
      S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
      S_NOP 0, implicit {{$sgpr0|$sgpr1}}
    bb.2:
      S_ENDPGM 0)");
}

TEST(ValidateControl, DefiningOneConditionMayExposeAnotherUndefinedOne) {
  EXPECT_AGREES(R"(
    bb.0:
      %0:sreg_32_xm0_xexec = {{V_CMP_NE_U32_e64 undef $vgpr0, undef $vgpr0, implicit $exec|S_MOV_B32 0}}
      %1:sreg_32_xm0_xexec = SI_IF %0, %bb.1, implicit-def $exec, implicit-def $scc, implicit $exec
    bb.1:
      %2:sreg_32_xm0_xexec = SI_ELSE %1, %bb.3, implicit-def $exec, implicit-def $scc, implicit $exec
    bb.2:
      SI_KILL_F32_COND_IMM_TERMINATOR undef $vgpr1, 0, 3, implicit-def $vcc, implicit $exec
    bb.3:
      S_ENDPGM 0)",
                "gfx1030");
}

TEST(ValidateControl, EndlessLoopDiffersOrIsUnknown) {
  EXPECT_AGREES(R"(
    bb.0:
      {{$sgpr0 = S_MOV_B32 0|}}
      S_BRANCH %bb.0)");
  EXPECT_DIFFERS(R"(
    bb.0:
      DS_WRITE_B32_gfx9 $vgpr0, {{$vgpr1|$vgpr2}}, 0, 0, implicit $exec
      S_BRANCH %bb.0)");
  EXPECT_UNKNOWN("no run ended", R"(
    bb.0:
      $sgpr0 = S_MOV_B32 1
    bb.1:
      $sgpr0 = S_ADD_U32 $sgpr0, 1, implicit-def $scc
      {{$sgpr1 = S_MOV_B32 0|}}
      S_CBRANCH_SCC0 %bb.1, implicit $scc
    bb.2:
      S_ENDPGM 0)");
  EXPECT_DIFFERS(R"(
    bb.0:
      S_NOP 0, implicit {{$sgpr0|$sgpr1}}
      S_BRANCH %bb.0)");
  EXPECT_DIFFERS(R"(
    bb.0:
      {{S_ENDPGM 0|S_BRANCH %bb.0}})");
  // It would take 2^32 rounds for this state to come back.
  EXPECT_UNKNOWN("not after", R"(
    bb.0:
      $sgpr0 = S_ADD_U32 $sgpr0, 1, implicit-def $scc
      {{S_ENDPGM 0|S_BRANCH %bb.0}})");
}

TEST(ValidateControl, RemovedWaitStateIsUnknown) {
  EXPECT_UNKNOWN("S_NOP", "{{S_NOP 0|}}\nS_ENDPGM 0");
  EXPECT_AGREES("{{|S_NOP 0}}\nS_ENDPGM 0");
  EXPECT_AGREES("{{S_WAITCNT 0|}}\nS_ENDPGM 0");
}

static std::string floatKill(const std::string &Bits, const std::string &Code,
                             const std::string &Becomes) {
  return "%0:vgpr_32 = V_MOV_B32_e32 " + Bits + R"(, implicit $exec
    {{SI_KILL_F32_COND_IMM_PSEUDO %0, 0, )" +
         Code + ", implicit-def $vcc, implicit $exec|" + Becomes +
         "}}\nS_ENDPGM 0";
}

TEST(ValidateKills, FloatKillOnAConstant) {
  const std::string Always = "SI_KILL_I1_PSEUDO 0, 0, implicit-def $exec, "
                             "implicit-def $scc, implicit $exec";
  const std::string One = "1065353216", MinusOne = "-1082130432",
                    NaN = "2143289344";
  EXPECT_AGREES(floatKill(One, "3", ""));
  EXPECT_DIFFERS(floatKill(One, "3", Always));
  EXPECT_AGREES(floatKill(MinusOne, "3", Always));
  EXPECT_DIFFERS(floatKill(MinusOne, "3", ""));
  EXPECT_DIFFERS(floatKill(MinusOne, "3", "$exec = S_MOV_B64 0"));
  EXPECT_AGREES(floatKill(NaN, "22", Always));
  EXPECT_AGREES(floatKill(NaN, "11", ""));
}

TEST(ValidateKills, ImmediateIsComparedAndIsNoMask) {
  EXPECT_DIFFERS(R"(
    %0:sreg_64_xexec = S_MOV_B64 5
    SI_KILL_I1_PSEUDO {{%0|5}}, 0, implicit-def $exec, implicit-def $scc, implicit $exec
    S_ENDPGM 0)");
  EXPECT_DIFFERS(R"(
    {{SI_KILL_I1_PSEUDO|SI_DEMOTE_I1}} $sgpr0_sgpr1, 0, implicit-def $exec, implicit-def $scc, implicit $exec
    S_ENDPGM 0)");
}

TEST(ValidateKills, SetBitsKillInactiveLanesToo) {
  StringRef Kill = R"(
    %0:sreg_64_xexec = S_MOV_B64 -1
    SI_KILL_I1_PSEUDO {{%0, -1|0, 0}}, implicit-def $exec, implicit-def $scc, implicit $exec
    S_ENDPGM 0)";
  EXPECT_AGREES(Kill);
  EXPECT_DIFFERS("$exec = S_AND_B64 $exec, $sgpr0_sgpr1, implicit-def $scc" +
                 Kill.str());
}

TEST(ValidateControl, ALaneThatLoopsForLongDoesNotHideTheOthers) {
  // Afterwards, the upper lanes count down from a large number.
  EXPECT_DIFFERS(R"(
  bb.0:
    %lane:vgpr_32 = V_MBCNT_LO_U32_B32_e64 -1, 0, implicit $exec
    %group:vgpr_32 = V_LSHRREV_B32_e32 3, %lane, implicit $exec
    %left:vgpr_32 = V_LSHL_OR_B32_e64 %group, {{2|28}}, {{2|3}}, implicit $exec
    %n:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
    %done:sreg_64 = S_MOV_B64 0
  bb.1:
    %n:vgpr_32 = V_ADD_U32_e32 1, %n, implicit $exec
    %over:sreg_64 = V_CMP_GE_U32_e64 %n, %left, implicit $exec
    %done:sreg_64 = SI_IF_BREAK %over, %done, implicit-def $scc
    SI_LOOP %done, %bb.1, implicit-def $exec, implicit-def $scc, implicit $exec
  bb.2:
    SI_END_CF %done, implicit-def $exec, implicit-def $scc, implicit $exec
    S_ENDPGM 0, implicit %n)");
}

} // namespace control_test
