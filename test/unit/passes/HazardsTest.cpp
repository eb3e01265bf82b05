#include "test/unit/passes/PassCheck.h"

namespace hazards_test {

using namespace mirfix;

static const PassCheck Check = {"cleanup"};

TEST(Hazards, KeepsOnlyTheDeadInstructionThatIsAWaitState) {
  EXPECT_TRUE(Check(R"(
    $m0 = S_MOV_B32 5
    $sgpr8 = S_MOV_B32 1
    S_SENDMSG 1, ^, implicit $m0
  - $sgpr9 = S_MOV_B32 1
    S_ENDPGM 0)"));
}

TEST(Hazards, KeepsAWaitStateAcrossBlocksInLateCodeOnly) {
  // In early code it goes.
  EXPECT_TRUE(Check.early()(R"(
    $m0 = S_MOV_B32 5
  - $sgpr8 = S_MOV_B32 1
    S_SENDMSG 1, ^, implicit $m0
    S_ENDPGM 0)"));
  EXPECT_TRUE(Check(R"(
  bb.0:
    $m0 = S_MOV_B32 5
    $sgpr8 = S_MOV_B32 1
  bb.1:
    S_SENDMSG 1, ^, implicit $m0
    S_ENDPGM 0)"));
}

TEST(Hazards, KeepsWhatEndsAHazardThatLlvmMendsByInsertion) {
  // Any vector instruction lets the load finish reading $sgpr4.
  EXPECT_TRUE(Check.on("gfx1010")(R"(
    $vgpr8 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr4, 0, 0, 0, ^
    $vgpr9 = V_MOV_B32_e32 0, ^
    $sgpr4 = S_MOV_B32 0
    S_ENDPGM 0, implicit $sgpr4)"));
}

TEST(Hazards, RewritesFreelyIfThereIsAHazardAlready) {
  EXPECT_TRUE(Check(R"(
    $m0 = S_MOV_B32 5
    S_SENDMSG 1, ^, implicit $m0
    $m0 = S_MOV_B32 6
  - $sgpr8 = S_MOV_B32 1
    S_SENDMSG 1, ^, implicit $m0
    S_ENDPGM 0)"));
}

} // namespace hazards_test
