// The part of `run` that launches a kernel and reports what came of it.

#ifndef MIRFIX_TOOL_COMMANDS_RUNLAUNCH_H
#define MIRFIX_TOOL_COMMANDS_RUNLAUNCH_H

#include "tool/commands/Reporter.h"
#include "tool/interpreter/launch/Launch.h"

namespace mirfix {

/// Launches the one kernel among these functions.
Expected<ExitCode> reportLaunch(const ParsedFile &File,
                                ArrayRef<const ParsedFunction *> Chosen,
                                const LaunchRequest &Request, Report &Out);

} // namespace mirfix

#endif
