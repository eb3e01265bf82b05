#include "tool/validate/DeadCode.h"

#include "tool/interpreter/Wave.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {
namespace {

class EdgeRecorder : public Observer {
public:
  explicit EdgeRecorder(const Program &P)
      : Running(P), Visited(P.Blocks.size()), Undecided(Visited) {}

  void run(uint64_t Seed);
  bool mayTake(unsigned From, unsigned To) const {
    return !AllEnded || !Visited[From] || Undecided[From] ||
           Taken.contains({From, To});
  }

private:
  void leftBlock(unsigned From, unsigned To) override {
    Taken.insert({From, To});
    finishBlock();
    Current = To;
  }
  void finishBlock() {
    Visited.set(Current);
    if (std::exchange(NumChoices, Running.trace().Choices.size()) !=
        Running.trace().Choices.size())
      Undecided.set(Current);
  }

  Wave Running;
  BitVector Visited, Undecided;
  DenseSet<std::pair<unsigned, unsigned>> Taken;
  bool AllEnded = true;
  unsigned Current = 0;
  size_t NumChoices = 0;
};

void EdgeRecorder::run(uint64_t Seed) {
  Current = NumChoices = 0;
  Inputs Nothing{.Seed = Seed};
  RunSettings Settings{.MaxSteps = defaultStepLimit(Running.program()),
                       .HasUndefinedInputs = true,
                       .Watcher = this};
  AllEnded &=
      Running.run(InputSource(Nothing, Running.program().WaveSize), Settings)
          .Ended;
  finishBlock();
}

} // namespace

/// The entry of the block's first trap, after which no lane goes on.
static std::optional<unsigned> trapIn(const Program &P,
                                      const ProgramBlock &Block) {
  for (const Step &Each : P.stepsBeforeExit(Block))
    if (const auto *Event = std::get_if<step::Event>(&Each.Does);
        Event && Event->Is == step::Event::End && Event->NeedsLanes)
      return Each.Origin;
  return std::nullopt;
}

BitVector findDeadCode(const Program &P) {
  constexpr unsigned NumRuns = 16;
  EdgeRecorder Edges(P);
  for (unsigned Seed = 0; Seed < NumRuns; ++Seed)
    Edges.run(Seed);

  BitVector Dead(P.Blocks.size(), true);
  std::vector<unsigned> LastEntries(P.Blocks.size(), ~0U);
  Dead.reset(0);
  for (SmallVector<unsigned> Work = {0}; !Work.empty();) {
    unsigned From = Work.pop_back_val();
    if (std::optional<unsigned> Trap = trapIn(P, P.Blocks[From])) {
      LastEntries[From] = *Trap;
      continue;
    }
    for (unsigned To : P.Blocks[From].Successors) {
      if (!Dead[To] || !Edges.mayTake(From, To))
        continue;
      Dead.reset(To);
      Work.push_back(To);
    }
  }
  BitVector Entries(P.Listing.size());
  for (auto [Index, Entry] : enumerate(P.Listing))
    Entries[Index] = Dead[Entry.Block] || Index > LastEntries[Entry.Block];
  return Entries;
}

} // namespace mirfix
