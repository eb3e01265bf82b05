// The options of `run` that give a single wave its inputs.

#ifndef MIRFIX_TOOL_COMMANDS_RUNOPTIONS_H
#define MIRFIX_TOOL_COMMANDS_RUNOPTIONS_H

#include "tool/interpreter/Inputs.h"

#include "llvm/Support/Error.h"

namespace mirfix {

/// Reads the value of --set, such as `$vgpr0=1,2,3`, into Into.Given.
Error parseSetOption(StringRef Text, Inputs &Into);

/// Reads the value of --favour into Into.Favourites.
Error parseFavourOption(StringRef Text, Inputs &Into);

} // namespace mirfix

#endif
