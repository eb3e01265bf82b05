#include "test/unit/passes/PassCheck.h"

namespace drop_lifetimes_test {

using namespace mirfix;

static const PassCheck Check = PassCheck{"drop-lifetimes"}.with(
    "stack:\n  - { id: 0, size: 4 }\n  - { id: 1, size: 4 }\n");

TEST(DropLifetimes, DeletesMarkersOfObjectsThatEndTogether) {
  EXPECT_TRUE(Check(R"(
  - LIFETIME_START %stack.0
    S_NOP 0
  - LIFETIME_START %stack.1
  - LIFETIME_END %stack.1
  - LIFETIME_END %stack.0
    S_ENDPGM 0)"));
}

TEST(DropLifetimes, KeepsMarkersThatMayLetObjectsShare) {
  EXPECT_TRUE(Check(R"(
    LIFETIME_START %stack.0
    LIFETIME_END %stack.0
    LIFETIME_START %stack.1
    LIFETIME_END %stack.1
    S_ENDPGM 0)"));
}

} // namespace drop_lifetimes_test
