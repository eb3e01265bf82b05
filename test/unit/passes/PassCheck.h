// Checks a pass against a function body that is written as a diff: a line that
// starts with `-` is only in the input, and one with `+` only in the result. A
// body with neither is a near miss, which must stay as it is.

#ifndef MIRFIX_TEST_UNIT_PASSES_PASSCHECK_H
#define MIRFIX_TEST_UNIT_PASSES_PASSCHECK_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

#include <gtest/gtest.h>

namespace mirfix {

struct PassCheck {
  StringRef Passes;
  StringRef CPU = "gfx900";
  /// More of the function's YAML fields.
  StringRef Fields;

  /// Why the validator cannot judge the case, if it cannot.
  StringRef WhyUnknown;

  PassCheck on(StringRef Other) const {
    return {Passes, Other, Fields, WhyUnknown};
  }
  PassCheck with(StringRef More) const {
    return {Passes, CPU, More, WhyUnknown};
  }
  /// Lets the verdict be `unknown`.
  PassCheck unknownBecause(StringRef Why) const {
    return {Passes, CPU, Fields, Why};
  }
  /// For allocated code that is not late.
  PassCheck early() const { return with("noVRegs: false\n"); }

  /// The first eight SGPRs and VGPRs are live in. These hold inputs if the body
  /// names them: %a and %b (vgpr_32), %p (vreg_64), %s and %t (sreg_32), and %m
  /// (sreg_64_xexec). `, ^` is short for `, implicit $exec`.
  ///
  /// It also requires that the result passes validation, and that a second
  /// run changes nothing.
  testing::AssertionResult operator()(StringRef Diff) const;

  /// The same for two plain bodies.
  testing::AssertionResult turns(StringRef Before, StringRef After) const;
};

} // namespace mirfix

#endif
