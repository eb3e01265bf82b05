#include "test/unit/passes/PassCheck.h"

namespace join_halves_test {

using namespace mirfix;

static const PassCheck Check = {"join-halves"};

TEST(JoinHalves, JoinsTwoConstants) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = S_MOV_B32 -1
  - %1:vgpr_32 = V_MOV_B32_e32 1, ^
  - %2:vreg_64 = REG_SEQUENCE %1, %subreg.sub1, %0, %subreg.sub0
  - %3:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
  + %2:vreg_64 = V_MOV_B64_PSEUDO 8589934591, ^
  + %3:sreg_64 = S_MOV_B64 -1
    S_ENDPGM 0, implicit %2, implicit %3)"));
}

TEST(JoinHalves, LeavesAnUnknownHalfAndWiderTuples) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1
    %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %s, %subreg.sub1
    %2:sreg_64 = S_MOV_B64 1
    %3:sgpr_128 = REG_SEQUENCE %2, %subreg.sub0_sub1, %2, %subreg.sub2_sub3
    S_ENDPGM 0, implicit %1, implicit %3)"));
}

} // namespace join_halves_test
