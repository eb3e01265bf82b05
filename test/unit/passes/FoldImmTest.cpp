#include "test/unit/passes/PassCheck.h"

namespace fold_imm_test {

using namespace mirfix;

static const PassCheck Check = {"fold-imm"};

TEST(FoldImm, FoldsWhereThereIsRoom) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = S_MOV_B32 1000
  - %1:sreg_32 = S_ADD_I32 %s, %0, implicit-def $scc
  - %2:vgpr_32 = COPY %0
  - %3:vgpr_32 = V_AND_B32_e64 %a, %2, ^
  - $vgpr0 = COPY %2
  + %1:sreg_32 = S_ADD_I32 %s, 1000, implicit-def $scc
  + %3:vgpr_32 = V_AND_B32_e32 1000, %a, ^
  + $vgpr0 = V_MOV_B32_e32 1000, ^
    S_ENDPGM 0, implicit %1, implicit %3, implicit $vgpr0)"));
}

TEST(FoldImm, GrowsToE64ForAnInlineConstant) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1, ^
  - %1:vgpr_32 = V_LSHLREV_B32_e32 %a, %0, ^
  + %1:vgpr_32 = V_LSHLREV_B32_e64 %a, 1, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(FoldImm, PutsALiteralInVop3OnGfx10Only) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = V_MUL_LO_U32_e64 %a, %0, ^
    %2:vgpr_32 = V_ADD_F32_e64 1, %a, 0, %0, 0, 0, implicit $mode, ^
    %3:vgpr_32 = V_ADD_U32_e64 %a, %0, 1, ^
    %4:sreg_64 = V_CMP_EQ_U32_e64 %a, %0, ^
    %5:vgpr_32 = V_FMA_F32_e64 0, %a, 0, %b, 0, %0, 0, 0, implicit $mode, ^)"));
  EXPECT_TRUE(Check.on("gfx1030")(R"(
  - %0:sreg_32 = S_MOV_B32 1000
  - %1:vgpr_32 = V_MUL_LO_U32_e64 %a, %0, ^
  + %1:vgpr_32 = V_MUL_LO_U32_e64 %a, 1000, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(FoldImm, UsesTheMultiplyAddForms) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  - %1:vgpr_32 = V_MAC_F32_e32 %a, %b, %0, implicit $mode, ^
  - %2:vgpr_32 = V_MAD_F32_e64 0, %0, 0, %a, 0, %b, 0, 0, implicit $mode, ^
  + %1:vgpr_32 = V_MADAK_F32 %a, %b, 1000, implicit $mode, ^
  + %2:vgpr_32 = V_MADMK_F32 %a, 1000, %b, implicit $mode, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
  EXPECT_TRUE(Check.on("gfx942")(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  - %1:vgpr_32 = V_FMAC_F32_e32 %a, %b, %0, implicit $mode, ^
  + %1:vgpr_32 = V_FMAAK_F32 %a, %b, 1000, implicit $mode, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(FoldImm, TakesOneLiteralAtMost) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_32 = S_MOV_B32 1000
    %1:sreg_32 = S_ADD_I32 %0, 2000, implicit-def $scc
    %2:vgpr_32 = V_MOV_B32_e32 1000, ^
    %3:vgpr_32 = V_ADD_U32_e32 %s, %2, ^)"));
}

TEST(FoldImm, KeepsARepeatedSourceRepeated) {
  EXPECT_TRUE(Check(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1065353216, ^
  - %1:vgpr_32, %2:sreg_64 = V_DIV_SCALE_F32_e64 0, %0, 0, %a, 0, %0, 0, 0, implicit $mode, ^
  + %1:vgpr_32, %2:sreg_64 = V_DIV_SCALE_F32_e64 0, 1065353216, 0, %a, 0, 1065353216, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %1)"));
}

TEST(FoldImm, FoldsOnlyWideConstantsThatMeanTheSame) {
  EXPECT_TRUE(Check.on("gfx1030")(R"(
    %0:sreg_64 = S_MOV_B64 1000
  - %1:sreg_32 = V_CMP_EQ_U64_e64 %p, %0, ^
  + %1:sreg_32 = V_CMP_EQ_U64_e64 %p, 1000, ^
    %2:vreg_64 = V_ADD_F64_e64 0, %p, 0, %0, 0, 0, implicit $mode, ^
    %3:sreg_64 = S_MOV_B64_IMM_PSEUDO -1000
    %4:sreg_32 = V_CMP_EQ_U64_e64 %p, %3, ^
    %5:sreg_32 = S_MOV_B32 42
    %6:sreg_64 = REG_SEQUENCE %5, %subreg.sub0, %5, %subreg.sub1
    %7:sreg_32 = V_CMP_EQ_U64_e64 %p, %6, ^)"));
}

TEST(FoldImm, FoldsOnlyNarrowConstantsThatMeanTheSame) {
  EXPECT_TRUE(Check.on("gfx1030")(R"(
    %0:sreg_32 = S_MOV_B32 15360
  - %1:vgpr_32 = V_ADD_F16_e64 0, %a, 0, %0, 0, 0, implicit $mode, ^
  + %1:vgpr_32 = V_ADD_F16_e64 0, %a, 0, 15360, 0, 0, implicit $mode, ^
    %2:vgpr_32 = V_PK_ADD_F16 8, %a, 8, %0, 0, 0, 0, 0, 0, implicit $mode, ^
    %3:vgpr_32 = V_MAD_U16_gfx9_e64 0, %a, 4, %0, 0, %b, 0, 0, ^
    %4:sreg_32 = S_MOV_B32 1065353216
    %5:vgpr_32 = V_ADD_F16_e64 0, %a, 0, %4, 0, 0, implicit $mode, ^
  - %6:sreg_32 = S_MOV_B32 1000
  - %7:vgpr_32 = V_PK_ADD_U16 8, %a, 8, %6, 0, 0, 0, 0, 0, ^
  + %7:vgpr_32 = V_PK_ADD_U16 8, %a, 8, 1000, 0, 0, 0, 0, 0, ^)"));
}

TEST(FoldImm, LeavesKillsAndLateLoads) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_64_xexec = S_MOV_B64 1
    SI_KILL_I1_PSEUDO %0, 0, implicit-def $exec, implicit-def $scc, ^)"));
  EXPECT_TRUE(Check(R"(
    $sgpr8 = S_MOV_B32 0
    $vgpr0 = BUFFER_LOAD_DWORD_OFFSET $sgpr0_sgpr1_sgpr2_sgpr3, $sgpr8, 0, 0, 0, ^
    S_ENDPGM 0, implicit $vgpr0)"));
}

TEST(FoldImm, SetsNoTrapForLlcsPeepholePass) {
  // On gfx9 the addend stays a copy.
  EXPECT_TRUE(Check(R"(
    %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 4591870180066957722
    %1:sreg_64 = S_MOV_B64_IMM_PSEUDO 4596373779694328218
    %2:vreg_64 = COPY %1
    %3:vreg_64 = V_FMA_F64_e64 0, %p, 0, %0, 0, %2, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %3)"));
  // The addend gets the one literal.
  EXPECT_TRUE(Check.on("gfx1030")(R"(
    %0:sreg_32 = S_MOV_B32 1000
  - %1:vgpr_32 = V_MOV_B32_e32 2000, ^
  - %2:vgpr_32 = V_FMAC_F32_e64 0, %a, 0, %0, 0, %1, 0, 0, implicit $mode, ^
  + %2:vgpr_32 = V_FMA_F32_e64 0, %a, 0, %0, 0, 2000, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %2)"));
}

TEST(FoldImm, FoldsAValueThatBothHalvesShare) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_32 = S_MOV_B32 -262149
  - %1:vgpr_32 = V_PK_ADD_U16 8, %a, 8, %0, 0, 0, 0, 0, 0, ^
  + %1:vgpr_32 = V_PK_ADD_U16 8, %a, 0, -5, 0, 0, 0, 0, 0, ^
    %2:sreg_32 = S_MOV_B32 1006648321
  - %3:vgpr_32 = V_PK_ADD_F16 8, %a, 13, %2, 0, 0, 0, 0, 0, implicit $mode, ^
  + %3:vgpr_32 = V_PK_ADD_F16 8, %a, 1, 15360, 0, 0, 0, 0, 0, implicit $mode, ^
    %4:vgpr_32 = V_PK_ADD_F16 8, %a, 8, %2, 0, 0, 0, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %1, implicit %3, implicit %4)"));
}

TEST(FoldImm, PutsNoLiteralBesideAFrameIndex) {
  EXPECT_TRUE(Check.with("stack:\n  - { id: 0, size: 4 }\n")(R"(
    %0:sreg_32 = S_MOV_B32 %stack.0
    %1:sreg_32 = S_MOV_B32 4800
  - %2:sreg_32 = S_OR_B32 %0, 4, implicit-def $scc
  + %2:sreg_32 = S_OR_B32 %stack.0, 4, implicit-def $scc
    %3:sreg_32 = S_OR_B32 %0, 4800, implicit-def $scc
    %4:sreg_32 = S_OR_B32 %stack.0, %1, implicit-def $scc
    S_ENDPGM 0, implicit %2, implicit %3, implicit %4)"));
}

TEST(FoldImm, FoldsAFrameIndexWhereLoweringHasRoom) {
  EXPECT_TRUE(Check.with("stack:\n  - { id: 0, size: 4 }\n")(R"(
  - %0:sreg_32 = S_MOV_B32 %stack.0
  - %1:sreg_32 = S_ADD_I32 %0, %s, implicit-def $scc
  - %2:vgpr_32 = COPY %0
  + %1:sreg_32 = S_ADD_I32 %stack.0, %s, implicit-def $scc
  + %2:vgpr_32 = V_MOV_B32_e32 %stack.0, ^
    %3:sreg_32 = S_MOV_B32 %stack.0
    %4:sreg_32 = S_CSELECT_B32 %3, %s, implicit $scc
    %5:vgpr_32 = V_MUL_LO_U32_e64 %3, %a, ^
    S_ENDPGM 0, implicit %1, implicit %2)"));
}

} // namespace fold_imm_test
