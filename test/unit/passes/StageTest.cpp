// What the passes leave alone for the sake of llc's remaining passes. Each rule
// has a case beside it that differs only in the evidence, and is rewritten.

#include "passes/PassTable.h"
#include "test/unit/passes/PassCheck.h"
#include "test/unit/support/ParsedMir.h"

#include "llvm/ADT/StringExtras.h"

namespace stage_test {

using namespace mirfix;

static const PassCheck Cleanup = {"cleanup"}, CopyProp = {"copy-prop"},
                       Cse = {"cse"}, FoldImm = {"fold-imm"},
                       ImmBank = {"imm-bank"};

TEST(Stage, LeavesScalarCodeThatDependsOnAVgpr) {
  EXPECT_TRUE(Cleanup(R"(
    %0:sreg_32 = COPY %a
    %1:sreg_32 = S_MOV_B32 1000
    %2:sreg_32 = S_ADD_U32 %0, %1, implicit-def $scc
    %3:sreg_32 = S_CSELECT_B32 %1, %s, implicit $scc
    %4:vgpr_32 = COPY %3
    %5:vgpr_32 = V_XOR_B32_e32 %4, %b, ^
    S_ENDPGM 0, implicit %5)"));
  EXPECT_TRUE(Cleanup(R"(
    %0:sreg_32_xm0 = V_READFIRSTLANE_B32 %a, ^
  - %1:sreg_32 = S_MOV_B32 1000
  - %2:sreg_32 = S_ADD_U32 %0, %1, implicit-def $scc
  - %3:sreg_32 = S_CSELECT_B32 %1, %s, implicit $scc
  - %4:vgpr_32 = COPY %3
  - %5:vgpr_32 = V_XOR_B32_e32 %4, %b, ^
  + %2:sreg_32 = S_ADD_U32 %0, 1000, implicit-def $scc
  + %3:sreg_32 = S_CSELECT_B32 1000, %s, implicit $scc
  + %5:vgpr_32 = V_XOR_B32_e32 %3, %b, ^
    S_ENDPGM 0, implicit %5)"));
}

TEST(Stage, LeavesCopiesOfWholeWaveRegisters) {
  StringRef Flagged =
      "registers:\n  - { id: 0, class: vgpr_32, flags: [ WWM_REG ] }\n";
  EXPECT_TRUE(CopyProp.with(Flagged)(R"(
    %0:vgpr_32 = V_NOT_B32_e32 %a, ^
    %1:vgpr_32 = COPY %0
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(CopyProp(R"(
    %0:vgpr_32 = V_NOT_B32_e32 %a, ^
  - %1:vgpr_32 = COPY %0
  - S_ENDPGM 0, implicit %1
  + S_ENDPGM 0, implicit %0)"));
}

TEST(Stage, KeepsSubregistersOutOfAScalarTupleThatIsCopiedToVgprs) {
  EXPECT_TRUE(CopyProp(R"(
    %0:sreg_32 = COPY %m.sub1
    %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %s, %subreg.sub1
    %2:vreg_64 = COPY %1
    S_ENDPGM 0, implicit %2)"));
  EXPECT_TRUE(CopyProp(R"(
    %0:sreg_64 = REG_SEQUENCE %m.sub1, %subreg.sub0, %s, %subreg.sub1
    %1:sreg_64 = COPY %0
    %2:vreg_64 = COPY %1
    S_ENDPGM 0, implicit %2)"));
  // si-fix-sgpr-copies skips what GlobalISel has selected.
  EXPECT_TRUE(CopyProp.with("selected: true\n")(R"(
  - %0:sreg_32 = COPY %m.sub1
  - %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %s, %subreg.sub1
  + %1:sreg_64 = REG_SEQUENCE %m.sub1, %subreg.sub0, %s, %subreg.sub1
    %2:vreg_64 = COPY %1
    S_ENDPGM 0, implicit %2)"));
}

TEST(Stage, MakesNoWideLiteralThatIsCopied) {
  const PassCheck Join = {"join-halves"};
  EXPECT_TRUE(Join(R"(
    %0:sreg_32 = S_MOV_B32 42
    %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
    %2:sreg_64 = COPY %1
    S_ENDPGM 0, implicit %2)"));
  EXPECT_TRUE(Join(R"(
  - %0:sreg_32 = S_MOV_B32 42
  - %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
  + %1:sreg_64 = S_MOV_B64_IMM_PSEUDO 180388626474
    %2:vreg_64 = COPY %1
    S_ENDPGM 0, implicit %2)"));
}

TEST(Stage, GivesNoLiteralFactorToAMultiplyAddWhoseAddendIsMoved) {
  EXPECT_TRUE(FoldImm.on("gfx1010")(R"(
    %0:sreg_32 = S_MOV_B32 10526
    %1:vgpr_32 = V_MOV_B32_e32 8478, ^
    %2:vgpr_32 = V_FMAC_F16_e64 0, %a, 0, %0, 0, %1, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %2)"));
  // peephole-opt leaves an instruction with a modifier.
  EXPECT_TRUE(FoldImm.on("gfx1010")(R"(
  - %0:sreg_32 = S_MOV_B32 10526
    %1:vgpr_32 = V_MOV_B32_e32 8478, ^
  - %2:vgpr_32 = V_FMAC_F16_e64 1, %a, 0, %0, 0, %1, 0, 0, implicit $mode, ^
  + %2:vgpr_32 = V_FMAC_F16_e64 1, %a, 0, 10526, 0, %1, 0, 0, implicit $mode, ^
    S_ENDPGM 0, implicit %2)"));
}

/// A loop whose exit reads a value that %v, defined by this line, has in it.
static std::string loopWith(StringRef Line, StringRef Exit) {
  return (R"(
  bb.0:
    %z:sreg_64 = S_MOV_B64 0
  bb.1:
    %i:sreg_32 = PHI %s, %bb.0, %j, %bb.1
    %left:sreg_64 = PHI %z, %bb.0, %gone, %bb.1
    %j:sreg_32 = S_ADD_I32 %i, 1, implicit-def dead $scc
    %k:sreg_32 = S_AND_B32 %j, 3, implicit-def dead $scc
    %n:vgpr_32 = V_AND_B32_e32 3, %a, ^
    %c:sreg_64 = V_CMP_EQ_U32_e64 %k, %n, ^
)" + Line +
          R"(
    %gone:sreg_64 = SI_IF_BREAK %c, %left, implicit-def dead $scc
    SI_LOOP %gone, %bb.1, implicit-def dead $exec, implicit-def dead $scc, ^
    S_BRANCH %bb.2
  bb.2:
)" + Exit)
      .str();
}

TEST(Stage, KeepsEachLanesSnapshotOfAnSgprInALoop) {
  std::string End = "SI_END_CF %gone, implicit-def dead $exec, "
                    "implicit-def dead $scc, ^\n";
  EXPECT_TRUE(CopyProp(loopWith("", "%v:vgpr_32 = PHI %j, %bb.1\n" + End +
                                        "%r:vgpr_32 = V_NOT_B32_e32 %v, ^\n"
                                        "S_ENDPGM 0, implicit %r")));
  const PassCheck Fold = {"const-fold"};
  EXPECT_TRUE(Fold(loopWith("%v:vgpr_32 = V_OR_B32_e64 %j, 0, ^",
                            End + "S_ENDPGM 0, implicit %v")));
  EXPECT_TRUE(Fold(loopWith(R"(
  - %v:vgpr_32 = V_OR_B32_e64 %j, 0, ^
  + %v:vgpr_32 = V_MOV_B32_e32 %j, ^
    S_NOP 0, implicit %v)",
                            End + "S_ENDPGM 0")));
  EXPECT_TRUE(Cse(loopWith("%u:vgpr_32 = COPY %j\n%v:vgpr_32 = COPY %j, ^",
                           End + "S_ENDPGM 0, implicit %v")));
}

TEST(Stage, CarriesNoSccAcrossWhatIsLoweredLater) {
  auto Across = [](StringRef Line, StringRef Mark) {
    return (R"(
    S_CMP_EQ_U32 %s, %t, implicit-def $scc
    %0:sreg_32 = S_CSELECT_B32 1, 2, implicit $scc
)" + Line + "\n" +
            Mark + R"( S_CMP_EQ_U32 %s, %t, implicit-def $scc
    %1:sreg_32 = S_CSELECT_B32 3, 4, implicit $scc
    S_ENDPGM 0, implicit %0, implicit %1)")
        .str();
  };
  EXPECT_TRUE(Cse(Across("%2:sreg_32 = S_MOV_B32 7", "-")));
  EXPECT_TRUE(Cse(Across("%2:vreg_1 = COPY %m", "")));
  EXPECT_TRUE(
      Cse(Across("%2:sgpr_32 = WAVE_REDUCE_UMIN_PSEUDO_U32 %a, 1, ^", "")));
  EXPECT_TRUE(Cse.with("stack:\n  - { id: 0, size: 4 }\n")(
      Across("%2:sreg_32 = S_MOV_B32 %stack.0", "")));
}

TEST(Stage, CreatesNoSgprOnceTheyMayBeAllocated) {
  StringRef Stays = R"(
    %0:vgpr_32 = V_MOV_B32_e32 1000, ^
    %1:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
    S_ENDPGM 0, implicit %1)";
  EXPECT_TRUE(ImmBank.with("isSSA: false\n")(Stays));
  EXPECT_TRUE(ImmBank(("renamable $sgpr8 = S_MOV_B32 0" + Stays).str()));
  EXPECT_TRUE(ImmBank.with("isSSA: false\n")(R"(
  - %0:vgpr_32 = V_MOV_B32_e32 1000, ^
  + %0:sreg_32 = S_MOV_B32 1000
    %1:vgpr_32 = V_ADD_U32_e32 %0, %a, ^
    S_ENDPGM 0, implicit %1, implicit %s)"));
}

TEST(Stage, TakesRunLinesAsEvidence) {
  auto ChangesAfter = [](const std::string &Pass) {
    ParsedMir Mir(mirWithBody(R"(bb.0:
      liveins: $vgpr0
      %0:vgpr_32 = V_MOV_B32_e32 1000, implicit $exec
      %1:vgpr_32 = V_LSHL_ADD_U32_e64 $vgpr0, 3, %0, implicit $exec
      S_ENDPGM 0, implicit %1)"));
    Gate Open;
    return runPasses(Mir.function().MF, rewritePasses().back(), Open, {}, Pass);
  };
  EXPECT_TRUE(ChangesAfter("finalize-isel"));
  EXPECT_FALSE(ChangesAfter("virtregrewriter,1"));
}

TEST(Stage, KeepsRegistersInLoweredControlFlow) {
  EXPECT_TRUE(FoldImm(R"(
    %0:sreg_64 = S_MOV_B64 1
    %1:sreg_64 = COPY $exec, implicit-def $exec
    %2:sreg_64 = S_AND_B64 %1, %0, implicit-def dead $scc
    $exec = S_MOV_B64_term %2
    S_ENDPGM 0)"));
  EXPECT_TRUE(FoldImm(R"(
  - %0:sreg_64 = S_MOV_B64 1
    %1:sreg_64 = COPY $exec
  - %2:sreg_64 = S_AND_B64 %1, %0, implicit-def dead $scc
  + %2:sreg_64 = S_AND_B64 %1, 1, implicit-def dead $scc
    S_ENDPGM 0, implicit %2)"));
}

TEST(Stage, MakesNoWideMoveWhoseHalvesMayOverlap) {
  const PassCheck Remat = {"remat-vmov"};
  EXPECT_TRUE(Remat(R"(
    $vgpr8_vgpr9 = V_MOV_B64_PSEUDO $vgpr0_vgpr1, ^
    $vgpr1_vgpr2 = COPY $vgpr8_vgpr9
    S_ENDPGM 0, implicit $vgpr1_vgpr2)"));
  EXPECT_TRUE(Remat(R"(
    %0:vreg_64 = V_MOV_B64_PSEUDO %p, ^
    %1:vreg_64 = COPY %0
    S_ENDPGM 0, implicit %1)"));
  EXPECT_TRUE(Remat(R"(
    $vgpr8_vgpr9 = V_MOV_B64_PSEUDO $vgpr0_vgpr1, ^
  - $vgpr2_vgpr3 = COPY $vgpr8_vgpr9
  + $vgpr2_vgpr3 = V_MOV_B64_PSEUDO $vgpr0_vgpr1, ^
    S_ENDPGM 0, implicit $vgpr2_vgpr3)"));
}

TEST(Stage, MakesNoCopyBetweenAllocatedAgprs) {
  EXPECT_TRUE(CopyProp.on("gfx908")(R"(
    $agpr0 = V_ACCVGPR_WRITE_B32_e64 $vgpr0, ^
    $vgpr0 = V_MOV_B32_e32 0, ^
    $vgpr8 = COPY $agpr0
    $agpr1 = COPY $vgpr8
    S_ENDPGM 0, implicit $agpr1)"));
}

TEST(Stage, PutsNoLiteralInOperandsOfTwoSizes) {
  EXPECT_TRUE(FoldImm.on("gfx1030")(R"(
    $vgpr2_vgpr3 = V_MOV_B64_PSEUDO 1000, ^
    $vgpr0_vgpr1, dead $sgpr5 = V_MAD_U64_U32_e64 $sgpr4, 1000, $vgpr2_vgpr3, 0, ^
    S_ENDPGM 0, implicit $vgpr0_vgpr1)"));
}

TEST(Stage, KeepsAlignedPaddingInLateCode) {
  auto With = [](StringRef Block) {
    return ("bb.0:\nS_BRANCH %bb.2\n" + Block + "\nbb.2:\nS_ENDPGM 0").str();
  };
  const PassCheck Fold = {"fold-branch"};
  EXPECT_TRUE(Fold(With("bb.1 (align 256):")));
  EXPECT_TRUE(Fold(With("- bb.1:")));
  // Firmware may enter behind the padding, with another value in $sgpr0.
  EXPECT_TRUE(Cleanup(R"(
  bb.0:
    $sgpr0 = S_MOV_B32 1
    S_BRANCH %bb.2
  bb.1 (align 256):
    liveins: $sgpr0
  bb.2:
    liveins: $sgpr0
    $sgpr1 = S_NOT_B32 $sgpr0, implicit-def dead $scc
    S_ENDPGM 0, implicit $sgpr1)"));
}

TEST(Stage, GrowsNoLateCodeWhoseBranchesAreNearTheirLimit) {
  // LLVM takes the size of this assembly from the directive.
  auto Over = [](unsigned Bytes, StringRef Lines, StringRef Alignment = "") {
    return ("bb.0:\nS_CBRANCH_EXECZ %bb.2, ^\nbb.1:\nINLINEASM &\".space " +
            Twine(Bytes) + "\", 1\n" + Lines + "\nbb.2" + Alignment +
            ":\nS_ENDPGM 0")
        .str();
  };
  auto Uses = [](StringRef Constant, bool Folds) {
    std::string Move = ("$sgpr8 = S_MOV_B32 " + Constant + "\n").str(),
                Old = "S_CMP_EQ_U32 $sgpr8, $exec_lo, implicit-def $scc\n";
    if (!Folds)
      return Move + Old;
    return ("-" + Move + "-" + Old + "+S_CMP_EQ_U32 " + Constant +
            ", $exec_lo, implicit-def $scc")
        .str();
  };
  EXPECT_TRUE(FoldImm(Over(400, Uses("1000", true))));
  EXPECT_TRUE(FoldImm(Over(131040, Uses("1000", false))));
  EXPECT_TRUE(FoldImm(Over(131040, Uses("1", true))));
  EXPECT_TRUE(FoldImm(Over(131040, Uses("1", false), " (align 64)")));
}

TEST(Stage, KeepsTheStackPointerForACall) {
  EXPECT_TRUE(PassCheck{"dce"}(R"(
    $sgpr32 = S_MOV_B32 64
  - $sgpr20 = S_MOV_B32 64
    $sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, 0, csr_amdgpu
    S_ENDPGM 0)"));
}

TEST(Stage, MovesNoClampIntoAnInstructionThatMayRaiseAnException) {
  auto Changes = [](StringRef Attribute) {
    ParsedMir Mir(("--- |\n  define void @f() " + Attribute +
                   " { ret void }\n...\n" + mirWithBody(R"(bb.0:
      liveins: $vgpr0
      %0:vgpr_32 = V_MUL_F32_e64 0, $vgpr0, 0, $vgpr0, 0, 0, implicit $mode, implicit $exec
      %1:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %0, 0, %0, 1, 0, implicit $mode, implicit $exec
      S_ENDPGM 0, implicit %1)"))
                      .str());
    Gate Open;
    return runPasses(Mir.function().MF, rewritePasses().back(), Open);
  };
  EXPECT_TRUE(Changes(""));
  EXPECT_FALSE(Changes("strictfp"));
}

TEST(Stage, KeepsTheValuesOfARegisterConnected) {
  const PassCheck Fold = {"const-fold"};
  EXPECT_TRUE(Fold(R"(
    %0:sreg_32 = S_MOV_B32 1
    S_NOP 0, implicit %0
    %0:sreg_32 = S_ADD_I32 %0, 1, implicit-def dead $scc
    S_ENDPGM 0, implicit %0)"));
  EXPECT_TRUE(Fold(R"(
  - %0:sreg_32 = S_MOV_B32 1
  - %0:sreg_32 = S_ADD_I32 %0, 1, implicit-def dead $scc
  + %0:sreg_32 = S_MOV_B32 2
    S_ENDPGM 0, implicit %0)"));
  // Only the dead write makes LLVM tell the other two apart.
  EXPECT_TRUE(PassCheck{"dce"}(R"(
    %0:sreg_32 = S_MOV_B32 1
    S_NOP 0, implicit %0
    %0:sreg_32 = S_MOV_B32 2
    %0:sreg_32 = S_MOV_B32 3
    S_ENDPGM 0, implicit %0)"));
}

TEST(Stage, KeepsAnEdgeThatAloneConnectsTwoValues) {
  auto Reading = [](StringRef Read, StringRef Mark) {
    return ("bb.0:\n%0:sreg_32 = COPY %s\nS_NOP 0, implicit " + Read + "\n" +
            Mark + "S_CMP_EQ_U32 0, 1, implicit-def $scc\n" + Mark +
            R"(S_CBRANCH_SCC1 %bb.2, implicit $scc
  bb.1:
    %0:sreg_32 = S_MOV_B32 2
  bb.2:
    S_ENDPGM 0, implicit %0)")
        .str();
  };
  const PassCheck Fold = {"fold-branch"};
  EXPECT_TRUE(Fold(Reading("%0", "")));
  EXPECT_TRUE(Fold(Reading("%s", "-")));
}

TEST(Stage, MovesNoConstantIntoTheSourceOfAKill) {
  StringRef Kill =
      "SI_KILL_F32_COND_IMM_PSEUDO %0, 0, 3, implicit-def $vcc, ^\n";
  std::string Sum = "%0:vgpr_32 = V_ADD_U32_e64 0, 0, 0, ^\n";
  EXPECT_TRUE(PassCheck{"const-fold"}((Sum + Kill + "S_ENDPGM 0").str()));
  EXPECT_TRUE(Cleanup(("-" + Sum + "-" + Kill + "S_ENDPGM 0").str()));
}

TEST(Stage, KeepsTheImplicitDefOfAnUndefinedCopy) {
  EXPECT_TRUE(PassCheck{"dce"}(R"(
    %0:sreg_64 = IMPLICIT_DEF
    %1:vreg_64 = COPY undef %0
  - %2:sreg_64 = IMPLICIT_DEF
  - S_ENDPGM 0, implicit %1, implicit undef %2
  + S_ENDPGM 0, implicit %1, implicit undef %2:sreg_64)"));
}

TEST(Stage, LetsNoInstructionReadBothAnSgprAndItsCopy) {
  StringRef Both = R"(
    %0:sreg_32 = S_NOT_B32 %s, implicit-def dead $scc
  - %1:sreg_32 = S_NOT_B32 %s, implicit-def dead $scc
    %2:vgpr_32 = COPY %0
  - %3:vgpr_32 = V_ADD_U32_e64 %1, %2, 0, ^
  + %3:vgpr_32 = V_ADD_U32_e64 %0, %2, 0, ^
    S_ENDPGM 0, implicit %3)";
  EXPECT_TRUE(Cse.with("selected: true\n")(Both));
  EXPECT_TRUE(Cse(R"(
    %0:sreg_32 = S_NOT_B32 %s, implicit-def dead $scc
  - %1:sreg_32 = S_NOT_B32 %s, implicit-def dead $scc
  + %1:sreg_32 = COPY %0
    %2:vgpr_32 = COPY %0
    %3:vgpr_32 = V_ADD_U32_e64 %1, %2, 0, ^
    S_ENDPGM 0, implicit %3)"));
}

TEST(Stage, MakesNoCopyOfUndef) {
  EXPECT_TRUE(PassCheck{"const-fold"}(R"(
    %0:vgpr_32 = V_OR_B32_e32 0, undef %a, ^
  - %1:vgpr_32 = V_OR_B32_e32 0, %a, ^
  + %1:vgpr_32 = COPY %a
    S_ENDPGM 0, implicit %0, implicit %1)"));
}

TEST(Stage, MakesNoMoveOfARegisterToExec) {
  EXPECT_TRUE(PassCheck{"const-fold"}(R"(
    $exec = S_ANDN2_B64 $exec, 0, implicit-def dead $scc
  - %0:sreg_64 = S_ANDN2_B64 $exec, 0, implicit-def dead $scc
  + %0:sreg_64 = COPY $exec
    S_ENDPGM 0, implicit %0)"));
}

TEST(Stage, KeepsLoadsApartAroundAnUnusedImplicitDef) {
  auto Between = [](const std::string &Middle) {
    std::string Load = " = S_LOAD_DWORDX2_IMM %m, 0, 0 :: (load (s64))\n";
    return "%0:sreg_64_xexec" + Load + "%2:sreg_32 = IMPLICIT_DEF\n" + Middle +
           "%4:sreg_64_xexec" + Load;
  };
  EXPECT_TRUE(CopyProp(Between("%1:sreg_32 = COPY %0.sub0\n") +
                       "S_CMP_EQ_U32 %1, 1, implicit-def $scc"));
  EXPECT_TRUE(CopyProp(Between("-%1:sreg_32 = COPY %0.sub0\n") +
                       "S_NOP 0, implicit %2\n"
                       "-S_CMP_EQ_U32 %1, 1, implicit-def $scc\n"
                       "+S_CMP_EQ_U32 %0.sub0, 1, implicit-def $scc"));
}

TEST(Stage, LeavesNoFloatKillWithOnlyAConstant) {
  auto Body = [](const std::string &Reader, bool Folds) {
    std::string Old = Folds ? "-" : "";
    return R"(
    bb.0:
      %0:vgpr_32 = V_MOV_B32_e32 0, ^
        )" +
           Old + "S_CMP_EQ_U32 1, 0, implicit-def $scc\n" + Old +
           R"(S_CBRANCH_SCC1 %bb.2, implicit $scc
    bb.1:
      S_SLEEP 1
    bb.2:
    )" + Old +
           "%1:vgpr_32 = PHI %a, %bb.0, %0, %bb.1\n" +
           (Folds ? "+%1:vgpr_32 = PHI %0, %bb.1\n" : "") + Reader +
           "\nS_ENDPGM 0";
  };
  const PassCheck FoldBranch{"fold-branch"};
  EXPECT_TRUE(FoldBranch(Body("S_NOP 0, implicit %1", true)));
  EXPECT_TRUE(FoldBranch(Body(
      "SI_KILL_F32_COND_IMM_PSEUDO %1, 0, 3, implicit-def $vcc, ^", false)));
}

} // namespace stage_test
