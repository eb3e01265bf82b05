// `gcn-mirfix run`: executes functions and prints what the outside sees.

#ifndef MIRFIX_TOOL_COMMANDS_RUNCOMMAND_H
#define MIRFIX_TOOL_COMMANDS_RUNCOMMAND_H

#include "tool/commands/Command.h"

namespace mirfix {

std::unique_ptr<Command> makeRunCommand();

} // namespace mirfix

#endif
