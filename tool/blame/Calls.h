// Which calls of llc an input asks for.

#ifndef MIRFIX_TOOL_BLAME_CALLS_H
#define MIRFIX_TOOL_BLAME_CALLS_H

#include "tool/pipeline/Llc.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

/// A file of MIR, IR or bitcode, in the form that llc gets.
class BlameInput {
public:
  /// The contents tell its kind, and not the name.
  BlameInput(StringRef Path, StringRef Contents);

  LlcInput forLlc() const { return {Path, Bytes, IsMir}; }
  /// Empty for bitcode.
  StringRef text() const;
  /// Where a function is defined, if that can be found.
  Position positionOf(StringRef Function) const;

private:
  std::string Path, Bytes;
  bool IsMir = false;
  mutable std::optional<StringMap<Position>> Positions;
};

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
