#include "test/unit/passes/PassCheck.h"

namespace remat_vmov_test {

using namespace mirfix;

static const PassCheck Check = {"remat-vmov"};

TEST(RematVmov, RepeatsAMoveForEachCopy) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e64 0, ^
  - %1:vgpr_32 = COPY %0
  - %2:vgpr_32 = COPY %0
  + %1:vgpr_32 = V_MOV_B32_e64 0, ^
  + %2:vgpr_32 = V_MOV_B32_e64 0, ^
    %1:vgpr_32 = V_ADD_U32_e32 %1, %2, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(RematVmov, SlicesAWideConstant) {
  EXPECT_TRUE(Check(R"(
  - %0:vreg_64 = V_MOV_B64_PSEUDO 21474836487, ^
  - %1:vgpr_32 = COPY %0.sub1
  - %2:vreg_64 = COPY %0
  + %1:vgpr_32 = V_MOV_B32_e32 5, ^
  + %2:vreg_64 = V_MOV_B64_PSEUDO 21474836487, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
}

TEST(RematVmov, RepeatsAccumulatorMoves) {
  EXPECT_TRUE(Check.on("gfx908")(R"(
    %0:agpr_32 = V_ACCVGPR_WRITE_B32_e64 %a, ^
  - %1:agpr_32 = COPY %0
  + %1:agpr_32 = V_ACCVGPR_WRITE_B32_e64 %a, ^
    %2:vgpr_32 = V_ACCVGPR_READ_B32_e64 %0, ^
  - %3:vgpr_32 = COPY %2
  + %3:vgpr_32 = V_ACCVGPR_READ_B32_e64 %0, ^
    S_ENDPGM 0, implicit %1, implicit %3)"));
}

TEST(RematVmov, KeepsTheSourceAliveAcrossBlocks) {
  EXPECT_TRUE(Check(R"(
  bb.0:
  - $vgpr8 = V_MOV_B32_e32 killed $sgpr0, ^
  + $vgpr8 = V_MOV_B32_e32 $sgpr0, ^
  bb.1:
  - liveins: $vgpr8
  - $vgpr9 = COPY $vgpr8
  + liveins: $vgpr8, $sgpr0
  + $vgpr9 = V_MOV_B32_e32 $sgpr0, ^
    S_ENDPGM 0, implicit $vgpr9)"));
}

TEST(RematVmov, LeavesACopyWhoseMoveCannotBeRepeated) {
  // The source has changed.
  EXPECT_TRUE(Check(R"(
    $vgpr8 = V_MOV_B32_e32 $sgpr0, ^
    $sgpr0 = S_MOV_B32 1
    $vgpr9 = COPY $vgpr8
    S_ENDPGM 0, implicit $vgpr9)"));
  // The move has an extra operand.
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_MOV_B32_e32 0, ^, implicit $m0
    %1:vgpr_32 = COPY %0
    S_ENDPGM 0, implicit %1)"));
  // The destination is in another bank.
  EXPECT_TRUE(Check.on("gfx908")(R"(
    %0:vgpr_32 = V_MOV_B32_e32 1000, ^
    %1:agpr_32 = COPY %0
    S_ENDPGM 0, implicit %1)"));
  // Some lanes hold something else.
  EXPECT_TRUE(Check(R"(
    $sgpr8_sgpr9 = S_AND_SAVEEXEC_B64 $sgpr0_sgpr1, implicit-def $exec, implicit-def $scc, ^
    $vgpr1 = V_MOV_B32_e32 7, ^
    $exec = S_OR_B64 $exec, $sgpr8_sgpr9, implicit-def $scc
    $vgpr0 = COPY $vgpr1
    S_ENDPGM 0, implicit $vgpr0)"));
}

} // namespace remat_vmov_test
