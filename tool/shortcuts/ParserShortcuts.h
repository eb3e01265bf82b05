// Spares LLVM's MIR parser the work that it would repeat. These are pure
// optimisations: the parser builds the same functions without them, and a text
// that fails with them is read again without.

#ifndef MIRFIX_TOOL_SHORTCUTS_PARSERSHORTCUTS_H
#define MIRFIX_TOOL_SHORTCUTS_PARSERSHORTCUTS_H

#include "tool/syntax/MirFile.h"

#include "llvm/ADT/StringMap.h"

namespace mirfix {

/// While one lives, the parser takes the shortcuts.
class ParserShortcuts {
public:
  /// They rest on the linker's --wrap, which cannot reach into a shared LLVM.
  static bool areAvailable();

  /// Edits make the file into the parser's input, for the functions in Only.
  ParserShortcuts(const MirFile &File, ArrayRef<unsigned> Only, EditList Edits);
  ParserShortcuts(const ParserShortcuts &) = delete;
  ~ParserShortcuts();

  /// What to give the parser.
  std::string Text;
  /// For each function whose `registers:` were shortened, all their ids.
  StringMap<std::vector<unsigned>> RegisterIds;
};

} // namespace mirfix

#endif
