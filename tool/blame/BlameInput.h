// A file of MIR, IR or bitcode, in the form that llc gets.

#ifndef MIRFIX_TOOL_BLAME_BLAMEINPUT_H
#define MIRFIX_TOOL_BLAME_BLAMEINPUT_H

#include "tool/pipeline/Llc.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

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

} // namespace mirfix

#endif
