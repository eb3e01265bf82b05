#include "test/unit/passes/PassCheck.h"

namespace drop_jump_test {

using namespace mirfix;

static const PassCheck Check = {"drop-jump"};

TEST(DropJump, DeletesAJumpToTheNextBlock) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    S_CBRANCH_SCC1 %bb.2, implicit $scc
  - S_BRANCH %bb.1
  bb.1:
    S_SLEEP 1
  bb.2:
    S_ENDPGM 0)"));
}

TEST(DropJump, LeavesOtherJumps) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    %0:sreg_64 = SI_IF %m, %bb.3, implicit-def $exec, implicit-def $scc, ^
    S_BRANCH %bb.1
  bb.1:
    S_BRANCH %bb.3
  bb.2:
    S_CBRANCH_EXECZ %bb.3, ^
    S_BRANCH %bb.3
  bb.3:
    SI_END_CF %0, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0)"));
}

} // namespace drop_jump_test
