// Finds the files that the arguments name.

#ifndef MIRFIX_TOOL_COMMANDS_INPUTS_H
#define MIRFIX_TOOL_COMMANDS_INPUTS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace mirfix {

struct InputFile {
  std::string Path;
  /// Zero if it cannot be told.
  uint64_t Size = 0;
};

/// A directory stands for every *.mir under it, sorted by name. A file that is
/// named twice is listed once. A directory that cannot be read goes to Failed.
std::vector<InputFile> findInputs(ArrayRef<std::string> Arguments,
                                  function_ref<void(Error)> Failed);

} // namespace mirfix

#endif
