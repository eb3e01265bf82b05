// Spares LLVM's MIR parser the work that it would repeat. These are pure
// optimisations: they rest on the linker's --wrap, which has no effect on a
// shared LLVM, and a text that fails with them is read again without.

#ifndef MIRFIX_TOOL_SPEED_PARSERSHORTCUTS_H
#define MIRFIX_TOOL_SPEED_PARSERSHORTCUTS_H

#include "passes/LLVM.h"

#include "llvm/ADT/StringRef.h"

namespace mirfix {

/// While one lives, the parser takes the shortcuts. Text is what it will read.
class ParserShortcuts {
public:
  explicit ParserShortcuts(StringRef Text);
  ParserShortcuts(const ParserShortcuts &) = delete;
  ~ParserShortcuts();
};

} // namespace mirfix

#endif
