// What IR can say without affecting the code that llc makes of a machine
// function. Whatever is not listed is taken to matter.

#ifndef MIRFIX_TOOL_TIDY_IR_INERT_H
#define MIRFIX_TOOL_TIDY_IR_INERT_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

namespace mirfix {

/// A function attribute, such as `nosync`.
bool isInertAttribute(StringRef Word);

/// The name of a metadata list or attachment, such as `!llvm.ident`, in a
/// module with or without a kernel.
bool isInertMetadata(StringRef Name, bool HasKernel);

/// The definition of a module flag.
bool isInertModuleFlag(StringRef Text);

/// Whether a word before a function's name is a calling convention other than
/// the default.
bool isCallingConvention(StringRef Word);

} // namespace mirfix

#endif
