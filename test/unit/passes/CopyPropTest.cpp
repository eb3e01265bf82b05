#include "test/unit/passes/PassCheck.h"

namespace copy_prop_test {

using namespace mirfix;

static const PassCheck Check = {"copy-prop"};

TEST(CopyProp, SeesThroughTuples) {
  EXPECT_TRUE(Check(R"(
  - %0:vreg_64 = REG_SEQUENCE %p.sub0, %subreg.sub0, %p.sub1, %subreg.sub1
  - %1:vreg_64 = INSERT_SUBREG %p, %a, %subreg.sub1
  - %2:vgpr_32 = V_ADD_U32_e32 %1.sub0, %1.sub1, ^
  - GLOBAL_STORE_DWORD %0, %2, 0, 0, ^
  + %2:vgpr_32 = V_ADD_U32_e32 %p.sub0, %a, ^
  + GLOBAL_STORE_DWORD %p, %2, 0, 0, ^)"));
  // Swapped halves are another value.
  EXPECT_TRUE(Check(R"(
    %0:vreg_64 = REG_SEQUENCE %p.sub1, %subreg.sub0, %p.sub0, %subreg.sub1
    GLOBAL_STORE_DWORD %0, %a, 0, 0, ^)"));
}

TEST(CopyProp, SeesThroughAPhiOfOneValue) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_CBRANCH_EXECZ %bb.2, ^
  bb.1:
  bb.2:
  - %0:vgpr_32 = PHI %a, %bb.0, %a, %bb.1
    %1:vgpr_32 = PHI %a, %bb.0, %b, %bb.1
  - S_ENDPGM 0, implicit %0, implicit %1
  + S_ENDPGM 0, implicit %a, implicit %1)"));
}

TEST(CopyProp, ClearsAKillInAnUnreachablePredecessor) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_BRANCH %bb.2
  bb.1:
  - %0:vgpr_32 = V_NOT_B32_e32 killed %a, ^
  + %0:vgpr_32 = V_NOT_B32_e32 %a, ^
  bb.2:
  - %1:vgpr_32 = PHI %a, %bb.0, %0, %bb.1
  - S_ENDPGM 0, implicit %1
  + S_ENDPGM 0, implicit %a)"));
}

TEST(CopyProp, FollowsAChainOfPhisBackwardsInOneRun) {
  EXPECT_TRUE(Check(R"(
  bb.0:
  bb.1:
  - %0:sreg_32 = PHI %s, %bb.0, %1, %bb.1
  - %1:sreg_32 = PHI %s, %bb.0, %2, %bb.1
  - %2:sreg_32 = PHI %s, %bb.0, %3, %bb.1
  - %3:sreg_32 = PHI %s, %bb.0, %s, %bb.1
    %4:sreg_32 = PHI %t, %bb.0, %5, %bb.1
    %5:sreg_32 = S_LSHR_B32 %4, 1, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
  - S_ENDPGM 0, implicit %0
  + S_ENDPGM 0, implicit %s)"));
}

TEST(CopyProp, NarrowsTheClassOfTheSource) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_64 = V_CMP_EQ_U32_e64 %a, %b, ^
  - %1:sreg_64_xexec = COPY %0
  - %2:vgpr_32 = V_CNDMASK_B32_e64 0, %a, 0, %b, %1, ^
  + %0:sreg_64_xexec = V_CMP_EQ_U32_e64 %a, %b, ^
  + %2:vgpr_32 = V_CNDMASK_B32_e64 0, %a, 0, %b, %0, ^)"));
}

TEST(CopyProp, KeepsToClassesAndTheConstantBus) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = COPY %s
    GLOBAL_STORE_DWORD %p, %0, 0, 0, ^
    %1:vgpr_32 = V_ADD_U32_e64 %t, %0, 0, ^
    S_ENDPGM 0, implicit %0)"));
  // Two halves of one SGPR pair are two reads.
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = COPY %m.sub1
    %1:vgpr_32 = V_ADD_U32_e64 %m.sub0, %0, 0, ^)"));
}

TEST(CopyProp, CorrectsKillFlags) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = COPY %a
  - S_NOP 0, implicit killed %a
  - S_ENDPGM 0, implicit %0
  + S_NOP 0, implicit %a
  + S_ENDPGM 0, implicit %a)"));
  // A later kill is still right.
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = COPY %a
  - S_NOP 0, implicit %0
  + S_NOP 0, implicit %a
    S_ENDPGM 0, implicit killed %a)"));
}

