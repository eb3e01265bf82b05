// Prints edits as a unified diff. The hunks follow from the edits, with no
// search.

#ifndef MIRFIX_TOOL_SUPPORT_DIFF_H
#define MIRFIX_TOOL_SUPPORT_DIFF_H

#include "tool/support/TextEdit.h"

namespace mirfix {

/// Path is the name for the header, as it is before `a/` is put in front.
std::string unifiedDiff(StringRef Path, StringRef Text,
                        ArrayRef<TextEdit> Edits, bool Colour = false);

/// The name under which `git apply` and `patch -p1` find the file from the
/// current directory.
std::string pathForDiff(StringRef Path);

} // namespace mirfix

#endif
