// Judges a pair by runs alone and by a proof alone, so that each checks the
// other.

#ifndef MIRFIX_TEST_UNIT_VALIDATE_CROSSCHECK_H
#define MIRFIX_TEST_UNIT_VALIDATE_CROSSCHECK_H

#include "test/unit/support/ParsedMir.h"
#include "tool/mir/SourceMap.h"
#include "tool/validate/Validate.h"

#include <gtest/gtest.h>

namespace mirfix {

inline Snapshot snapshotOf(const ParsedMir &In,
                           const ParsedFunction &Function) {
  return takeSnapshot(Function.MF, SourceMap(In.File, Function),
                      In.File.path());
}

/// The test fails if the two verdicts contradict each other.
struct CrossCheck {
  CrossCheck(const Snapshot &Before, const Snapshot &After,
             ValidateOptions With = {}) {
    With.Method = ValidateMethod::Runs;
    ByRuns = validate(Before, After, With);
    With.Method = ValidateMethod::Proof;
    ByProof = validate(Before, After, With);
    EXPECT_FALSE(isContradiction()) << "proved, but " << ByRuns.text();
  }

  bool isContradiction() const {
    StringRef Reason = ByRuns.Summary;
    return ByProof.Is == Verdict::Proved &&
           (ByRuns.Is == Verdict::Differs || Reason.contains("wait states") ||
            Reason.contains("si-wqm"));
  }
  /// What a user gets.
  const Verdict &combined() const {
    return ByRuns.Is == Verdict::Differs || ByProof.Is == Verdict::Unknown
               ? ByRuns
               : ByProof;
  }

  Verdict ByRuns, ByProof;
};

} // namespace mirfix

#endif
