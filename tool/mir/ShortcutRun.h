// Decides which of the shortcuts a run of LLVM's parser takes.

#ifndef MIRFIX_TOOL_MIR_SHORTCUTRUN_H
#define MIRFIX_TOOL_MIR_SHORTCUTRUN_H

#include "tool/mir/ParserRun.h"

namespace mirfix {

/// Takes all that are installed. A text that fails is read again unabridged, so
/// that the error is LLVM's own.
Expected<ParserRun::Pointer> runParserWithShortcuts(const MirFile &File,
                                                    const GpuTarget &Target,
                                                    const ParserInput &Input);

} // namespace mirfix

#endif
