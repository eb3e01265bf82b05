// The rewriting passes by name, and how to run them.

#ifndef MIRFIX_PASSES_PASSTABLE_H
#define MIRFIX_PASSES_PASSTABLE_H

#include "passes/Gate.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

class Rewriter;

/// What users read about a pass, in --list-passes, --explain and the manual.
struct PassHelp {
  StringRef Name;
  /// One line.
  StringRef Summary;
  /// A paragraph, wrapped to 80 columns.
  StringRef Description;
  /// An example and what the pass makes of it. Each line ends in a newline.
  StringRef Before, After;
};

/// A pass has one of the two functions or both. `cleanup` has neither: it runs
/// all the others until nothing changes.
struct RewritePass {
  PassHelp Help;
  /// Called for each instruction, after those that dominate it.
  void (*Visit)(Rewriter &, unsigned Point) = nullptr;
  /// Called once, after the visits.
  void (*Finish)(Rewriter &) = nullptr;

  bool isCleanup() const { return !Visit && !Finish; }
};

/// Every pass in the order in which `cleanup` runs them, then `cleanup`.
ArrayRef<const RewritePass *> rewritePasses();

/// Runs the passes in order and returns whether the function changed. New
/// instructions are legal on the function's own GPU and on each of AlsoFor.
///
/// An instruction's address is its identity: a rewritten one is changed in
/// place, and a deleted instruction or block is unlinked but not freed. The
/// passes add no instruction, block or virtual register.
bool runPasses(MachineFunction &MF, ArrayRef<const RewritePass *> Passes,
               Gate &G, ArrayRef<const TargetSubtargetInfo *> AlsoFor = {});

} // namespace mirfix

#endif
