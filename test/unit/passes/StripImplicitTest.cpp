#include "test/unit/passes/PassCheck.h"

namespace strip_implicit_test {

using namespace mirfix;

static const PassCheck Check = {"strip-implicit"};

TEST(StripImplicit, RemovesLeftovers) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = COPY %s, implicit-def $scc
  - %1:vgpr_32 = COPY %s, ^, implicit $exec
  + %0:sreg_32 = COPY %s
  + %1:vgpr_32 = COPY %s, ^
    S_ENDPGM 0, implicit %0, implicit %1)"));
}

TEST(StripImplicit, KeepsWhatMeansSomething) {
  EXPECT_TRUE(Check(R"(
    $vgpr8 = COPY $sgpr0, ^
    $vgpr9 = V_MOV_B32_e32 $vgpr0, ^, implicit $m0
    $sgpr8 = S_MOV_B32 1, implicit-def $sgpr8_sgpr9
    $sgpr10 = S_AND_B32 $sgpr0, $sgpr1, implicit-def dead $scc
    $sgpr11 = S_MOV_B32 1, implicit-def $scc
    S_ENDPGM 0, implicit $scc)"));
}

} // namespace strip_implicit_test
