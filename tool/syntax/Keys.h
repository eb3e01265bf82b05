// Which YAML keys the linked version of LLVM knows.

#ifndef MIRFIX_TOOL_SYNTAX_KEYS_H
#define MIRFIX_TOOL_SYNTAX_KEYS_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Whether LLVM's parser takes this field. It does not say where.
bool isLinkedField(const Field &F);

/// Visits the function's own fields as one mapping, and each mapping in them.
/// Of `registers:`, which may be very long, it visits this many lines.
void forEachMapping(const FunctionText &Function, size_t RegisterLines,
                    function_ref<void(const Mapping &)> Visit);

} // namespace mirfix

#endif
