// The test of --miscompile, which needs no outside command.

#ifndef MIRFIX_TOOL_REDUCE_MISCOMPILETEST_H
#define MIRFIX_TOOL_REDUCE_MISCOMPILETEST_H

#include "tool/pipeline/Llc.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/search/Test.h"
#include "tool/validate/Validate.h"

namespace mirfix {

/// A text passes if the validator finds that the passes change what one of its
/// functions does. A pass that crashes or hangs on it does not count.
class MiscompileTest : public Test {
public:
  MiscompileTest(StringRef Path, Pipeline Passes, TargetChoice Target,
                 ValidateOptions With, unsigned Jobs,
                 std::optional<Seconds> Timeout, std::optional<Llc> Compiler)
      : Test(Jobs, Timeout), Path(Path), Passes(std::move(Passes)),
        Target(std::move(Target)), With(With), Compiler(std::move(Compiler)) {}

private:
  Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) override;
  Expected<bool> requireDifference(StringRef Text) const;

  std::string Path;
  Pipeline Passes;
  TargetChoice Target;
  ValidateOptions With;
  std::optional<Llc> Compiler;
  bool IsFirst = true;
};

} // namespace mirfix

#endif
