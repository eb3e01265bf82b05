// `gcn-mirfix blame`.

#ifndef MIRFIX_TOOL_COMMANDS_BLAMECOMMAND_H
#define MIRFIX_TOOL_COMMANDS_BLAMECOMMAND_H

#include "tool/commands/Command.h"

namespace mirfix {

std::unique_ptr<Command> makeBlameCommand();

} // namespace mirfix

#endif
