// Quoting is checked against a real shell.

#include "tool/support/Shell.h"

#include "tool/support/Escape.h"
#include "tool/support/Process.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <random>

namespace shell_test {

using namespace mirfix;

static std::string printedBy(const std::string &Script) {
  Invocation Shell = {{"/bin/bash", "-c", Script}};
  return cantFail(ProcessRunner().run(Shell, std::nullopt)).front().Output;
}

static std::string randomText(std::mt19937 &Random, StringRef Alphabet) {
  std::string Text(Random() % 10, ' ');
  for (char &C : Text)
    C = Alphabet[Random() % Alphabet.size()];
  return Text;
}

TEST(Shell, SplitsAsAShellDoes) {
  std::mt19937 Random(1);
  std::string Script, Expected;
  unsigned Unclosed = 0;
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Line = "x " + randomText(Random, "ab \t'\"\\") + " y";
    auto Words = expectedToOptional(splitShellWords(Line));
    Script += "eval " + quoteForShell("printf '<%s>' " + Line) +
              " 2>/dev/null; echo\n";
    Expected += Words ? "<" + join(*Words, "><") + ">\n" : "\n";
    Unclosed += !Words;
  }
  EXPECT_GT(Unclosed, 100U);
  EXPECT_LT(Unclosed, 1500U);
  EXPECT_EQ(printedBy(Script), Expected);
}

TEST(Shell, JoinsContinuedLinesAndExpandsNothing) {
  EXPECT_EQ(cantFail(splitShellWords("a\\\nb \\\n \"$c\\$\" '\\\n'\n*")),
            (std::vector<std::string>{"ab", "$c$", "\\\n", "*"}));
}

TEST(Shell, AQuotedWordIsReadBackAndPrintsAsItIs) {
  std::mt19937 Random(2);
  std::string Script, Expected;
  for (int Round = 0; Round < 500; ++Round) {
    std::string Word = randomText(Random, "a1 '\"\\$*#[:\n\r\033\xc3\xa9");
    std::string Quoted = quoteForShell(Word);
    EXPECT_EQ(escapeLine(Quoted), Quoted);
    Script += "printf '<%s>' x " + Quoted + "\n";
    Expected += "<x><" + Word + ">";
  }
  EXPECT_EQ(printedBy(Script), Expected);
}

} // namespace shell_test
