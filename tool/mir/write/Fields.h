// Edits the YAML fields of a function.

#ifndef MIRFIX_TOOL_MIR_WRITE_FIELDS_H
#define MIRFIX_TOOL_MIR_WRITE_FIELDS_H

#include "tool/mir/MirFile.h"

namespace mirfix {

/// Sets a field that holds one word, adding it if need be.
TextEdit setField(const MirFile &File, const FunctionText &Function,
                  StringRef Key, StringRef Value);

/// Takes entries out of a list and appends others. The field is added if need
/// be, and goes with its last entry.
void editList(const MirFile &File, const FunctionText &Function, StringRef Key,
              ArrayRef<StringRef> Removed, ArrayRef<std::string> Added,
              bool AnyKept, EditList &Edits);

/// Empties each value in `liveins:` and `registers:` that is this register.
void forgetInFields(const MirFile &File, const FunctionText &Function,
                    StringRef Register, EditList &Edits);

/// Before and After are the fields as LLVM printed them. Whatever differs
/// between the two is changed in the author's text.
void updateFields(const MirFile &File, const FunctionText &Function,
                  StringRef Before, StringRef After, EditList &Edits);

} // namespace mirfix

#endif
