// For each `!DIExpression(...)` in a function, LLVM's parser copies the table
// of all the file's metadata, so a dump with debug information takes quadratic
// time. A numbered node costs nothing, and means the same.

#ifndef MIRFIX_TOOL_SHORTCUTS_DEBUGEXPRESSIONS_H
#define MIRFIX_TOOL_SHORTCUTS_DEBUGEXPRESSIONS_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Edits that move the expressions of these functions to the end of the IR
/// section, and put their numbers in their places.
EditList numberDebugExpressions(const MirFile &File, ArrayRef<unsigned> Only);

} // namespace mirfix

#endif
