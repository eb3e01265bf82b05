// The one interface through which reading may be made faster. tool/shortcuts
// implements it, and only programs that ask for that link it.

#ifndef MIRFIX_TOOL_MIR_SHORTCUTS_H
#define MIRFIX_TOOL_MIR_SHORTCUTS_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Hooks in LLVM's parser. It must build the same functions with and without.
class ParserShortcuts {
public:
  virtual ~ParserShortcuts() = default;

  /// Turns the hooks on for one run, and returns the text to give to the
  /// parser. Edits make the file into the parser's input, for the functions in
  /// Only. With KeepMessages, the parser sees that very input, so that its
  /// errors are right; without, they mean only that something is wrong.
  virtual StringRef begin(const MirFile &File, ArrayRef<unsigned> Only,
                          EditList Edits, bool KeepMessages) = 0;

  /// Turns them off. Returns whether each ran once for each function, and found
  /// no fault in what it hid from the parser.
  virtual bool end() = 0;
};

struct ShortcutSettings {
  /// Null for none.
  ParserShortcuts *Parser = nullptr;
  /// Whether to read each text without them too, and fail on any difference.
  bool Check = false;
  /// See VirtualLiveness.h, which uses only LLVM's public interface.
  bool QuickLiveness = true;
};

inline ShortcutSettings &shortcutSettings() {
  static ShortcutSettings Settings;
  return Settings;
}

} // namespace mirfix

#endif
