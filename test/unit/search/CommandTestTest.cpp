// Running outside commands on candidates. Each candidate here is a script that
// the command `sh` runs.

#include "tool/search/CommandTest.h"

#include "llvm/Support/FileSystem.h"

#include <fstream>
#include <gtest/gtest.h>
#include <thread>

namespace command_test_test {

using namespace mirfix;

namespace {

bool passes(const TestCommand &Command, StringRef Text) {
  return cantFail(cantFail(createSuccessTest(Command))->passes(Text));
}

/// A killed process may stay a zombie if nothing reaps orphans.
bool endsSoon(int Process) {
  for (int Attempt = 0; Attempt < 500; ++Attempt) {
    std::string Id, Name, State;
    std::ifstream("/proc/" + std::to_string(Process) + "/stat") >> Id >> Name >>
        State;
    if (State.empty() || State == "Z")
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST(CommandTest, PassesOnExitCodeZeroOnly) {
  EXPECT_TRUE(passes({"sh"}, "exit 0"));
  EXPECT_FALSE(passes({"sh"}, "exit 1"));
  EXPECT_FALSE(passes({"sh"}, "kill -KILL $$"));
}

TEST(CommandTest, PassesArgumentsAsText) {
  TestCommand Grep{"grep -qF", {"$(false) {} 'a b'; *"}};
  EXPECT_TRUE(passes(Grep, "$(false) {} 'a b'; *"));
  EXPECT_FALSE(passes(Grep, "a b"));
}

TEST(CommandTest, PutsThePathAtTheMarkerAndKeepsTheFileName) {
  EXPECT_TRUE(
      passes({"sh {} 'last word'", {}, "dir/my test.mir"},
             R"([ "$*" = "last word" -a "${0##*/}" = "my test.mir" ])"));
}

TEST(CommandTest, KeepsEmptyWordsAndQuotedBackslashes) {
  EXPECT_TRUE(passes({R"(sh {} '' 'a\b')"},
                     R"([ $# = 2 -a -z "$1" -a "$2" = 'a\b' ])"));
}

TEST(CommandTest, FindsACrashAfterALongOutput) {
  auto T = cantFail(createCrashTest({"sh"}));
  EXPECT_TRUE(cantFail(
      T->passes("yes | head -c 8000000; echo LLVM ERROR: late; exit 1")));
  EXPECT_EQ(T->describeGoal(), "LLVM ERROR: late");
}

TEST(CommandTest, ReportsAMissingProgram) {
  EXPECT_EQ(toString(createSuccessTest({"no-such-tool -x"}).takeError()),
            "gcn-mirfix: error: cannot run 'no-such-tool': no such program");
  EXPECT_EQ(toString(createSuccessTest({" "}).takeError()),
            "gcn-mirfix: error: the test command is empty");
}

TEST(CommandTest, EndsAHangingTestWithItsChildren) {
  SmallString<128> Ids;
  ASSERT_FALSE(sys::fs::createTemporaryFile("ids", "", Ids));
  EXPECT_FALSE(passes({"sh {}", {Ids.str().str()}, "", Seconds(1)},
                      R"(sleep 60 & echo $! >>"$1"
                         timeout 60 sleep 60 & echo $! >>"$1"
                         wait)"));
  int InGroup = 0, OutsideGroup = 0;
  ASSERT_TRUE(std::ifstream(Ids.c_str()) >> InGroup >> OutsideGroup);
  EXPECT_TRUE(endsSoon(InGroup));
  EXPECT_TRUE(endsSoon(OutsideGroup));
  EXPECT_FALSE(sys::fs::remove(Ids));
}

TEST(CommandTest, ACrashMustStayTheSame) {
  auto T = cantFail(createCrashTest({"sh"}));
  auto Passes = [&](StringRef Text) { return cantFail(T->passes(Text)); };
  EXPECT_TRUE(Passes("echo $0: error: bad %12; exit 1"));
  EXPECT_TRUE(Passes("echo $0: error: bad %3; exit 1"));
  EXPECT_FALSE(Passes("echo $0: error: worse %3; exit 1"));
  EXPECT_FALSE(Passes("echo $0: error: bad %3; exit 0"));
}

} // namespace

} // namespace command_test_test
