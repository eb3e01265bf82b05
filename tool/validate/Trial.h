// Runs two versions of a function side by side until there is a verdict.

#ifndef MIRFIX_TOOL_VALIDATE_TRIAL_H
#define MIRFIX_TOOL_VALIDATE_TRIAL_H

#include "tool/interpreter/Inputs.h"
#include "tool/validate/Pairing.h"
#include "tool/validate/Validate.h"

namespace mirfix {

/// Both programs must be supported, and have the same wave size.
Verdict runTrial(const Pairing &Versions, const ValidateOptions &With);

/// The difference that these inputs show, if any.
std::optional<Verdict> runOnce(const Pairing &Versions,
                               const ValidateOptions &With,
                               const Inputs &Given);

} // namespace mirfix

#endif
