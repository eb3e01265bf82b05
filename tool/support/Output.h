// Writing files so that nothing is ever half written, and nobody's edit is
// lost.

#ifndef MIRFIX_TOOL_SUPPORT_OUTPUT_H
#define MIRFIX_TOOL_SUPPORT_OUTPUT_H

#include "tool/support/Diagnostic.h"
#include "tool/support/TextEdit.h"

namespace mirfix {

/// Whether output to the path is appended to a stream, where otherwise it
/// replaces a file. Streams are "-", devices, pipes, and open descriptors such
/// as /dev/stdout and /dev/fd/3, even if these lead to a file.
bool isStream(StringRef Path);

/// Whether the path is "-" or another name for standard output.
bool isStandardOutput(StringRef Path);

/// Writes to a stream, or replaces a file atomically, keeping its mode and
/// following symbolic links. A read-only file is refused. The edits are made on
/// the way, which saves a copy of a large text.
Error writeOutput(StringRef Path, StringRef Text,
                  ArrayRef<TextEdit> Edits = {});

/// As writeOutput, for the file that Text was read from. If it no longer holds
/// that text, it is left alone and that is an error.
Error rewriteFile(StringRef Path, StringRef Text, ArrayRef<TextEdit> Edits);

/// What to say after replacing the file, if it now has other hard links.
std::optional<Diagnostic> hardLinkNote(StringRef Path);

} // namespace mirfix

#endif
