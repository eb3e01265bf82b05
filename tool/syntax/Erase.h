// Edits that remove lines and YAML members but keep the comments among them.

#ifndef MIRFIX_TOOL_SYNTAX_ERASE_H
#define MIRFIX_TOOL_SYNTAX_ERASE_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

/// Replaces the lines that Part lies on with these comments, one to a line.
TextEdit eraseLines(const MirFile &File, StringRef Part,
                    ArrayRef<StringRef> Comments);

/// Removes lines of YAML.
TextEdit eraseYaml(const MirFile &File, StringRef Part);

/// Removes a statement from a body, and its line if it has one to itself.
TextEdit eraseStatement(const MirFile &File, StringRef Statement);

/// Removes the chosen items of a list on one or more lines, each with one of
/// its separators.
void eraseItems(const MirFile &File, ArrayRef<StringRef> Items,
                function_ref<bool(size_t)> Chosen, EditList &Edits);

/// Removes the chosen members of a YAML mapping.
void eraseMembers(const MirFile &File, const Mapping &Map,
                  function_ref<bool(const Field &)> Chosen, EditList &Edits);

} // namespace mirfix

#endif
