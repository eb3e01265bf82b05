#include "tool/support/Process.h"

#include <gtest/gtest.h>

namespace process_test {

using namespace mirfix;

static ProcessResult runScript(const char *Script, bool KeepsErrors = true,
                               std::optional<Seconds> Timeout = std::nullopt) {
  Invocation Shell = {{"/bin/sh", "-c", Script}, KeepsErrors, /*KeptBytes=*/4};
  return cantFail(ProcessRunner().run(Shell, Timeout)).front();
}

TEST(Process, KeepsBothEndsOfALongOutput) {
  EXPECT_EQ(runScript("printf 12345678").Output, "12345678");
  EXPECT_EQ(runScript("printf head; seq 100000; printf tail").Output,
            "head\n[...]\ntail");
}

TEST(Process, EndsAnEndlessOutput) {
  ProcessResult Result = runScript("yes", true, Seconds(0.1));
  EXPECT_EQ(Result.Status.How, ExitStatus::TimedOut);
  EXPECT_LE(Result.Output.size(), 15U);
}

TEST(Process, DoesNotWaitForAChildThatHoldsTheOutput) {
  ProcessResult Result = runScript("sleep 600 & printf done");
  EXPECT_TRUE(Result.Status.succeeded());
  EXPECT_EQ(Result.Output, "done");
}

TEST(Process, MayDiscardErrors) {
  EXPECT_EQ(runScript("printf a; printf b >&2").Output, "ab");
  EXPECT_EQ(runScript("printf a; printf b >&2", false).Output, "a");
}

} // namespace process_test
