// Whether llc still shows the fault of a finding on a smaller input.

#ifndef MIRFIX_TOOL_BLAME_FAULTTEST_H
#define MIRFIX_TOOL_BLAME_FAULTTEST_H

#include "tool/blame/Finding.h"
#include "tool/search/Test.h"

namespace mirfix {

class FaultTest : public Test {
public:
  /// Flags run the guilty pass on MIR.
  FaultTest(const Llc &Compiler, LlcFlags Flags, const Finding &Fault,
            const ValidateOptions &With, unsigned Jobs)
      : Test(Jobs), Compiler(Compiler), Flags(std::move(Flags)), Fault(Fault),
        With(With) {}

  /// How the fault shows on this text, if it does.
  Expected<std::optional<Verdict>> examine(StringRef Text) const;

  /// From now on, a value that only becomes undefined does not count.
  void requireWrongValue() { NeedsWrongValue = true; }

private:
  Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) override;
  Expected<std::optional<Verdict>> examineHere(StringRef Text) const;

  const Llc &Compiler;
  LlcFlags Flags;
  const Finding &Fault;
  ValidateOptions With;
  bool NeedsWrongValue = false;
};

/// Whether the difference is that of two defined values, or of two events.
bool showsWrongValue(const Verdict &Difference);

} // namespace mirfix

#endif
