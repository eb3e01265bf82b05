// The main command, which runs passes over files.

#ifndef MIRFIX_TOOL_COMMANDS_REWRITECOMMAND_H
#define MIRFIX_TOOL_COMMANDS_REWRITECOMMAND_H

#include "tool/commands/Command.h"

namespace mirfix {

std::unique_ptr<Command> makeRewriteCommand();

} // namespace mirfix

#endif
