#include "tool/support/Lines.h"

#include <gtest/gtest.h>

namespace lines_test {

using namespace mirfix;

TEST(FindText, FindsANeedleAtEveryOffset) {
  for (size_t At = 0; At < 300; ++At) {
    std::string Text =
        std::string(At, ' ') + "RUN:" + std::string(300 - At, ' ');
    EXPECT_EQ(findText(Text, "RUN:"), At);
    EXPECT_EQ(findText(Text, "RUN:", At), At);
    EXPECT_EQ(findText(Text, "RUN:", At + 1), StringRef::npos);
    EXPECT_EQ(findText(Text, "RAN:"), StringRef::npos);
    EXPECT_EQ(findText(StringRef(Text).take_front(At + 3), "RUN:"),
              StringRef::npos);
  }
  EXPECT_EQ(findText("RUN:", "RUN:", 9), StringRef::npos);
}

} // namespace lines_test
