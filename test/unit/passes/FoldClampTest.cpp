#include "test/unit/passes/PassCheck.h"

namespace fold_clamp_test {

using namespace mirfix;

static const PassCheck Check = {"fold-clamp"};

TEST(FoldClamp, MovesTheClampIntoArithmetic) {
  EXPECT_TRUE(Check(R"(
  - %0:vreg_64 = V_ADD_F64_e64 0, %p, 1, %p, 0, 0, implicit $mode, ^
  - %1:vreg_64 = V_MAX_F64_e64 0, %0, 0, %0, -1, 0, implicit $mode, ^
  + %0:vreg_64 = V_ADD_F64_e64 0, %p, 1, %p, 1, 0, implicit $mode, ^
  + %1:vreg_64 = COPY %0
    S_ENDPGM 0, implicit %1)"));
}

TEST(FoldClamp, NeedsAPlainClamp) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    %1:vgpr_32 = V_MAX_F32_e64 1, %0, 1, %0, 1, 0, implicit $mode, ^
    %2:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    %3:vgpr_32 = V_MAX_F32_e64 0, %2, 0, %2, 1, 1, implicit $mode, ^
    %4:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    %5:vgpr_32 = V_MAX_F32_e64 0, %4, 0, %a, 1, 0, implicit $mode, ^
    %6:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    %7:vgpr_32 = V_MAX_F32_e64 0, %6, 0, %6, 0, 0, implicit $mode, ^)"));
}

TEST(FoldClamp, NeedsTheOnlyReaderOfFloatArithmeticInTheSameMode) {
  EXPECT_TRUE(Check(R"(
    %0:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    %1:vgpr_32 = V_MAX_F32_e64 0, %0, 0, %0, 1, 0, implicit $mode, ^
    %2:vgpr_32 = V_ADD_U32_e64 %a, %b, 0, ^
    %3:vgpr_32 = V_MAX_F32_e64 0, %2, 0, %2, 1, 0, implicit $mode, ^
    %6:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    $exec = S_MOV_B64 %m
    %7:vgpr_32 = V_MAX_F32_e64 0, %6, 0, %6, 1, 0, implicit $mode, ^
    %4:vgpr_32 = V_ADD_F32_e64 0, %a, 0, %b, 0, 0, implicit $mode, ^
    S_SETREG_B32 %s, 2049, implicit-def $mode, implicit $mode
    %5:vgpr_32 = V_MAX_F32_e64 0, %4, 0, %4, 1, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %0)"));
}

} // namespace fold_clamp_test
