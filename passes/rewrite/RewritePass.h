// What a rewriting pass consists of.

#ifndef MIRFIX_PASSES_REWRITE_REWRITEPASS_H
#define MIRFIX_PASSES_REWRITE_REWRITEPASS_H

#include "passes/support/PassHelp.h"

#include "llvm/ADT/ArrayRef.h"

namespace mirfix {

class Rewriter;

/// A pass has one of the two functions or both, or else it has Members.
struct RewritePass {
  PassHelp Help;
  /// Called for each instruction, after those that dominate it.
  void (*Visit)(Rewriter &, unsigned Point) = nullptr;
  /// Called once, after the visits.
  void (*Finish)(Rewriter &) = nullptr;
  /// The passes that this one runs in turn until nothing changes.
  ArrayRef<const RewritePass *> Members;

  bool isCleanup() const { return !Members.empty(); }
};

} // namespace mirfix

#endif
