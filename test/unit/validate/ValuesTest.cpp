// What the validator makes of rewrites to values: undefined bits, constants,
// floats, unknown opcodes and lanes.

#include "test/unit/validate/Verdicts.h"

namespace values_test {

using namespace mirfix;

TEST(ValidateValues, NumberingAndFlagsDoNotCount) {
  EXPECT_IDENTICAL(R"(
    {{%7|%x}}:vgpr_32 = COPY {{killed |}}$vgpr0
    S_ENDPGM 0, implicit {{%7|%x}})");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = COPY $vgpr0
    %1:vgpr_32 = COPY $vgpr1
    S_ENDPGM 0, implicit %0, implicit {{%1|%0}})");
}

TEST(ValidateValues, UndefinedMayBecomeDefinedButNotBack) {
  EXPECT_AGREES(R"(
    %0:vgpr_32 = {{IMPLICIT_DEF|V_MOV_B32_e32 5, implicit $exec}}
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = {{V_MOV_B32_e32 0, implicit $exec|IMPLICIT_DEF}}
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS("S_ENDPGM 0, implicit {{|undef }}$sgpr0");
}

TEST(ValidateValues, TracksSingleUndefinedBits) {
  EXPECT_AGREES(R"(
    %0:vgpr_32 = {{V_MOV_B32_e32 0|V_AND_B32_e32 0, undef $vgpr0}}, implicit $exec
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = V_LSHLREV_B32_e32 8, undef $vgpr0, implicit $exec
    %1:vgpr_32 = V_OR_B32_e32 {{1|2}}, %0, implicit $exec
    S_ENDPGM 0, implicit %1)");
  EXPECT_AGREES(R"(
    %0:vgpr_32 = V_LSHLREV_B32_e32 8, undef $vgpr0, implicit $exec
    %1:vgpr_32 = V_XOR_B32_e32 {{256|512}}, %0, implicit $exec
    S_ENDPGM 0, implicit %1)");
}

TEST(ValidateValues, HighHalfOfSixteenBitResultIsZeroOnlyOnGfx9) {
  StringRef Body = R"(
    %0:vgpr_32 = V_CVT_F16_F32_e32 $vgpr0, implicit $mode, implicit $exec
    %1:vgpr_32 = {{V_AND_B32_e32 65535, %0, implicit $exec|COPY %0}}
    S_ENDPGM 0, implicit %1)";
  EXPECT_AGREES(Body, "gfx900");
  EXPECT_DIFFERS(Body, "gfx1030");
}

TEST(ValidateValues, CopiesHalfRegisters) {
  EXPECT_AGREES(R"(
    {{$vgpr1_hi16 = COPY $vgpr0_lo16|$vgpr1 = V_PACK_B32_F16_e64 0, $vgpr1, 0, $vgpr0, 0, 0, implicit $mode, implicit $exec}}
    S_ENDPGM 0, implicit $vgpr1)");
  EXPECT_DIFFERS(R"(
    $vgpr1_hi16 = COPY {{$vgpr0_lo16|$vgpr0_hi16}}
    S_ENDPGM 0, implicit $vgpr1)");
}

TEST(ValidateValues, ImplicitSuperRegisterIsNotWritten) {
  EXPECT_DIFFERS(R"(
    {{$sgpr4 = S_MOV_B32 1431655765, implicit-def $sgpr4_sgpr5|}}
    $sgpr5 = S_MOV_B32 1070945621, implicit-def $sgpr4_sgpr5
    S_ENDPGM 0, implicit $sgpr4_sgpr5)");
}

TEST(ValidateValues, LiteralsHaveThirtyTwoBits) {
  EXPECT_AGREES(R"(
    %0:sreg_64 = {{S_MOV_B64_IMM_PSEUDO|S_MOV_B64}} 1000
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS(R"(
    %0:sreg_64 = {{S_MOV_B64_IMM_PSEUDO|S_MOV_B64}} -1000
    S_ENDPGM 0, implicit %0)");
}

TEST(ValidateValues, WhatIsOutsideTheModelIsUnknown) {
  EXPECT_UNKNOWN("the GPU gfx1250", R"(
    %0:sreg_64 = {{S_MOV_B64_IMM_PSEUDO|S_MOV_B64}} 30064771081
    S_ENDPGM 0, implicit %0)",
                 "gfx1250");
  EXPECT_UNKNOWN("above $vgpr255", R"(
    $vgpr300 = COPY {{$vgpr0|$vgpr1}}
    S_ENDPGM 0, implicit $vgpr300)");
}

