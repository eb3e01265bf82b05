// Runs two versions of a function side by side until there is a verdict.

#ifndef MIRFIX_TOOL_VALIDATE_TRIAL_H
#define MIRFIX_TOOL_VALIDATE_TRIAL_H

#include "tool/validate/Changes.h"
#include "tool/validate/Validate.h"

namespace mirfix {

/// Both programs must be supported, and have the same wave size.
Verdict runTrial(const Program &Before, const Program &After,
                 const ChangedEntries &Changed, const ValidateOptions &With);

} // namespace mirfix

#endif
