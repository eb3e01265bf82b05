// The results that a first version leaves open, each beside a change that it
// does not allow.

#include "test/unit/validate/Verdicts.h"

namespace freedom_test {

using namespace mirfix;

/// %a to %c hold inputs, and %r is the result.
static std::string generic(const std::string &Body) {
  return R"(%a:_(s32) = COPY $vgpr0
    %b:_(s32) = COPY $vgpr1
    %c:_(s32) = COPY $vgpr2
    )" + Body +
         "\n$vgpr0 = COPY %r\nSI_RETURN implicit $vgpr0";
}

TEST(ValidateFreedom, PoisonMayBecomeAnything) {
  auto Body = [](const std::string &Flag) {
    return generic("%one:_(s32) = G_CONSTANT i32 1\n%s:_(s32) = " + Flag +
                   " G_ADD %a, %one\n%r:_(s32) = {{G_SMAX %s, %a|COPY %s}}");
  };
  EXPECT_AGREES(Body("nsw"));
  EXPECT_DIFFERS(Body(""));
}

TEST(ValidateFreedom, AProductAndASumMayBeFused) {
  auto Body = [](const std::string &Flag, const std::string &Fused) {
    return generic("%p:_(s32) = " + Flag + " G_FMUL %a, %b\n%r:_(s32) = " +
                   Flag + " {{G_FADD %p, %c|G_FMA " + Fused + "}}");
  };
  EXPECT_AGREES(Body("contract", "%a, %b, %c"));
  EXPECT_DIFFERS(Body("", "%a, %b, %c"));
  EXPECT_UNKNOWN("G_FADD at test.mir:9", Body("contract", "%a, %c, %b"));
}

TEST(ValidateFreedom, TheSignOfAZeroMayNotMatter) {
  auto Body = [](const std::string &Flag) {
    return generic(
        "%zero:_(s32) = G_FCONSTANT float 0.0\n%s:_(s32) = G_FMUL %a, %b\n"
        "%r:_(s32) = {{" +
        Flag + " G_FADD %s, %zero|COPY %s}}");
  };
  EXPECT_AGREES(Body("nsz"));
  EXPECT_DIFFERS(Body(""));
}

TEST(ValidateFreedom, AnExtensionMayLeaveItsHighBitsOpen) {
  auto Body = [](const std::string &Opcodes) {
    return generic("%h:_(s16) = G_TRUNC %a\n%r:_(s32) = " + Opcodes + " %h");
  };
  EXPECT_AGREES(Body("{{G_ANYEXT|G_SEXT}}"));
  EXPECT_DIFFERS(Body("{{G_ZEXT|G_ANYEXT}}"));
}

TEST(ValidateFreedom, AnExtensionOfPoisonIsPoison) {
  auto Body = [](const std::string &Narrowing) {
    return generic("%byte:_(s8) = " + Narrowing +
                   " %a\n%r:_(s32) = {{G_ZEXT|G_SEXT}} %byte");
  };
  EXPECT_DIFFERS(Body("G_TRUNC"));
  EXPECT_AGREES(generic("%byte:_(s8) = G_FPTOUI %a\n"
                        "%r:_(s32) = {{G_ZEXT %byte|G_FPTOUI %a}}"));
}

TEST(ValidateFreedom, AMultiplyAddMayFlushDenormals) {
  auto Body = [](const std::string &Opcode) {
    return "%a:vgpr_32(s32) = COPY $vgpr0\n%b:vgpr_32(s32) = COPY $vgpr1\n"
           "%r:vgpr_32(s32) = {{" +
           Opcode +
           " %a, %b, %a|V_MAD_F32_e64 0, %a, 0, %b, 0, %a, 0, 0, implicit "
           "$mode, implicit $exec}}\nS_ENDPGM 0, implicit %r";
  };
  EXPECT_AGREES(Body("G_FMAD"));
  EXPECT_DIFFERS(Body("G_FMA"));
}

