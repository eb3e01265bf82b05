// Spares --validate a second reading of the input. While a part of the file is
// being rewritten, its functions are at hand, so the easy proofs are made
// there. Every other verdict is left to Comparison.h, which knows the lines.

#ifndef MIRFIX_TOOL_PIPELINE_EARLYPROOFS_H
#define MIRFIX_TOOL_PIPELINE_EARLYPROOFS_H

#include "tool/pipeline/Pipeline.h"
#include "tool/validate/Validate.h"

namespace mirfix {

/// A function that has been edited, and what it was before.
struct EditedFunction {
  unsigned Index;
  Snapshot Before;
};

/// Tries to prove each edited function without the solver, and fills in Proved
/// and Unprovable. The functions come in the file's order, and the result's
/// edits are theirs.
void proveEdits(const MirFile &File, const GpuTarget &Target,
                ArrayRef<EditedFunction> Functions, PipelineResult &Result);

} // namespace mirfix

#endif
