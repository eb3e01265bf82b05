// `gcn-mirfix validate`: compares the functions of two files by name.

#ifndef MIRFIX_TOOL_COMMANDS_VALIDATECOMMAND_H
#define MIRFIX_TOOL_COMMANDS_VALIDATECOMMAND_H

#include "tool/commands/Command.h"

namespace mirfix {

std::unique_ptr<Command> makeValidateCommand();

} // namespace mirfix

#endif
