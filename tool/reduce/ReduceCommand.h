// The `reduce` subcommand.

#ifndef MIRFIX_TOOL_REDUCE_REDUCECOMMAND_H
#define MIRFIX_TOOL_REDUCE_REDUCECOMMAND_H

#include "tool/cli/Command.h"

namespace mirfix {

std::unique_ptr<Command> makeReduceCommand();

} // namespace mirfix

#endif
