// The rewriting passes by name, and how to run them.

#ifndef MIRFIX_PASSES_PASSTABLE_H
#define MIRFIX_PASSES_PASSTABLE_H

#include "passes/rewrite/Gate.h"
#include "passes/rewrite/RewritePass.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

/// Every pass in the order in which `cleanup` runs them, then `cleanup`.
ArrayRef<const RewritePass *> rewritePasses();

/// Runs the passes in order and returns whether the function changed. The last
/// two parameters are as in RewriteContext.h.
///
/// An instruction's address is its identity: a rewritten one is changed in
/// place, and a deleted instruction or block is unlinked but not freed. The
/// passes add no instruction, block or virtual register.
bool runPasses(MachineFunction &MF, ArrayRef<const RewritePass *> Passes,
               Gate &G, ArrayRef<const TargetSubtargetInfo *> AlsoFor = {},
               ArrayRef<std::string> NamedPasses = {});

} // namespace mirfix

#endif
