// What git knows about a file.

#ifndef MIRFIX_TOOL_SUPPORT_GIT_H
#define MIRFIX_TOOL_SUPPORT_GIT_H

#include "passes/support/LLVM.h"

#include "llvm/Support/Error.h"

namespace mirfix {

/// The text of the file in the merge base of Revision and HEAD, which is where
/// the current branch left that revision. It is empty if the file is newer.
Expected<std::string> textAtMergeBase(StringRef Path,
                                      const std::string &Revision);

} // namespace mirfix

#endif
