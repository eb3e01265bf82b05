#include "passes/rewrite/PassRunner.h"

#include "passes/rewrite/DeadCode.h"

namespace mirfix {

/// Each rewrite makes the code simpler or reads an earlier value, so few are
/// made for one instruction. More than this means that two undo each other.
constexpr uint64_t MaxRewritesPerPoint = 1024;

/// The analyses stay valid after a rewrite, but recomputing them can find more.
void PassRunner::refreshFacts() {
  if (!R.Known || FactsAsOf != R.NumRewrites)
    R.analyse();
  else
    R.expressions().clear();
  FactsAsOf = R.NumRewrites;
}

void PassRunner::checkFacts() {
#ifndef NDEBUG
  if (FactsAsOf == R.NumRewrites)
    return;
  if (std::optional<std::string> Stale = findStaleFact(*R.Known))
    reportFatalInternalError("after " + R.Pass +
                             ", the analyses are wrong about " + *Stale);
#endif
}

void PassRunner::requireProgress() const {
  if (R.NumRewrites > MaxRewrites)
    reportFatalInternalError("the rewrites never end; the last was by " +
                             R.Pass);
}

/// Stops once every pass has had a look at the instruction as it is.
void PassRunner::visit(ArrayRef<const RewritePass *> Passes, Point P) {
  size_t Idle = 0;
  for (size_t Turn = 0; Idle < Passes.size() && R.order().at(P); ++Turn) {
    const RewritePass &Pass = *Passes[Turn % Passes.size()];
    unsigned Before = R.NumRewrites;
    R.Pass = Pass.Help.Name;
    if (isRewritable(R.at(P)))
      Pass.Visit(R, P);
    Idle = R.NumRewrites != Before ? 0 : Idle + 1;
    requireProgress();
  }
}

/// Finishing each instruction before the next lets a chain of rewrites of any
/// length end in one walk, whichever passes take turns in it. In a loop the
/// chain may lead back through a PHI, and is followed at once.
void PassRunner::visitAll(ArrayRef<const RewritePass *> Passes) {
  for (const Block &B : R.order().blocks())
    for (Point P = B.Begin; P < B.End && !B.CutOff; ++P) {
      R.Visited = B.InCycle ? P : 0;
      visit(Passes, P);
      while (!R.Revisits.empty())
        if (Point Earlier = R.Revisits.pop_back_val();
            !R.order().blockAt(Earlier).CutOff)
          visit(Passes, Earlier);
    }
  R.Visited = 0;
  checkFacts();
}

void PassRunner::runAlone(const RewritePass &Pass) {
  R.Pass = Pass.Help.Name;
  R.Orphans.resize(R.order().numPoints());
  if (Pass.Visit)
    visitAll(&Pass);
  if (Pass.Finish)
    Pass.Finish(R);
  checkFacts();
  BitVector Orphans = std::exchange(R.Orphans, {});
  if (Orphans.any())
    eraseUnneeded(R, [&](Point P) { return Orphans[P]; });
}

void PassRunner::runEachOnce(ArrayRef<const RewritePass *> Passes) {
  visitAll(to_vector_of<const RewritePass *, 16>(make_filter_range(
      Passes, [](const RewritePass *Pass) { return Pass->Visit; })));
  for (const RewritePass *Pass : Passes)
    if (Pass->Finish) {
      R.Pass = Pass->Help.Name;
      Pass->Finish(R);
      checkFacts();
    }
}

unsigned PassRunner::run(const RewritePass &Pass, unsigned Expected) {
  unsigned Start = R.NumRewrites, Before = 0;
  MaxRewrites =
      Start + MaxRewritesPerPoint * (R.MF.getInstructionCount() + R.MF.size());
  do {
    Before = R.NumRewrites;
    refreshFacts();
    if (!R.stage().mayChange())
      break;
    if (Pass.isCleanup())
      runEachOnce(Pass.Members);
    else
      runAlone(Pass);
    requireProgress();
  } while (Pass.isCleanup() && R.NumRewrites != Before &&
           R.NumRewrites - Start != Expected);
  return R.NumRewrites - Start;
}

} // namespace mirfix
