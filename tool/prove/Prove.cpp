#include "tool/prove/Prove.h"

#include "tool/prove/Induction.h"
#include "tool/prove/LoopNest.h"
#include "tool/prove/Suspects.h"
#include "tool/prove/Temporaries.h"
#include "tool/prove/Waits.h"

namespace mirfix {
namespace proof {
namespace {

/// Takes both versions through their blocks in step.
class Lockstep {
public:
  Lockstep(Attempt &A, LoopNest OldLoops, LoopNest NewLoops)
      : A(A), Outside(A), New{{A, Outside, false}, std::move(NewLoops)},
        Old{{A, Outside, true}, std::move(OldLoops)} {}

  void run() { runBlocks(Old.Loops.Outermost, New.Loops.Outermost, false); }

private:
  struct Side {
    SymbolicWave Wave;
    LoopNest Loops;
    std::optional<Temporaries> Uncarried;

    std::optional<unsigned> runUpToLoop(ArrayRef<unsigned> &Blocks,
                                        bool AtHeader);
    LoopSide loopAt(unsigned Header, Budget &Work);
  };

  void runBlocks(ArrayRef<unsigned> Olds, ArrayRef<unsigned> News, bool IsLoop);
  void runLoops(unsigned OldHeader, unsigned NewHeader);

  Attempt &A;
  Effects Outside;
  Side New, Old;
  std::map<std::pair<unsigned, unsigned>, Induction> Hypotheses;
};

/// Returns the header of the next loop that is reached, if there is one.
std::optional<unsigned> Lockstep::Side::runUpToLoop(ArrayRef<unsigned> &Blocks,
                                                    bool AtHeader) {
  while (!Blocks.empty()) {
    unsigned Block = Blocks.consume_front();
    if (!std::exchange(AtHeader, false) && Wave.Reaches[Block] != Never &&
        Loops.ByHeader.count(Block))
      return Block;
    Wave.runBlock(Block);
  }
  return std::nullopt;
}

LoopSide Lockstep::Side::loopAt(unsigned Header, Budget &Work) {
  if (!Uncarried)
    Uncarried.emplace(Wave.P, Wave.Registers, Loops, Work);
  return {Wave, *Uncarried, Header};
}

void Lockstep::runBlocks(ArrayRef<unsigned> Olds, ArrayRef<unsigned> News,
                         bool IsLoop) {
  for (; !A.hasFailed(); IsLoop = false) {
    A.Equal.fixChoices();
    std::optional<unsigned> NewHeader = New.runUpToLoop(News, IsLoop),
                            OldHeader = Old.runUpToLoop(Olds, IsLoop);
    Outside.finishSegment();
    if (A.hasFailed() || (!OldHeader && !NewHeader))
      return;
    if (!OldHeader || !NewHeader)
      return A.fail({"the versions do not have the same loops"});
    runLoops(*OldHeader, *NewHeader);
  }
}

void Lockstep::runLoops(unsigned OldHeader, unsigned NewHeader) {
  constexpr unsigned MostRounds = 40;
  const LoopNest::Loop &OldLoop = Old.Loops.ByHeader[OldHeader],
                       &NewLoop = New.Loops.ByHeader[NewHeader];
  SmallVector<std::pair<Cond *, Cond>> Exits;
  for (auto [S, Loop] : {std::pair(&Old, &OldLoop), std::pair(&New, &NewLoop)})
    for (unsigned Block : Loop->Exits)
      Exits.emplace_back(&S->Wave.Reaches[Block], S->Wave.Reaches[Block]);

  Induction &Hypothesis =
      Hypotheses
          .try_emplace({OldHeader, NewHeader}, A, Old.loopAt(OldHeader, A.Work),
                       New.loopAt(NewHeader, A.Work))
          .first->second;
  Hypothesis.enter();
  for (unsigned Round = 0; Round < MostRounds && !A.hasFailed(); ++Round) {
    for (auto [Reaches, OnEntry] : Exits)
      *Reaches = OnEntry;
    A.Picks.forget();
    Hypothesis.assume();
    runBlocks(OldLoop.Blocks, NewLoop.Blocks, true);
    A.Equal.fixChoices();
    if (A.hasFailed() || Hypothesis.confirm())
      return A.Picks.forget();
  }
  A.fail({"no invariant was found for a loop"});
}

/// A register on entry is one symbol for both, so it must mean the same.
bool haveSameInputs(const Program &Old, const Program &New) {
  auto Describe = [](const Program &P) {
    std::vector<std::tuple<AbiValue, unsigned, unsigned>> All;
    for (const Preload &Each : P.fixedPreloads())
      for (Slot Word : Each.Words)
        All.emplace_back(Each.Holds, Each.Shift, wordOf(Word));
    return All;
  };
  const StackFrame &Frame = Old.function().Frame;
  return Frame.IsBottom == New.function().Frame.IsBottom &&
         Old.Generation == New.Generation && Old.StackScale == New.StackScale &&
         Old.PreloadedArguments == New.PreloadedArguments &&
         (!Frame.IsBottom || Describe(Old) == Describe(New));
}

void run(Attempt &A) {
  if (!haveSameInputs(A.Before.P, A.After.P))
    return A.fail({"the versions get their inputs in different registers"});
  if (A.After.HasWaits || A.LowersFences) {
    WaitFindings Found = checkWaits(A.After.P, A.After.AwaitsArguments, A.Work);
    if (Found.Unguarded && A.After.HasWaits)
      return A.fail({"it may come before a wait that it needs", std::nullopt,
                     Found.Unguarded});
    A.UnfinishedStores = std::move(Found.Unfinished);
    A.OrderedStores = findOrderedStores(A.Before.P, A.Work);
  }
  LoopNest Old = findLoops(A.Before.P), New = findLoops(A.After.P);
  for (StringRef Obstacle : {Old.Obstacle, New.Obstacle})
    if (!Obstacle.empty())
      return A.fail({Obstacle});
  Lockstep(A, std::move(Old), std::move(New)).run();
}

} // namespace
} // namespace proof

ProofResult prove(const ProofSide &Before, const ProofSide &After,
                  ProofEffort Effort) {
  assert(Before.P.WaveSize == After.P.WaveSize);
  proof::Attempt A(Before, After, Effort);
  proof::run(A);
  if (!A.Failure)
    return {!A.hasFailed(), A.hasFailed() ? "it would take too much work" : ""};
  const proof::Obstacle &Found = *A.Failure;
  return {.Obstacle = Found.What.str(),
          .BeforeEntry = Found.BeforeEntry,
          .AfterEntry = Found.AfterEntry,
          .MayNeedSolver = Found.IsGoal && !A.Deeper,
          .Suspects = A.Deeper
                          ? proof::findSuspects(A, {Found.Onset, Found.Witness})
                          : std::vector<Inputs>()};
}

} // namespace mirfix
