// Runs passes over one function, and keeps the facts fresh between them.

#ifndef MIRFIX_PASSES_REWRITE_PASSRUNNER_H
#define MIRFIX_PASSES_REWRITE_PASSRUNNER_H

#include "passes/rewrite/RewritePass.h"
#include "passes/rewrite/Rewriter.h"

namespace mirfix {

class PassRunner {
public:
  PassRunner(MachineFunction &MF, Gate &G, const RewriteContext &Context)
      : R(MF, G, Context) {}

  /// Returns the number of rewrites. A caller that knows it from a trial can
  /// save `cleanup` the last round, which finds nothing.
  unsigned run(const RewritePass &Pass, unsigned Expected = 0);

private:
  void refreshFacts();
  /// In a build with assertions, compares the facts with fresh ones.
  void checkFacts();
  void requireProgress() const;
  void runAlone(const RewritePass &Pass);
  void runEachOnce(ArrayRef<const RewritePass *> Passes);
  void visit(ArrayRef<const RewritePass *> Passes, Point P);
  void visitAll(ArrayRef<const RewritePass *> Passes);

  Rewriter R;
  /// How many rewrites had been made when the facts were worked out.
  unsigned FactsAsOf = 0;
  uint64_t MaxRewrites = 0;
};

} // namespace mirfix

#endif
