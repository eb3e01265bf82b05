#include "test/unit/passes/PassCheck.h"

namespace fold_branch_test {

using namespace mirfix;

static const PassCheck Check = {"fold-branch"};

TEST(FoldBranch, DeletesABranchThatIsNeverTaken) {
  EXPECT_TRUE(Check(R"(
  bb.0:
  - successors: %bb.1, %bb.2
  - $vcc = S_MOV_B64 0
  - S_CBRANCH_VCCNZ %bb.2, implicit $vcc
  + successors: %bb.1
  bb.1:
  bb.2:
  - %0:sreg_32 = PHI %s, %bb.0, %t, %bb.1
  + %0:sreg_32 = PHI %t, %bb.1
    S_ENDPGM 0, implicit %0)"));
}

TEST(FoldBranch, KeepsAnEdgeThatFeedsKilledLanes) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    $vcc = S_MOV_B64 0
    S_CBRANCH_VCCNZ %bb.3, implicit $vcc
  bb.1:
    SI_KILL_I1_TERMINATOR 0, 0, implicit-def $exec, implicit-def $scc, implicit $exec
  bb.2:
  bb.3:
    %0:vgpr_32 = PHI %a, %bb.0, %b, %bb.2
    %1:sreg_32_xm0 = V_READFIRSTLANE_B32 %0, implicit $exec
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(Check(R"(
  bb.0:
  - $vcc = S_MOV_B64 0
  - S_CBRANCH_VCCNZ %bb.2, implicit $vcc
  bb.1:
  bb.2:
  - %0:vgpr_32 = PHI %a, %bb.0, %b, %bb.1
  + %0:vgpr_32 = PHI %b, %bb.1
    S_ENDPGM 0, implicit %0)"));
}

TEST(FoldBranch, KeepsAnEdgeThatPutsCodeInWholeQuads) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    %0:sreg_32_xm0 = V_READFIRSTLANE_B32 %a, implicit $exec
    $vcc = S_MOV_B64 1
    S_CBRANCH_VCCNZ %bb.2, implicit $vcc
  bb.1:
    %1:vgpr_32 = V_MOV_B32_e32 %0, implicit $exec
    %2:vgpr_32 = WQM %1, implicit $exec
  bb.2:
    S_ENDPGM 0, implicit %0)"));
}

TEST(FoldBranch, FollowsAChainOfBranches) {
  EXPECT_TRUE(Check(R"(
  bb.0:
  - %0:sreg_32 = S_MOV_B32 1
  - S_CMP_EQ_U32 %s, %s, implicit-def $scc
  - S_CBRANCH_SCC1 %bb.2, implicit $scc
  - S_BRANCH %bb.1
  - bb.1:
  + S_BRANCH %bb.2
  bb.2:
  - %1:sreg_32 = PHI %0, %bb.0, %s, %bb.1
  - S_CMP_EQ_U32 %1, 1, implicit-def $scc
  - S_CBRANCH_SCC0 %bb.4, implicit $scc
  bb.3:
    S_ENDPGM 0
  - bb.4:
  - S_ENDPGM 1)"));
}

TEST(FoldBranch, LeavesUnknownAndDivergentBranches) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    $vcc_lo = S_MOV_B32 0
    $vcc_hi = COPY %s
    S_CBRANCH_VCCZ %bb.3, implicit $vcc
  bb.1:
    %0:sreg_64 = S_MOV_B64 0
    %1:sreg_64 = SI_IF %0, %bb.3, implicit-def $exec, implicit-def $scc, ^
  bb.2:
  bb.3:
    S_ENDPGM 0)"));
}

TEST(FoldBranch, KeepsUnreachableBlocksThatAreNamedOrProtected) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_ENDPGM 0
  bb.1 (machine-block-address-taken):
    S_ENDPGM 1)"));
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_ENDPGM 0
  bb.1:
    ; mirfix: off
    S_ENDPGM 1)"));
}

TEST(FoldBranch, KeepsTheLiveInsOfABlockThatMustStay) {
  EXPECT_TRUE(PassCheck{"cleanup"}(R"(
  bb.0:
  - $sgpr17 = S_NOT_B32 1, implicit-def $scc
  - S_CBRANCH_SCC1 %bb.2, implicit $scc
  + S_BRANCH %bb.2
  bb.1:
    liveins: $sgpr17
    ; mirfix: off
    S_NOP 0, implicit $sgpr17
    ; mirfix: on
  bb.2:
    S_ENDPGM 0)"));
}

} // namespace fold_branch_test
