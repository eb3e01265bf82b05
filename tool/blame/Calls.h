// Which calls of llc an input asks for.

#ifndef MIRFIX_TOOL_BLAME_CALLS_H
#define MIRFIX_TOOL_BLAME_CALLS_H

#include "tool/blame/BlameInput.h"

namespace mirfix {

struct LlcCalls {
  /// They differ from each other, name an amdgcn triple and run some pass.
  std::vector<LlcFlags> Calls;
  std::vector<Diagnostic> Notes;
};

/// The user's flags if there are any, and else those of each RUN line that
/// compiles the file. What they leave open of the target is filled in.
Expected<LlcCalls> findCalls(const BlameInput &Input,
                             const std::optional<LlcFlags> &Given,
                             const TargetChoice &Choice);

/// The target that the flags name.
GpuTarget targetOf(const LlcFlags &Flags);

} // namespace mirfix

#endif
