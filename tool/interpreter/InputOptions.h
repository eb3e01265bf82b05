// A run's inputs as command-line options, in both directions.

#ifndef MIRFIX_TOOL_INTERPRETER_INPUTOPTIONS_H
#define MIRFIX_TOOL_INTERPRETER_INPUTOPTIONS_H

#include "tool/interpreter/Inputs.h"

#include "llvm/Support/Error.h"

namespace mirfix {

/// Reads the value of --set, such as `$vgpr0=1,2,3`, into Into.Given.
Error parseSetOption(StringRef Text, Inputs &Into);

/// Reads the value of --favour into Into.Favourites.
Error parseFavourOption(StringRef Text, Inputs &Into);

} // namespace mirfix

#endif
