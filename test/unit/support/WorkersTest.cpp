#include "tool/support/Workers.h"

#include "tool/support/Recovery.h"
#include "tool/support/Wire.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <gtest/gtest.h>

using namespace mirfix;
using Strings = std::vector<std::string>;

static Strings collect(size_t Count, unsigned Jobs,
                       function_ref<std::string(size_t)> Work,
                       ArrayRef<size_t> Order = {}) {
  Strings Results;
  runTasks(
      Count, Jobs, Work,
      [&](size_t, const TaskResult &R) {
        Results.push_back(R.Crash.value_or(R.Output));
      },
      Order);
  return Results;
}

TEST(Workers, ResultsComeInTaskOrder) {
  auto Work = [](size_t Task) { return std::to_string(Task); };
  EXPECT_EQ(collect(4, 3, Work, {3, 1, 2, 0}), (Strings{"0", "1", "2", "3"}));
}

TEST(Workers, ACrashCostsOnlyItsTask) {
  auto Work = [](size_t Task) {
    setActivity("on task " + Twine(Task));
    if (Task == 1)
      raise(SIGKILL);
    return "fine";
  };
  EXPECT_EQ(collect(3, 1, Work),
            (Strings{"fine", "crashed (Killed) while on task 1", "fine"}));
}

TEST(Workers, NestAndCarryLargeResults) {
  auto Inner = [](size_t Task) { return std::string(3 << 20, 'a' + Task); };
  Strings Results =
      collect(2, 2, [&](size_t) { return encode(collect(2, 2, Inner)); });
  EXPECT_TRUE(decode<Strings>(Results[1]) == (Strings{Inner(0), Inner(1)}));
}

TEST(Recovery, SurvivesAFatalErrorAndACrash) {
  std::optional<Failure> Fatal = runRecoverably([] {
    errs() << "details";
    report_fatal_error("no way");
  });
  ASSERT_TRUE(Fatal);
  EXPECT_EQ(Fatal->Cause, "no way");
  EXPECT_EQ(Fatal->Printed, "details");
  EXPECT_EQ(runRecoverably([] { raise(SIGSEGV); }).value().Cause,
            "crashed (Segmentation fault)");
  EXPECT_FALSE(runRecoverably([] {}));
}
