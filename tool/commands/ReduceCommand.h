// The `reduce` subcommand.

#ifndef MIRFIX_TOOL_COMMANDS_REDUCECOMMAND_H
#define MIRFIX_TOOL_COMMANDS_REDUCECOMMAND_H

#include "tool/commands/Command.h"

namespace mirfix {

std::unique_ptr<Command> makeReduceCommand();

} // namespace mirfix

#endif
