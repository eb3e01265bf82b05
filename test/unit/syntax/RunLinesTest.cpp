#include "tool/syntax/RunLines.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace run_lines_test {

using namespace mirfix;

/// The commands, with a `;` after each.
static std::string commands(StringRef Text) {
  std::string Result;
  for (const ShellCommand &Command : runCommands(Text))
    Result += join(Command.Words, ",") + ";";
  return Result;
}

TEST(RunLines, SplitsAsAShellDoes) {
  EXPECT_EQ(commands("# RUN: not llc -a='b c' <%s 2>&1|FileCheck \"%s\" && x"),
            "not,llc,-a=b c;FileCheck,%s;x;");
  EXPECT_EQ(commands("# RUN: llc \\\r\n# RUN:  -O0 > %t\r\n; RUN: ls ''"),
            "llc,-O0;ls,;");
}

TEST(RunLines, ReplacesDefinedNames) {
  EXPECT_EQ(commands("# DEFINE: %{gpu} = gfx900\n"
                     "# DEFINE: %{run} = llc \\\n"
                     "# DEFINE:   -mcpu=%{gpu} %{run}\n"
                     "# RUN: %{run}\n"
                     "# REDEFINE: %{gpu} = gfx1030\n"
                     "# RUN: %{run} %{other}\n"),
            "llc,-mcpu=gfx900,%{run};llc,-mcpu=gfx1030,%{run},%{other};");
}

TEST(RunLines, BoundsDefinitionsThatDouble) {
  std::string Text = "# DEFINE: %{n0} = x\n";
  for (int I = 1; I < 64; ++I)
    Text += "# DEFINE: %{n" + itostr(I) + "} = %{n" + itostr(I - 1) + "}%{n" +
            itostr(I - 1) + "}\n";
  EXPECT_LT(commands(Text + "# RUN: %{n63}\n").size(), 1U << 15);
}

TEST(RunLines, GivesTheOptionsOfLlc) {
  std::vector<LlcCall> Calls = llcCalls(
      "# RUN: not /bin/llc-22 -mattr=+a --mattr +b -mcpux=y %s | grep z");
  ASSERT_EQ(Calls.size(), 1U);
  EXPECT_EQ(join(Calls[0].values("mattr"), ","), "+a,+b");
  EXPECT_EQ(Calls[0].value("mcpu"), "");
  EXPECT_EQ(Calls[0].Arguments.back(), "%s");
}

TEST(RunLines, TellsARegressionTest) {
  EXPECT_FALSE(isRegressionTest("name: f"));
  EXPECT_FALSE(isRegressionTest("# RUN: llc -run-pass none %s | FileCheck %s"));
  EXPECT_FALSE(isRegressionTest("# RUN: llvm-mc %s"));
  EXPECT_TRUE(isRegressionTest("# RUN: llc -run-pass=none %s | llc -x mir"));
  EXPECT_TRUE(isRegressionTest("# RUN: llc -passes=machine-cse %s"));
}

} // namespace run_lines_test
