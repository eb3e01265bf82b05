// Keeps late code free of hazards. An instruction that does nothing may still
// be the wait state between two others, and a new one may need a wait itself.

#ifndef MIRFIX_PASSES_REWRITE_HAZARDS_H
#define MIRFIX_PASSES_REWRITE_HAZARDS_H

#include "passes/rewrite/Gate.h"
#include "passes/rewrite/RewriteContext.h"
#include "passes/rewrite/RewritePass.h"

namespace mirfix {

/// Runs the pass, less the rewrites that would give a hazard to a function that
/// has none. Returns whether the function changed.
bool runWithoutNewHazards(MachineFunction &MF, const RewritePass &Pass, Gate &G,
                          const RewriteContext &Context);

} // namespace mirfix

#endif
