// A file that has no name, and goes away with its last user.

#ifndef MIRFIX_TOOL_SUPPORT_MEMORYFILE_H
#define MIRFIX_TOOL_SUPPORT_MEMORYFILE_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace mirfix {

class MemoryFile {
public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile();

  /// Returns an error number, or 0.
  int create(StringRef Contents = "");

  /// Negative until the file has been created.
  int descriptor() const { return Descriptor; }
  /// Up to the limit on input, since more could not be read anyway.
  std::string contents() const;

private:
  int Descriptor = -1;
};

} // namespace mirfix

#endif
