// A launch's sizes, arguments and buffers as `run` reads and prints them.

#ifndef MIRFIX_TOOL_COMMANDS_RUNARGUMENTS_H
#define MIRFIX_TOOL_COMMANDS_RUNARGUMENTS_H

#include "tool/interpreter/launch/Launch.h"

namespace mirfix {

/// X[,Y[,Z]]. Dimensions grows to the number that are given.
Expected<Extent> parseExtent(StringRef Option, StringRef Text,
                             unsigned &Dimensions);

/// TYPE=VALUE, or TYPE[N]= and then a list of values and ranges or @FILE.
Expected<KernelArgument> parseArgument(StringRef Text);

/// Such as "f32".
std::string nameOfType(ValueType Type);

/// In decimal, and for a float with the fewest digits that identify it. `?` if
/// any bit is undefined.
std::string formatElement(PartlyKnown<uint64_t> Bits, ValueType Type);

} // namespace mirfix

#endif
