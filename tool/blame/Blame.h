// Judges one call of llc, and names the passes at fault.

#ifndef MIRFIX_TOOL_BLAME_BLAME_H
#define MIRFIX_TOOL_BLAME_BLAME_H

#include "tool/blame/Dumps.h"
#include "tool/blame/Finding.h"

namespace mirfix {

struct BlameOptions : DumpOptions {
  /// Whether each pass gets a verdict, and the machine verifier runs after it.
  bool JudgesEachPass = false;
};

/// It is an error if llc refuses the input or the flags, or hangs.
Expected<CallFindings> blameCall(const Llc &Compiler, const LlcInput &Input,
                                 const LlcFlags &Flags,
                                 const BlameOptions &With);

} // namespace mirfix

#endif
