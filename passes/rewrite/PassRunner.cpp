#include "passes/rewrite/PassRunner.h"

#include "passes/rewrite/DeadCode.h"

namespace mirfix {

/// Rewrites keep the facts true, but new ones say more.
void PassRunner::refreshFacts() {
  if (!R.Known || FactsAsOf != R.NumRewrites)
    R.Known.emplace(R.MF, R.Wave32);
  else
    R.expressions().clear();
  FactsAsOf = R.NumRewrites;
}

/// Settling each instruction before the next lets a chain of rewrites of any
/// length finish in one walk, whichever passes take turns in it.
void PassRunner::visitAll(ArrayRef<const RewritePass *> Passes) {
  for (const Block &B : R.order().blocks())
    for (Point P = B.Begin; P < B.End && !B.CutOff; ++P) {
      // Stop once every pass has had a look at the instruction as it is.
      size_t Idle = 0;
      for (size_t Turn = 0; Idle < Passes.size() && R.order().at(P); ++Turn) {
        const RewritePass &Pass = *Passes[Turn % Passes.size()];
        unsigned Before = R.NumRewrites;
        R.Pass = Pass.Help.Name;
        if (isRewritable(R.at(P)))
          Pass.Visit(R, P);
        Idle = R.NumRewrites != Before ? 0 : Idle + 1;
      }
    }
}

void PassRunner::runAlone(const RewritePass &Pass) {
  refreshFacts();
  R.Pass = Pass.Help.Name;
  R.Orphans.resize(R.order().numPoints());
  if (Pass.Visit)
    visitAll(&Pass);
  if (Pass.Finish)
    Pass.Finish(R);
  BitVector Orphans = std::exchange(R.Orphans, {});
  if (Orphans.any())
    eraseUnneeded(R, [&](Point P) { return Orphans[P]; });
}

void PassRunner::runEachOnce(ArrayRef<const RewritePass *> Passes) {
  refreshFacts();
  visitAll(to_vector_of<const RewritePass *, 16>(make_filter_range(
      Passes, [](const RewritePass *Pass) { return Pass->Visit; })));
  for (const RewritePass *Pass : Passes)
    if (Pass->Finish) {
      R.Pass = Pass->Help.Name;
      Pass->Finish(R);
    }
}

unsigned PassRunner::run(const RewritePass &Pass, unsigned Expected) {
  unsigned Start = R.NumRewrites, Before = 0;
  if (!Pass.isCleanup()) {
    runAlone(Pass);
    return R.NumRewrites - Start;
  }
  // Every rewrite makes the code simpler or reads an earlier value, so it ends.
  do {
    Before = R.NumRewrites;
    runEachOnce(Pass.Members);
  } while (R.NumRewrites != Before && R.NumRewrites - Start != Expected);
  return R.NumRewrites - Start;
}

} // namespace mirfix
