// How the validator's verdicts are shown.

#ifndef MIRFIX_TOOL_COMMANDS_VERDICTREPORT_H
#define MIRFIX_TOOL_COMMANDS_VERDICTREPORT_H

#include "tool/support/Diagnostic.h"
#include "tool/validate/Validate.h"

namespace mirfix {

/// Its message is "function: verdict: summary". Its details end in the `run`
/// commands that show a difference.
Diagnostic describeVerdict(StringRef Path, Position Where, StringRef Function,
                           const Verdict &Result);

} // namespace mirfix

#endif