TEST(ValidateValues, WideLiteralInTheOriginalIsReadAsWritten) {
  auto Slice = [](const std::string &Half) {
    return R"(
      %0:sreg_64 = S_MOV_B64 30064771081
      %1:sreg_32 = {{COPY %0.sub1|S_MOV_B32 )" +
           Half + "}}\nS_ENDPGM 0, implicit %1";
  };
  EXPECT_AGREES(Slice("7"));
  EXPECT_DIFFERS(Slice("9"));
}

TEST(ValidateValues, FindsADifferenceAtOneValue) {
  EXPECT_DIFFERS(R"(
    %0:sreg_32 = S_ADD_I32 $sgpr0, 77777, implicit-def $scc
    S_CMP_LT_U32 %0, {{123456789|123456790}}, implicit-def $scc
    S_ENDPGM 0, implicit $scc)");
}

TEST(ValidateValues, FormsOfOneOperationAgree) {
  EXPECT_AGREES(R"(
    %k:vgpr_32 = V_MOV_B32_e32 1078530011, implicit $exec
    %0:vgpr_32 = {{V_FMA_F32_e64 0, $vgpr0, 0, %k, 0, $vgpr1, 0, 0|V_FMAMK_F32 $vgpr0, 1078530011, $vgpr1}}, implicit $mode, implicit $exec
    %1:vgpr_32 = {{V_SUB_U32_e64 %0, $vgpr2, 0|V_SUBREV_U32_e32 $vgpr2, %0}}, implicit $exec
    S_ENDPGM 0, implicit %1)",
                "gfx1030");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = V_ADD_F32_e64 0, $vgpr0, 0, $vgpr1, {{1|0}}, 0, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0)");
}

TEST(ValidateValues, ArithmeticMayGiveAnyNaN) {
  EXPECT_AGREES(R"(
    %0:vgpr_32 = {{V_MUL_F32_e32 1065353216, $vgpr0, implicit $mode, implicit $exec|COPY $vgpr0}}
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = V_MOV_B32_e32 {{2143289344|2143289345}}, implicit $exec
    S_ENDPGM 0, implicit %0)");
}

TEST(ValidateValues, DenormalModeTakesPart) {
  EXPECT_DIFFERS(R"(
    {{S_DENORM_MODE 0, implicit-def $mode, implicit $mode|}}
    %0:vgpr_32 = V_ADD_F32_e32 $vgpr0, $vgpr1, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0)",
                 "gfx1030");
}

TEST(ValidateValues, UnknownOpcodeIsAFunctionOfItsInputs) {
  EXPECT_AGREES(R"(
    %k:sreg_32 = S_MOV_B32 1082130432
    %0:vgpr_32 = {{V_MUL_LEGACY_F32_e64 0, $vgpr0, 0, %k, 0, 0|V_MUL_LEGACY_F32_e32 1082130432, $vgpr0}}, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = V_RCP_F32_e32 {{$vgpr0|$vgpr1}}, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0)");
}

TEST(ValidateValues, UnknownPackedOpcodeSeesTheSelectedHalves) {
  auto Folding = [](const std::string &Constant) {
    return "%k:sreg_32 = S_MOV_B32 " + Constant + R"(
      %0:vgpr_32 = V_PK_FMA_F16 8, $vgpr0, {{8, %k|0, 16384}}, 8, $vgpr1, 0, 0, 0, 0, 0, implicit $mode, implicit $exec
      S_ENDPGM 0, implicit %0)";
  };
  EXPECT_AGREES(Folding("1073758208"));
  EXPECT_DIFFERS(Folding("16384"));
}

TEST(ValidateValues, DifferenceThatDependsOnAnInexactOpcodeIsUnknown) {
  EXPECT_UNKNOWN("V_RCP_F32", R"(
    %0:vgpr_32 = {{V_RCP_F32_e32|V_RSQ_F32_e32}} $vgpr0, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0)");
  EXPECT_UNKNOWN("V_SCREEN_PARTITION_4SE_B32", R"(
    %0:vgpr_32 = {{V_SCREEN_PARTITION_4SE_B32_e32|V_NOT_B32_e32}} $vgpr0, implicit $exec
    S_ENDPGM 0, implicit %0)");
  EXPECT_AGREES(R"(
    %0:vgpr_32 = {{V_RCP_F32_e32|V_RCP_IFLAG_F32_e32}} $vgpr0, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0)");
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = {{V_RCP_F32_e32|V_RCP_IFLAG_F32_e32}} $vgpr0, implicit $mode, implicit $exec
    S_ENDPGM 0, implicit %0, implicit {{$vgpr1|$vgpr2}})");
}

