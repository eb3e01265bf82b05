// Tells one failure of an LLVM tool from another by what the tool printed.

#ifndef MIRFIX_TOOL_SEARCH_CRASHSIGNATURE_H
#define MIRFIX_TOOL_SEARCH_CRASHSIGNATURE_H

#include "tool/support/Process.h"

namespace mirfix {

/// One line that is equal for two runs that failed in the same way: the first
/// verifier, assertion or fatal-error line with its numbers masked, or else the
/// signal or exit code with the running pass and the top stack frames.
std::string crashSignature(const ExitStatus &End, StringRef Output);

} // namespace mirfix

#endif
