#include "tool/support/Workers.h"

#include "tool/support/Recovery.h"
#include "tool/support/Temporary.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <gtest/gtest.h>
#include <thread>

namespace workers_test {

using namespace mirfix;
using Strings = std::vector<std::string>;

template <typename WorkFn>
static Strings collect(size_t Count, const TaskOptions &With, WorkFn Work) {
  Strings Results;
  runTasks(Count, With, Work, [&](size_t, Expected<std::string> Result) {
    Results.push_back(Result ? *Result : causeOf(Result.takeError()));
  });
  return Results;
}

TEST(Workers, ResultsComeInTaskOrder) {
  auto Work = [](size_t Task) { return std::to_string(Task); };
  EXPECT_EQ(collect(4, {.Jobs = 3, .Order = {3, 1, 2, 0}}, Work),
            (Strings{"0", "1", "2", "3"}));
}

/// What three tasks give if the second one does this.
static Strings withSecondTask(void (*Fault)(), const TaskOptions &With = {}) {
  return collect(3, With, [&](size_t Task) -> std::string {
    setActivity("on task " + Twine(Task));
    if (Task == 1)
      Fault();
    return "fine";
  });
}

TEST(Workers, ACrashCostsOnlyItsTask) {
  EXPECT_EQ(withSecondTask([] { raise(SIGKILL); }),
            (Strings{"fine",
                     "crashed (Killed) while on task 1; the system may have "
                     "run out of memory",
                     "fine"}));
  EXPECT_EQ(withSecondTask([] { report_fatal_error("no way"); }),
            (Strings{"fine", "no way while on task 1", "fine"}));
}

static void spin() {
  for (volatile bool Forever = true; Forever;) {
  }
}

TEST(Workers, AHangCostsOnlyItsTask) {
  EXPECT_EQ(withSecondTask(spin, {.Timeout = Seconds(0.1)}),
            (Strings{"fine",
                     "ran out of time after 0.1 s while on task 1; --timeout "
                     "allows more",
                     "fine"}));
}

TEST(Workers, ATaskInheritsTheTimeoutAndMayWaitLonger) {
  Strings Results = collect(1, {.Timeout = Seconds(0.1)}, [](size_t) {
    std::this_thread::sleep_for(Seconds(0.15));
    return withSecondTask(spin)[1];
  });
  EXPECT_TRUE(StringRef(Results[0]).contains("0.1 s while on task 1"));
}

TEST(Workers, ALackOfMemoryIsNoRecoverableFailureAndLeavesNothing) {
  static SmallString<128> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("workers", Folder));
  TemporaryPath Parents(Folder.str().str());
  EXPECT_EQ(withSecondTask([] {
              TemporaryPath Own((Folder + "/own").str());
              ASSERT_FALSE(sys::fs::create_directories(Own.path() + "/inner"));
              runRecoverably([] { report_bad_alloc_error("none left"); });
            }),
            (Strings{"fine", "ran out of memory while on task 1", "fine"}));
  EXPECT_TRUE(sys::fs::exists(Folder));
  EXPECT_FALSE(sys::fs::exists(Folder + "/own"));
}

TEST(Workers, OneThatHasRecoveredIsReplaced) {
  Strings Ids = collect(5, {}, [](size_t Task) {
    if (Task == 1)
      runRecoverably([] { raise(SIGSEGV); });
    if (Task == 3)
      runRecoverably([] { report_fatal_error("no way"); });
    return std::to_string(getpid());
  });
  EXPECT_EQ(Ids[0], Ids[1]);
  EXPECT_NE(Ids[1], Ids[2]);
  EXPECT_EQ(Ids[2], Ids[3]);
  EXPECT_NE(Ids[3], Ids[4]);
}

TEST(Workers, NestAndCarryLargeResults) {
  auto Inner = [](size_t Task) { return std::string(3 << 20, 'a' + Task); };
  EXPECT_TRUE(cantFail(runIsolated("", [&] {
                return collect(2, {.Jobs = 2}, Inner);
              })) == (Strings{Inner(0), Inner(1)}));
}

TEST(Workers, AnErrorKeepsItsParts) {
  auto Work = [] { return errorAt("a: error: b", {3, 4}, "c: error: d"); };
  Diagnostic D = toDiagnostic(runIsolated("other", Work).takeError());
  EXPECT_EQ(D.Path, "a: error: b");
  EXPECT_EQ(D.Where.Line, 3U);
  EXPECT_EQ(D.Message, "c: error: d");
}

TEST(Wire, DamagedBytesAreAnError) {
  using Value = std::vector<std::pair<std::string, std::optional<TextEdit>>>;
  Value Sent = {{"a", TextEdit{1, 2, "text"}}, {"b", std::nullopt}};
  auto Work = [&] { return Sent; };
  std::string Bytes = wire::pack(Work);
  EXPECT_EQ(cantFail(wire::unpack<Value>(Bytes)), Sent);
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_TRUE(
        errorToBool(wire::unpack<Value>(Bytes.substr(0, Size)).takeError()));
  EXPECT_TRUE(errorToBool(wire::unpack<Value>(Bytes + "x").takeError()));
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

} // namespace workers_test
