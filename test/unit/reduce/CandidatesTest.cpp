#include "tool/reduce/Candidates.h"

#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <gtest/gtest.h>

namespace mirfix::candidates_test {
namespace {

Expected<Candidate> buildWith(TextReduction *Reduce) {
  return Candidates("in.mir", "---\nname: f\n...\n", GpuTarget())
      .build({"test", Reduce}, BitVector());
}

TEST(Candidates, ACrashCostsOnlyTheCandidate) {
  EXPECT_EQ(cantFail(buildWith([](const MirFile &, Oracle &) {
              raise(SIGKILL);
              return EditList();
            })),
            std::nullopt);
}

TEST(Candidates, ALackOfMemoryIsAnError) {
  Expected<Candidate> Built =
      buildWith([](const MirFile &, Oracle &) -> EditList {
        report_bad_alloc_error("none left");
      });
  EXPECT_EQ(toString(Built.takeError()), "in.mir: error: ran out of memory");
}

} // namespace
} // namespace mirfix::candidates_test
