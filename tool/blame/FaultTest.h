// Whether llc still shows the fault of a finding on a smaller input.

#ifndef MIRFIX_TOOL_BLAME_FAULTTEST_H
#define MIRFIX_TOOL_BLAME_FAULTTEST_H

#include "tool/blame/Finding.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/search/Test.h"

namespace mirfix {

struct FaultCheck {
  const Llc &Compiler;
  /// They run the guilty pass on MIR.
  LlcFlags Flags;
  const Finding &Fault;
  ValidateOptions Validator;
  /// If set, the LLVM that we link runs these passes in place of llc.
  std::optional<Pipeline> Linked;
  /// Whether a value that only becomes undefined does not count.
  bool NeedsWrongValue = false;

  /// How the fault shows on this text, if it does.
  std::optional<Verdict> examine(StringRef Text) const;
};

class FaultTest : public Test {
public:
  FaultTest(FaultCheck Check, unsigned Jobs)
      : Test(Jobs), Check(std::move(Check)) {}

private:
  Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) override;

  FaultCheck Check;
};

/// Whether the difference is that of two defined values, or of two events.
bool showsWrongValue(const Verdict &Difference);

} // namespace mirfix

#endif
