// The passes that tidy a file's text. TidyPasses.cpp has their table.

#ifndef MIRFIX_TOOL_TIDY_TIDYPASSES_H
#define MIRFIX_TOOL_TIDY_TIDYPASSES_H

#include "tool/tidy/TextPass.h"

namespace mirfix {

extern const TextPass RepairPass;
extern const TextPass DropDefaultsPass;
extern const TextPass DropIRPass;
extern const TextPass RenumberPass;
extern const TextPass StripDebugPass;

} // namespace mirfix

#endif
