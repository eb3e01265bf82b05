// Runs the reductions over a file, round after round, until nothing more goes.

#ifndef MIRFIX_TOOL_REDUCE_REDUCER_H
#define MIRFIX_TOOL_REDUCE_REDUCER_H

#include "tool/mir/Target.h"
#include "tool/reduce/Progress.h"
#include "tool/search/Search.h"

namespace mirfix {

enum class ReductionGoal {
  Smallest,
  /// A test for others to read. Its inputs are live-in registers, and it uses
  /// undefined values only if it would otherwise be long.
  Reviewable,
};

/// The file must be valid for the target and pass the test. Save is told of
/// each text that is better than the last. Returns the best.
Expected<std::string> reduce(const MirFile &File, const GpuTarget &Target,
                             Test &T, ReductionProgress &Progress,
                             AcceptCandidate Save,
                             ReductionGoal Goal = ReductionGoal::Smallest);

} // namespace mirfix

#endif
