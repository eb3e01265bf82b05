#include "test/unit/passes/PassCheck.h"

namespace sink_sequence_test {

using namespace mirfix;

static const PassCheck Check = {"sink-sequence"};

TEST(SinkSequence, BuildsTheTupleWhereItWasCopied) {
  EXPECT_TRUE(Check(R"(
  - %0:sreg_64 = REG_SEQUENCE %s, %subreg.sub0, killed %t, %subreg.sub1
  - %1:vreg_64 = COPY %0
  + %1:vreg_64 = REG_SEQUENCE %s, %subreg.sub0, %t, %subreg.sub1
    S_ENDPGM 0, implicit %1)"));
}

TEST(SinkSequence, LeavesASharedTupleASnapshotAndAChangedPart) {
  EXPECT_TRUE(Check(R"(
    %0:sreg_64 = REG_SEQUENCE %s, %subreg.sub0, %s, %subreg.sub1
    %1:vreg_64 = COPY %0
    %2:sreg_64 = REG_SEQUENCE %s, %subreg.sub0, %s, %subreg.sub1
    %3:vreg_64 = COPY %2, ^
    %4:sreg_64 = REG_SEQUENCE %s, %subreg.sub0, %t, %subreg.sub1
    %t:sreg_32 = S_MOV_B32 0
    %5:vreg_64 = COPY %4
    S_ENDPGM 0, implicit %0)"));
}

} // namespace sink_sequence_test
