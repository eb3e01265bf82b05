// Parses a large file in parts, side by side, since functions are independent.

#ifndef MIRFIX_TOOL_MIR_PARTS_H
#define MIRFIX_TOOL_MIR_PARTS_H

#include "tool/mir/ParsedFile.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirfix {

/// Parses the file part by part and returns what Work made of each part, in
/// order. Work may run in another process: only its result comes back (see
/// Wire.h), and it may change the functions freely. A small file is one part.
/// If Wanted is given, the functions that it refuses need not be read.
Expected<std::vector<std::string>>
mapParts(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
         function_ref<Expected<std::string>(ParsedFile &)> Work,
         function_ref<bool(const FunctionText &)> Wanted = nullptr);

/// As mapParts, with one result for each of File.functions().
Expected<std::vector<std::string>>
mapFunctions(const MirFile &File, const GpuTarget &Target, unsigned Jobs,
             function_ref<std::string(const ParsedFunction &)> Work);

} // namespace mirfix

#endif
