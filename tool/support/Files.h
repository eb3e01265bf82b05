// Reading inputs and writing outputs so that nothing is ever half written.

#ifndef MIRFIX_TOOL_SUPPORT_FILES_H
#define MIRFIX_TOOL_SUPPORT_FILES_H

#include "tool/support/TextEdit.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mirfix {

/// Larger input is refused. Two million lines of llc's output are 150 MB.
constexpr size_t MaxInputBytes = size_t(1) << 30;

/// Reads a file, or standard input for "-".
Expected<std::unique_ptr<MemoryBuffer>> readInput(StringRef Path);

/// Replaces a file atomically, keeping its mode and following symbolic links.
/// Standard output ("-"), devices and pipes are written directly.
/// The edits are made on the way, which saves a copy of a large text.
Error writeOutput(StringRef Path, StringRef Text,
                  ArrayRef<TextEdit> Edits = {});

} // namespace mirfix

#endif
