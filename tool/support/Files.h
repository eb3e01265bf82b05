// Reading files, and finding out which file a path stands for.

#ifndef MIRFIX_TOOL_SUPPORT_FILES_H
#define MIRFIX_TOOL_SUPPORT_FILES_H

#include "passes/support/LLVM.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <filesystem>

namespace mirfix {

/// Larger input is refused. Two million lines of llc's output are 150 MB.
constexpr size_t MaxInputBytes = size_t(1) << 30;

/// Reads a file, or standard input for "-". The result is a copy, which later
/// changes to the file do not affect.
Expected<std::unique_ptr<MemoryBuffer>> readInput(StringRef Path);

/// The same, for a file that may also be LLVM's bitcode.
Expected<std::unique_ptr<MemoryBuffer>> readTextOrBitcode(StringRef Path);

bool isBitcodeFile(StringRef Bytes);

/// The path, and then each path that its chain of symbolic links leads to. The
/// last need not exist.
std::vector<std::filesystem::path> followLinks(StringRef Path);

/// The absolute path, with the links resolved in as much of it as exists.
std::filesystem::path realPath(StringRef Path);

} // namespace mirfix

#endif
