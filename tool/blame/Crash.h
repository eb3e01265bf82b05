// Finds the pass in which llc crashes, or after which its verifier objects.

#ifndef MIRFIX_TOOL_BLAME_CRASH_H
#define MIRFIX_TOOL_BLAME_CRASH_H

#include "tool/blame/Dumps.h"
#include "tool/blame/Finding.h"

namespace mirfix {

/// Failed is a run of the whole pipeline that crashed. It is an error if llc
/// crashes before any pass.
Expected<Finding> blameCrash(const Llc &Compiler, const LlcInput &Input,
                             Dumps &Stages, LlcRun Failed);

} // namespace mirfix

#endif