TEST(ValidateLanes, MaskMayHaveBitsOutsideExec) {
  EXPECT_DIFFERS(R"(
    %0:sreg_64 = {{S_AND_B64 $sgpr0_sgpr1, $exec, implicit-def $scc|COPY $sgpr0_sgpr1}}
    S_ENDPGM 0, implicit %0)");
  EXPECT_AGREES(R"(
    %0:sreg_32 = V_CMP_LT_U32_e64 $vgpr0, $vgpr1, implicit $exec
    %1:sreg_32 = {{S_AND_B32 %0, $exec_lo, implicit-def $scc|COPY %0}}
    S_ENDPGM 0, implicit %1)",
                "gfx1030");
}

TEST(ValidateLanes, ReadLaneSeesInactiveLanes) {
  EXPECT_DIFFERS(R"(
    $vgpr0 = V_MOV_B32_e32 7, implicit $exec
    $sgpr0 = {{V_READLANE_B32 $vgpr0, 3|S_MOV_B32 7}}
    S_ENDPGM 0, implicit $sgpr0)");
  EXPECT_AGREES(R"(
    $vgpr0 = V_MOV_B32_e32 7, implicit $exec
    $sgpr0 = {{V_READFIRSTLANE_B32 $vgpr0, implicit $exec|S_MOV_B32 7}}
    S_ENDPGM 0, implicit $sgpr0)");
}

TEST(ValidateLanes, WholeWaveMarkerIsNoCopy) {
  EXPECT_DIFFERS(R"(
    %0:vgpr_32 = V_ADD_U32_e32 1, $vgpr0, implicit $exec
    %1:sreg_32_xm0 = V_READLANE_B32 %0, 3
    %2:sreg_32 = {{STRICT_WWM|COPY}} %1, implicit $exec
    S_ENDPGM 0, implicit %2)");
}

TEST(ValidateLanes, LanesThatOnlyWideningGaveShowNothing) {
  EXPECT_UNKNOWN("si-wqm", R"(
    %0:sreg_64_xexec = V_CMP_NE_U32_e64 1, $vgpr0, implicit $exec
    %1:vgpr_32 = {{V_CNDMASK_B32_e64 0, $vgpr1, 0, $vgpr1, %0, implicit $exec|COPY $vgpr1}}
    %2:vgpr_32 = WQM %1, implicit $exec
    S_ENDPGM 0, implicit %0, implicit %2)");
  // Here the widened value also decides whether a run comes to the marker.
  EXPECT_UNKNOWN("si-wqm", R"(
    bb.0:
    %0:vgpr_32 = COPY $vgpr0
    %1:sreg_32_xm0 = V_READFIRSTLANE_B32 %0, implicit $exec
    S_CMP_EQ_U32 %1, 0, implicit-def $scc
    S_CBRANCH_SCC0 %bb.2, implicit $scc
    bb.1:
    %2:vgpr_32 = V_MOV_B32_e32 %1, implicit $exec
    %3:vgpr_32 = WQM %2, implicit $exec
    {{%4:vgpr_32 = COPY %3|}}
    bb.2:
    S_ENDPGM 0, implicit %1)");
}

TEST(ValidateLanes, DppMoveCombinesOnlyWithTheIdentity) {
  auto Body = [](const std::string &Old) {
    return "%old:vgpr_32 = V_MOV_B32_e32 " + Old + R"(, implicit $exec
      %x:vgpr_32 = COPY $vgpr1
      %0:vgpr_32 = V_MOV_B32_dpp %old, $vgpr0, 273, 7, 15, 0, implicit $exec
      %1:vgpr_32 = {{V_ADD_U32_e32 %0, %x|V_ADD_U32_dpp %x, $vgpr0, %x, 273, 7, 15, 0}}, implicit $exec
      S_ENDPGM 0, implicit %1)";
  };
  EXPECT_AGREES(Body("0"));
  EXPECT_DIFFERS(Body("1"));
}

TEST(ValidateValues, AnUndefinedIntegerEqualsItself) {
  auto Body = [](const std::string &Other) {
    return R"(%0:sreg_32 = IMPLICIT_DEF
      %1:sreg_32 = IMPLICIT_DEF
      S_CMP_EQ_U32 {{0, 0|%0, )" +
           Other + R"(}}, implicit-def $scc
      S_ENDPGM 0, implicit $scc)";
  };
  EXPECT_AGREES(Body("%0"));
  EXPECT_DIFFERS(Body("%1"));
}

