// How `run` and `validate` read the files that they are given.

#ifndef MIRFIX_TOOL_COMMANDS_LOADEDFILE_H
#define MIRFIX_TOOL_COMMANDS_LOADEDFILE_H

#include "tool/mir/ParsedFile.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mirfix {

struct LoadedFile {
  std::unique_ptr<MemoryBuffer> Buffer;
  MirFile File;
  /// Those that are amdgcn. Never empty.
  std::vector<GpuTarget> Targets;
};

Expected<std::unique_ptr<LoadedFile>> loadFile(StringRef Path,
                                               const GpuTarget &Flags);

/// As mapParts, but never in this process, so that a crash is an error.
Expected<std::vector<std::string>>
mapPartsContained(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
                  function_ref<Expected<std::string>(ParsedFile &)> Work,
                  function_ref<bool(const FunctionText &)> Wanted = nullptr);

} // namespace mirfix

#endif