TEST(ValidateFreedom, AProductOfAFiniteSumMayBeFused) {
  auto Body = [](const std::string &Flag) {
    return generic(
        "%one:_(s32) = G_FCONSTANT float 1.0\n{{%s:_(s32) = " + Flag +
        " G_FADD %b, %one|}}\n%r:_(s32) = contract {{G_FMUL %s, "
        "%a|G_FMA %b, %a, %a}}");
  };
  EXPECT_UNKNOWN("G_FMUL", Body("ninf"));
  EXPECT_DIFFERS(Body(""));
}

TEST(ValidateFreedom, OnlyTheBitsOfATypeAreSeen) {
  auto Body = [](const std::string &Type, const std::string &Flipped) {
    return "%a:_(s64) = COPY $vgpr0_vgpr1\n%bit:_(s64) = G_CONSTANT i64 " +
           Flipped + "\n%x:_(s64) = G_XOR %a, %bit\n{{%r:_(" + Type +
           ") = G_TRUNC %a|%r:_(s64) = COPY %x}}\nS_ENDPGM 0, implicit %r";
  };
  EXPECT_AGREES(Body("s48", "281474976710656"));
  EXPECT_DIFFERS(Body("s48", "140737488355328"));
  EXPECT_DIFFERS(Body("s48", "65536"));
}

TEST(ValidateFreedom, ATruthMayBecomeALaneMask) {
  auto Body = [](const std::string &Relation) {
    return "%a:vgpr(s32) = COPY $vgpr0\n%b:vgpr(s32) = COPY $vgpr1\n"
           "%r:{{_|vcc}}(s1) = G_ICMP intpred({{ult|" +
           Relation + "}}), {{%a, %b|%b, %a}}\nS_ENDPGM 0, implicit %r";
  };
  EXPECT_AGREES(Body("ugt"));
  EXPECT_DIFFERS(Body("uge"));
}

TEST(ValidateFreedom, AStoreToConstantMemoryHasUndefinedBehaviour) {
  auto Body = [](const std::string &Space) {
    return "%p:_(p" + Space +
           ") = COPY $vgpr0_vgpr1\n%a:_(s32) = COPY $vgpr2\n"
           "{{G_STORE %a, %p :: (store (s32), addrspace " +
           Space + ")|}}\nS_ENDPGM 0";
  };
  EXPECT_NE(verdictOn(Body("4")).Is, Verdict::Differs);
  EXPECT_DIFFERS(Body("1"));
}

TEST(ValidateFreedom, ADifferenceInAPartlyDefinedDigitNamesItsBit) {
  Verdict Result = verdictOn(
      generic("%bit:_(s1) = G_TRUNC %{{a|b}}\n%r:_(s32) = G_ANYEXT %bit"));
  EXPECT_TRUE(StringRef(Result.Details).contains("another value in bit 0"))
      << Result.Details;
}

TEST(ValidateFreedom, TheRangesOfACopyMayNotOverlap) {
  auto Body = [](const std::string &Copy) {
    return R"(%from:_(p1) = COPY $vgpr0_vgpr1
      %four:_(s64) = G_CONSTANT i64 4
      %eight:_(s64) = G_CONSTANT i64 8
      %to:_(p1) = G_PTR_ADD %from, %four
      {{)" +
           Copy +
           R"( %to, %from, %eight, 0 :: (store (s8), addrspace 1), (load (s8), addrspace 1)|%last:_(p1) = G_PTR_ADD %from, %eight
      %a:_(s32) = G_LOAD %from :: (load (s32), addrspace 1)
      G_STORE %a, %to :: (store (s32), addrspace 1)
      %b:_(s32) = G_LOAD %to :: (load (s32), addrspace 1)
      G_STORE %b, %last :: (store (s32), addrspace 1)}}
      S_ENDPGM 0)";
  };
  EXPECT_AGREES(Body("G_MEMCPY"));
  EXPECT_DIFFERS(Body("G_MEMMOVE"));
}

} // namespace freedom_test
