#include "test/unit/passes/PassCheck.h"

namespace init_m0_test {

using namespace mirfix;

static const PassCheck Check = {"init-m0"};

TEST(InitM0, WritesDirectly) {
  EXPECT_TRUE(Check(R"(
  - SI_INIT_M0 %s, implicit-def $m0
  + $m0 = S_MOV_B32 %s
    S_SENDMSG 1, ^, implicit $m0)"));
  EXPECT_TRUE(Check.early()(R"(
  - $sgpr9 = S_MOV_B32 7
  - $m0 = COPY $sgpr9
  + $m0 = S_MOV_B32 7
    S_ENDPGM 0, implicit $m0)"));
}

TEST(InitM0, KeepsAConstantThatIsStillRead) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 7
  - $m0 = COPY %0
  + $m0 = S_MOV_B32 7
    S_ENDPGM 0, implicit $m0, implicit %0)"));
}

TEST(InitM0, LeavesACopyOfAnUnknownValue) {
  EXPECT_TRUE(Check(R"(
    $m0 = COPY %s
    S_ENDPGM 0, implicit $m0)"));
}

TEST(InitM0, DeletesWhatEveryPathHasWritten) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    S_CBRANCH_SCC1 %bb.2, implicit $scc
  bb.1:
    $m0 = S_MOV_B32 -1
    S_BRANCH %bb.3
  bb.2:
    $m0 = S_MOV_B32 -1
  bb.3:
  - $m0 = S_MOV_B32 -1
    S_ENDPGM 0, implicit $m0)"));
  // Around a loop, and with a value that is not constant.
  EXPECT_TRUE(Check(R"(
  bb.0:
    $m0 = COPY %s
  bb.1:
  - $m0 = COPY %s
    S_SENDMSG 1, ^, implicit $m0
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    S_ENDPGM 0)"));
}

TEST(InitM0, KeepsAWriteThatOnePathNeeds) {
  EXPECT_TRUE(Check(R"(
  bb.0:
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    S_CBRANCH_SCC1 %bb.2, implicit $scc
  bb.1:
    $m0 = S_MOV_B32 -1
  bb.2:
    $m0 = S_MOV_B32 -1
    S_ENDPGM 0, implicit $m0)"));
  // The back edge brings another value.
  EXPECT_TRUE(Check(R"(
  bb.0:
    $m0 = S_MOV_B32 1
  bb.1:
    $m0 = S_MOV_B32 1
    S_SENDMSG 1, ^, implicit $m0
    $m0 = S_MOV_B32 2
    S_CMP_EQ_U32 %s, 0, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    S_ENDPGM 0)"));
}

TEST(InitM0, KeepsAWriteAfterACallOrAssembly) {
  EXPECT_TRUE(Check(R"(
    $m0 = S_MOV_B32 9
    $sgpr30_sgpr31 = SI_CALL %m, 0, csr_amdgpu
    $m0 = S_MOV_B32 9
    INLINEASM &"", 1
    $m0 = S_MOV_B32 9
    S_ENDPGM 0, implicit $m0)"));
}

TEST(InitM0, ClearsTheFlagsOfTheEarlierWrite) {
  EXPECT_TRUE(Check.early()(R"(
  - dead $m0 = S_MOV_B32 9
  - $m0 = S_MOV_B32 9
  + $m0 = S_MOV_B32 9
    S_ENDPGM 0, implicit $m0)"));
}

} // namespace init_m0_test
