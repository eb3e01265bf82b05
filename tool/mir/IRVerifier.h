// Runs LLVM's IR verifier on a file's IR section, as llc does.

#ifndef MIRFIX_TOOL_MIR_IRVERIFIER_H
#define MIRFIX_TOOL_MIR_IRVERIFIER_H

#include "tool/syntax/MirFile.h"

namespace llvm {
class Module;
} // namespace llvm

namespace mirfix {

/// M is the parsed IR section. An error is placed at the function at fault.
Error verifyIR(const MirFile &File, const Module &M);

/// On invalid IR that has debug information, LLVM's parser aborts and keeps the
/// module to itself. This parses the section, as Edits leave it, without that.
Error parseAndVerifyIR(const MirFile &File, ArrayRef<TextEdit> Edits);

} // namespace mirfix

#endif
