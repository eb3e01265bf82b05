#include "test/stages/Assembly.h"

#include <gtest/gtest.h>

namespace mirfix::assembly_test {
namespace {

constexpr StringLiteral FusedElse = "\ts_andn2_saveexec_b64 s[4:5], s[4:5]\n";

TEST(CompareSelection, ASpillMaySplitTheStartOfAnElse) {
  EXPECT_EQ(toString(compareSelection(
                FusedElse, "\ts_or_saveexec_b64 s[4:5], s[4:5]\n"
                           "\tscratch_store_dword off, v2, s32 ; Folded Spill\n"
                           "\ts_xor_b64 exec, exec, s[4:5]\n")),
            "");
  EXPECT_EQ(toString(compareSelection("\ts_and_not1_saveexec_b32 s4, s4\n",
                                      "\ts_or_saveexec_b32 s4, s4\n"
                                      "\ts_xor_b32 exec_lo, exec_lo, s4\n")),
            "");
}

TEST(CompareSelection, HalfOfAnElseIsOtherCode) {
  EXPECT_EQ(toString(compareSelection(FusedElse,
                                      "\ts_or_saveexec_b64 s[4:5], s[4:5]\n")),
            "other instructions are selected: s_xor_b64 -1");
}

} // namespace
} // namespace mirfix::assembly_test
