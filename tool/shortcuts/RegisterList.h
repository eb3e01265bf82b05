// Half of the lines that llc prints are `registers:` entries. LLVM's YAML
// reader is slowest on just these, and most say only what the body says again.

#ifndef MIRFIX_TOOL_SHORTCUTS_REGISTERLIST_H
#define MIRFIX_TOOL_SHORTCUTS_REGISTERLIST_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

struct ShortRegisterList {
  /// Takes out each entry whose class a definition in the body states too.
  TextEdit Edit;
  /// The ids of all the entries, in order. The parser numbers registers by
  /// them.
  std::vector<unsigned> Ids;
};

/// Nothing, unless the function has a list that is laid out as llc prints it.
std::optional<ShortRegisterList>
shortenRegisterList(const MirFile &File, const FunctionText &Function);

} // namespace mirfix

#endif
