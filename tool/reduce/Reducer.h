// Runs the reductions over a file, round after round, until nothing more goes.

#ifndef MIRFIX_TOOL_REDUCE_REDUCER_H
#define MIRFIX_TOOL_REDUCE_REDUCER_H

#include "tool/mir/Target.h"
#include "tool/reduce/Progress.h"
#include "tool/reduce/ReductionTable.h"

namespace mirfix {

/// The file must be valid for the target and pass the test. Save is told of
/// each text that is better than the last. Returns the best. Extra runs once,
/// when nothing more goes.
Expected<std::string> reduce(const MirFile &File, const GpuTarget &Target,
                             Test &T, ReductionProgress &Progress,
                             AcceptCandidate Save,
                             ArrayRef<Reduction> Extra = {});

} // namespace mirfix

#endif
