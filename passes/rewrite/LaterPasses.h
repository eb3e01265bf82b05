// Instructions that are legal, and that one of llc's remaining passes would
// still get wrong. Traps.h has the cases that take two instructions.

#ifndef MIRFIX_PASSES_REWRITE_LATERPASSES_H
#define MIRFIX_PASSES_REWRITE_LATERPASSES_H

#include "passes/analysis/Analyses.h"
#include "passes/rewrite/Draft.h"

namespace mirfix {

/// Whether the passes that may still run cope with D in place of the
/// instruction at P, if they cope with that one.
bool suitsLaterPasses(const Draft &D, Point P, Analyses &Facts);

} // namespace mirfix

#endif