TEST(CopyProp, WorksOnAllocatedCodeAcrossBlocks) {
  EXPECT_TRUE(Check(R"(
  bb.0:
  - $sgpr8 = COPY killed $sgpr0
  bb.1:
  - liveins: $sgpr8
  - $sgpr9 = S_NOT_B32 $sgpr8, implicit-def $scc
  + liveins: $sgpr0
  + $sgpr9 = S_NOT_B32 $sgpr0, implicit-def $scc
    S_ENDPGM 0, implicit $sgpr9)"));
}

TEST(CopyProp, NeedsTheSourceUnchanged) {
  EXPECT_TRUE(Check(R"(
    $sgpr8_sgpr9 = COPY $sgpr0_sgpr1
    $sgpr1 = S_MOV_B32 0
    $sgpr10_sgpr11 = S_NOT_B64 $sgpr8_sgpr9, implicit-def $scc
    S_ENDPGM 0, implicit $sgpr10_sgpr11)"));
  EXPECT_TRUE(Check(R"(
    $sgpr64 = COPY $sgpr4
    $sgpr30_sgpr31 = SI_CALL $sgpr6_sgpr7, 0, csr_amdgpu
    $sgpr9 = S_NOT_B32 $sgpr64, implicit-def $scc
    S_ENDPGM 0, implicit $sgpr9)"));
}

TEST(CopyProp, NeedsTheLanesToHaveBeenCopied) {
  EXPECT_TRUE(Check(R"(
    $sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 $sgpr0_sgpr1, implicit-def $exec, implicit-def $scc, ^
    $vgpr1 = COPY $vgpr0
  - $vgpr2 = V_NOT_B32_e32 $vgpr1, ^
  + $vgpr2 = V_NOT_B32_e32 $vgpr0, ^
    $sgpr10 = V_READLANE_B32 $vgpr1, 5
    $exec = S_OR_B64 $exec, $sgpr8_sgpr9, implicit-def $scc
    $vgpr3 = V_NOT_B32_e32 $vgpr1, ^
    S_ENDPGM 0, implicit $vgpr2, implicit $vgpr3, implicit $sgpr10)"));
}

TEST(CopyProp, KeepsASnapshotForUseAfterALoop) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    %none:sreg_64 = S_MOV_B64 0
  bb.1:
    %gone:sreg_64 = PHI %none, %bb.0, %left, %bb.1
    %i:sreg_32 = PHI %s, %bb.0, %next, %bb.1
    %next:sreg_32 = S_ADD_I32 %i, 1, implicit-def $scc
    %mine:vgpr_32 = COPY %next
  - %done:sreg_64 = V_CMP_GE_U32_e64 %mine, %a, ^
  + %done:sreg_64 = V_CMP_GE_U32_e64 %next, %a, ^
    %left:sreg_64 = SI_IF_BREAK %done, %gone, implicit-def $scc
    SI_LOOP %left, %bb.1, implicit-def $exec, implicit-def $scc, ^
  bb.2:
    SI_END_CF %left, implicit-def $exec, implicit-def $scc, ^
    %sum:vgpr_32 = V_ADD_U32_e64 %mine, %a, 0, ^
    S_ENDPGM 0, implicit %sum)"));
}

TEST(CopyProp, LeavesWhatIsNoCopy) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = WQM %a, ^
    %1:vgpr_32 = WWM_COPY %a
    %2:sreg_64 = COPY $exec
    %3:sreg_64 = S_NOT_B64 %2, implicit-def $scc
    S_ENDPGM 0, implicit %0, implicit %1)"));
}