TEST(ValidateValues, ACopyOfAHalfLeavesTheOtherHalfUndefined) {
  auto Body = [](const std::string &Source) {
    return "%whole:vgpr_32 = COPY $vgpr0\n%half:vgpr_16 = COPY %whole.lo16\n"
           "%x:vgpr_32 = COPY " +
           Source + "\nS_ENDPGM 0, implicit %x";
  };
  EXPECT_AGREES(Body("{{%half|%whole}}"), "gfx1100");
  EXPECT_DIFFERS(Body("{{%whole|%half}}"), "gfx1100");
}

TEST(ValidateValues, AMoveOfAConstantIsNotIndexed) {
  auto Body = [](const std::string &Folded) {
    return "%0:vgpr_32 = V_MOV_B32_e32 1, implicit $exec, implicit $m0\n"
           "%1:vgpr_32 = V_OR_B32_e32 {{%0|" +
           Folded +
           "}}, $vgpr0, implicit $exec\nS_ENDPGM 0, implicit %0, implicit %1";
  };
  EXPECT_AGREES(Body("1"));
  EXPECT_DIFFERS(Body("2"));
}

TEST(ValidateValues, WhatIsSwappedAroundAShiftIsReadAlthoughMarkedUndef) {
  auto Body = [](const std::string &Amount) {
    return R"({{|$vgpr0, $vgpr7 = V_SWAP_B32 undef $vgpr7, undef $vgpr0, implicit $exec}}
      $vgpr2_vgpr3 = V_LSHLREV_B64_e64 {{$vgpr7|undef )" +
           Amount + R"(}}, $vgpr2_vgpr3, implicit $exec
      {{|$vgpr7, $vgpr0 = V_SWAP_B32 $vgpr0, $vgpr7, implicit $exec}}
      S_ENDPGM 0, implicit $vgpr2_vgpr3, implicit $vgpr0)";
  };
  EXPECT_AGREES(Body("$vgpr0"));
  EXPECT_DIFFERS(Body("$vgpr7"));
}

TEST(ValidateValues, LaneThatIsTurnedOnMayStoreAtAnUndefinedAddress) {
  auto Body = [](const std::string &Address) {
    return R"(%before:vreg_64 = V_MOV_B64_PSEUDO 64, implicit $exec
      %data:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
      %old:sreg_64 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, implicit $exec
      %p:vreg_64 = {{COPY %before|V_MOV_B64_PSEUDO )" +
           Address + R"(, implicit $exec}}
      GLOBAL_STORE_DWORD %p, %data, 0, 0, implicit $exec :: (store (s32), addrspace 1)
      %x:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, implicit $exec :: (load (s32), addrspace 1)
      $exec = S_MOV_B64 %old
      SI_RETURN implicit %x)";
  };
  EXPECT_AGREES(Body("64"));
  EXPECT_DIFFERS(Body("128"));
}

TEST(ValidateValues, NaNsAtAnUndefinedAddressMayChangePlaces) {
  auto Body = [](const std::string &Last) {
    auto Store = [](const std::string &Data) {
      return "GLOBAL_STORE_DWORD undef $vgpr0_vgpr1, " + Data +
             ", 0, 0, implicit $exec :: (store (s32), addrspace 1)\n";
    };
    return "%computed:vgpr_32 = V_MUL_F32_e32 0, %infinity, "
           "implicit $mode, implicit $exec\n"
           "%given:vgpr_32 = V_MOV_B32_e32 2143289345, implicit $exec\n" +
           Store("{{$vgpr2|%given}}") + Store("{{%computed|$vgpr2}}") +
           Store("{{%given|" + Last + "}}") + "S_ENDPGM 0";
  };
  std::string Start =
      "%infinity:vgpr_32 = V_MOV_B32_e32 2139095040, implicit $exec\n";
  EXPECT_AGREES(Start + Body("%computed"));
  EXPECT_DIFFERS(Start + Body("%infinity"));
}

TEST(ValidateValues, APartOfATupleThatIsNotLiveIsUndefined) {
  auto Body = [](const std::string &LiveIns) {
    return "bb.0:\nliveins: $sgpr6\n$sgpr4 = S_MOV_B32 "
           "{{1|2}}\nbb.1:\nliveins: " +
           LiveIns +
           "\n$sgpr5 = S_MOV_B32 $sgpr6\n$sgpr8_sgpr9 = S_MOV_B64 "
           "$sgpr4_sgpr5\n"
           "S_ENDPGM 0, implicit $sgpr8_sgpr9";
  };
  EXPECT_AGREES(Body("$sgpr6"));
  EXPECT_DIFFERS(Body("$sgpr4, $sgpr6"));
}

} // namespace values_test
