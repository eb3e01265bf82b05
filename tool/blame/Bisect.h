// Finds the pass after which a function behaves differently.

#ifndef MIRFIX_TOOL_BLAME_BISECT_H
#define MIRFIX_TOOL_BLAME_BISECT_H

#include "tool/blame/Dumps.h"
#include "tool/blame/Finding.h"

namespace mirfix {

/// Takes the verdict between the first stage and Last, and looks at the stages
/// between them only if it does not pass. Gives the function's first fault, or
/// else the stretches of passes that could not be judged, or else one finding
/// that clears it. Likely is what another function showed, or null: one fault
/// of llc often breaks many.
Expected<std::vector<Finding>> searchStages(Dumps &Stages, size_t Last,
                                            const std::string &Function,
                                            Verdict Overall,
                                            const Finding *Likely);

/// A finding for each function and each pass up to Last, by function.
Expected<std::vector<std::vector<Finding>>>
judgeEachPass(Dumps &Stages, size_t Last, ArrayRef<std::string> Functions);

} // namespace mirfix

#endif