// A load with TFE has an implicit operand that is tied to its result.
TEST(CopyProp, RedirectsATiedOperandOnlyWhileItsResultIsAssignedOnce) {
  EXPECT_TRUE(Check(R"(
    %0:sgpr_128 = COPY $sgpr0_sgpr1_sgpr2_sgpr3
  - %1:vreg_64 = COPY %p
  - %2:vreg_64 = BUFFER_LOAD_DWORD_TFE_IDXEN %a, %0, 0, 0, 0, 0, ^, implicit %1(tied-def 0)
  + %2:vreg_64 = BUFFER_LOAD_DWORD_TFE_IDXEN %a, %0, 0, 0, 0, 0, ^, implicit %p(tied-def 0)
    S_ENDPGM 0, implicit %2)"));
  EXPECT_TRUE(Check(R"(
    %0:sgpr_128 = COPY $sgpr0_sgpr1_sgpr2_sgpr3
    %1:vreg_64 = COPY %p
    %1:vreg_64 = BUFFER_LOAD_DWORD_TFE_IDXEN %a, %0, 0, 0, 0, 0, ^, implicit %1(tied-def 0)
    S_ENDPGM 0, implicit %1)"));
}

TEST(CopyProp, LeavesTheOperandsOfLateMemoryInstructions) {
  EXPECT_TRUE(Check(R"(
    $vgpr8 = V_MOV_B32_e32 $vgpr2, ^
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr8, 0, 0, ^
    S_ENDPGM 0)"));
}

TEST(CopyProp, DeletesAMoveOfWhatIsThere) {
  EXPECT_TRUE(Check(R"(
    $vgpr8 = V_MOV_B32_e32 $vgpr0, ^
  - $vgpr0 = V_MOV_B32_e32 $vgpr8, ^
    S_ENDPGM 0, implicit $vgpr0, implicit $vgpr8)"));
  // These mend hazards, and refresh VCCZ.
  EXPECT_TRUE(Check(R"(
    $vgpr1 = V_MOV_B32_e32 $vgpr1, ^
    $vcc = S_MOV_B64 0
    $vcc = S_MOV_B64 0
    $vcc = S_MOV_B64 $vcc
    S_ENDPGM 0, implicit $vcc)"));
}

TEST(CopyProp, UpdatesDebugValues) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = COPY %a
  - DBG_VALUE %0, $noreg
  - S_ENDPGM 0, implicit %0
  + DBG_VALUE %a, $noreg
  + S_ENDPGM 0, implicit %a)"));
}

TEST(CopyProp, DeletesARoundTripOfAReservedRegisterOnly) {
  EXPECT_TRUE(
      Check.with("machineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\n")(R"(
    %0:sreg_32 = COPY $sgpr32
  - $sgpr32 = COPY %0
    %1:sreg_32 = COPY $sgpr4
    $sgpr4 = COPY %1
    S_ENDPGM 0, implicit $sgpr4)"));
}

// Deleting the write at the top of the loop makes the one at its end needed.
TEST(CopyProp, KeepsTheWriteThatADeletedOneNowReliesOn) {
  EXPECT_TRUE(
      PassCheck{"cleanup"}.early().unknownBecause("the loop never ends")(R"(
  bb.0:
  - $sgpr8 = S_OR_B32 5, 0, implicit-def $scc
  + $sgpr8 = S_MOV_B32 5
  bb.1:
  - $sgpr8 = S_MOV_B32 5
  + liveins: $sgpr8
    S_NOP 0, implicit $sgpr8
    $sgpr8 = S_MOV_B32 7
    S_NOP 0, implicit $sgpr8
    $sgpr8 = S_MOV_B32 5
    S_CBRANCH_EXECNZ %bb.1, ^
  bb.2:
    S_ENDPGM 0)"));
}

// At first %x holds 2 after the loop. That ends when cse deletes the unread
// moves.
TEST(CopyProp, DoesNotRelyOnUnreadWritesThatHaveGone) {
  EXPECT_TRUE(PassCheck{"cleanup"}(R"(
  bb.0:
    %x:sreg_32 = S_NOT_B32 %s, implicit-def $scc
    %two:sreg_32 = S_MOV_B32 2
    S_CBRANCH_SCC1 %bb.6, implicit $scc
  bb.1:
    S_CMP_EQ_U32 %s, %t, implicit-def $scc
    S_CBRANCH_SCC1 %bb.3, implicit $scc
  bb.2:
  - %x:sreg_32 = S_MOV_B32 2
    S_BRANCH %bb.4
  bb.3:
  - %x:sreg_32 = S_MOV_B32 2
  bb.4:
    %t:sreg_32 = S_LSHR_B32 %t, 1, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.5:
    %x:sreg_32 = S_MOV_B32 2
  bb.6:
    S_ENDPGM 0, implicit %x, implicit %two)"));
}

TEST(CopyProp, NeedsVccToBeLiveForAShortEncodingToo) {
  std::string Text = R"(
    $vcc = V_CMP_EQ_U32_e64 $vgpr0, $vgpr1, ^
    $sgpr8_sgpr9 = COPY killed $vcc)";
  // That is too far to look for kill flags.
  for (unsigned I = 0; I < 600; ++I)
    Text += "\n    S_SLEEP 1";
  EXPECT_TRUE(Check.early()(Text + R"(
    $vgpr2 = V_CNDMASK_B32_e64 0, 1, 0, $vgpr1, $sgpr8_sgpr9, ^
    S_ENDPGM 0, implicit $vgpr2)"));
}

} // namespace copy_prop_test
