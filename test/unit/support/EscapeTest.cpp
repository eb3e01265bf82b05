#include "tool/support/Escape.h"

#include <gtest/gtest.h>

namespace escape_test {

using namespace mirfix;

TEST(Escape, ALineHoldsNoControlCharacterAndNoCommand) {
  EXPECT_EQ(escapeLine("a\n::b\r\033[2J"), R"(a\n::b\r\x1B[2J)");
  EXPECT_EQ(escapeLine(" \t::error::a"), " \t\\x3A:error::a");
  EXPECT_EQ(escapeLine("\u00a0::error::a"), "\u00a0\\x3A:error::a");
  EXPECT_EQ(escapeLine("a ##[error]b"), R"(a ##\x5Berror]b)");
}

TEST(Escape, OrdinaryTextStays) {
  for (StringRef Text : {"zéro\t\\ a::b #[c]", "    :: (load (s32))"})
    EXPECT_EQ(escapeLine(Text), Text);
}

TEST(Escape, LineEndingsStay) {
  EXPECT_EQ(escapeLines("a\r\n::b\nc\rd"), "a\r\n\\x3A:b\nc\\rd");
}

} // namespace escape_test
