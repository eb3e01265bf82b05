// Keeps users' text from acting on whatever shows our output. A terminal obeys
// control characters, and GitHub Actions obeys a line that starts with `::name`
// or holds `##[`.

#ifndef MIRFIX_TOOL_SUPPORT_ESCAPE_H
#define MIRFIX_TOOL_SUPPORT_ESCAPE_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mirfix {

/// The text as one line, with `\n`, `\r` or `\xNN` for each byte that would
/// act.
std::string escapeLine(StringRef Text);

/// The same for each line of a text. The line endings stay.
std::string escapeLines(StringRef Text);

} // namespace mirfix

#endif
