// Chooses the inputs of each run. Fresh inputs favour the constants near the
// change. Steered ones take a run that reached new code, and change one of its
// inputs so that a compare on its path comes out the other way.

#ifndef MIRFIX_TOOL_VALIDATE_STEERING_H
#define MIRFIX_TOOL_VALIDATE_STEERING_H

#include "tool/interpreter/Wave.h"
#include "tool/validate/Changes.h"

namespace mirfix {

/// It must watch the runs of Before.
class Steering : public Observer {
public:
  Steering(const Program &Before, const Program &After,
           const ChangedEntries &Changed, uint64_t Seed);

  Inputs fresh(bool WantsSmall = false);
  Inputs steered();
  /// Ends the run that had these inputs.
  void finishRun(const Inputs &Used, bool ReachedNewCode);

  void beforeStep(const Executor &Running, const Step &Next) override;

private:
  /// The operands of a compare in one lane.
  struct Compared {
    uint64_t Left, Right;
    unsigned Lane;
    /// How many of the run's loads came before it.
    size_t NumLoads;
  };
  /// An aligned word that lane read.
  struct Loaded {
    uint64_t Address;
    uint32_t Value;
  };
  struct Parent {
    Inputs Used;
    std::vector<Compared> Compares;
    std::vector<Loaded> Loads;
  };

  uint64_t below(uint64_t Limit) { return (State = mix(State, 0)) % Limit; }
  /// An index into Size things, more often one of the last.
  size_t lateIndex(size_t Size) { return Size - 1 - below(below(Size) + 1); }
  void changeRegister(Inputs &Next, const Compared &Goal);
  uint64_t towards(const Compared &Goal, uint64_t Value, bool IsLeft);
  void changeMemory(Inputs &Next, const Compared &Goal, ArrayRef<Loaded> Read);
  void noteLoad(const Executor &Running, const step::Access &Load);
  void changeFavourite(Inputs &Next, const Compared &Goal);

  uint64_t State, NextSeed;
  const bool TakesPointers;
  std::vector<uint32_t> AllConstants, ChangedConstants;
  std::vector<unsigned> LiveInWords;
  std::vector<Parent> Parents;
  /// Of the current run: each compare, the first time that it ran.
  std::vector<Compared> Compares;
  std::vector<Loaded> Loads;
  /// Where the last of those has gone, until the next step reads it from there.
  std::optional<std::pair<Slot, unsigned>> Arriving;
  BitVector Noted;
};

} // namespace mirfix

#endif
