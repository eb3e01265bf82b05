#include "tool/support/ExitCode.h"

#include <gtest/gtest.h>

namespace exit_code_test {

using namespace mirfix;

TEST(ExitCode, FailureThenDifferenceThenDoubtThenChange) {
  EXPECT_EQ(worstOf(ExitCode::Differs, ExitCode::Failed), ExitCode::Failed);
  EXPECT_EQ(worstOf(ExitCode::Unjudged, ExitCode::Differs), ExitCode::Differs);
  EXPECT_EQ(worstOf(ExitCode::Unjudged, ExitCode::WouldChange),
            ExitCode::Unjudged);
  EXPECT_EQ(worstOf(ExitCode::Done, ExitCode::WouldChange),
            ExitCode::WouldChange);
}

} // namespace exit_code_test
