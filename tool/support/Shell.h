// A POSIX shell's quoting, in both directions. Nothing is expanded.

#ifndef MIRFIX_TOOL_SUPPORT_SHELL_H
#define MIRFIX_TOOL_SUPPORT_SHELL_H

#include "passes/support/LLVM.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace mirfix {

/// Splits at blanks, and removes quotes and backslashes as a shell does. A
/// quote that is not closed is an error.
Expected<std::vector<std::string>> splitShellWords(StringRef Line);

/// The text that a shell reads as just this word. It is one line, which
/// escapeLine leaves as it is.
std::string quoteForShell(StringRef Word);

} // namespace mirfix

#endif
