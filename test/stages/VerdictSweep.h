// Has the validator judge llc's own work: each pass against the one before, and
// the first stage against the last. Unless llc is at fault, none may differ.

#ifndef MIRFIX_TEST_STAGES_VERDICTSWEEP_H
#define MIRFIX_TEST_STAGES_VERDICTSWEEP_H

#include "test/stages/DumpCheck.h"

namespace mirfix {

/// A function that is `unknown` is reported like a fault, but marked as none.
CheckReport sweepVerdicts(StringRef Path, const Compilation &How,
                          ArrayRef<StopPoint> At, const CheckOptions &Options);

} // namespace mirfix

#endif
