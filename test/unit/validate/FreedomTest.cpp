// The results that a first version leaves open, each beside a change that it
// does not allow.

#include "test/unit/validate/Verdicts.h"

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
