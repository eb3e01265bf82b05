// Prints edits as a unified diff. The hunks follow from the edits, with no
// search.

#ifndef MIRFIX_TOOL_SUPPORT_DIFF_H
#define MIRFIX_TOOL_SUPPORT_DIFF_H

#include "tool/support/TextEdit.h"

namespace mirfix {

/// The two lines that name a file. They put `a/` and `b/` before Path.
std::string diffHeader(StringRef Path, bool Colour = false);

/// What follows the header. It is empty if the edits change nothing.
std::string diffHunks(StringRef Text, ArrayRef<TextEdit> Edits,
                      bool Colour = false);

} // namespace mirfix

#endif
