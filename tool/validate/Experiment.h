// Judges both versions on one set of inputs.
//
// They first run as the hardware would, and nearly always that settles it. A
// difference is then tested against each thing that the first version leaves
// open, and counts only if it survives them all:
//
//  1. Poison and fast-math flags make bits undefined. The lanes in which the
//     first version has undefined behaviour are taken out of EXEC.
//  2. Where undefined values steered it, it may have chosen otherwise.
//  3. An undefined bit in the second version must matter for some real value.
//  4. A product and a sum may be fused.
//  5. What has no exact definition, and is in one version only, may be
//     anything. If that explains the difference, nothing is known.

#ifndef MIRFIX_TOOL_VALIDATE_EXPERIMENT_H
#define MIRFIX_TOOL_VALIDATE_EXPERIMENT_H

#include "tool/validate/Agreement.h"
#include "tool/validate/Freedom.h"

namespace mirfix {

struct Outcome {
  enum Kind : uint8_t {
    Agrees,
    Differs,
    /// Some part of the change can't be judged.
    Unknown,
    /// These say nothing, but another run may.
    NoEnd,
    Undefined,
  };
  Kind Is;
  /// For Differs and Unknown, with entries of the listings where there are any.
  std::string Summary, Details;
  std::optional<unsigned> Old, New;
  bool IsAboutWaits = false;
};

class Experiment {
public:
  /// How many steps the first version may take, in eighths of the usual limit.
  enum class Length : uint8_t { Brief = 1, Usual = 8, Long = 128 };

  explicit Experiment(const Pairing &Versions);

  /// It leaves in Given what repeats the run, which may have fewer lanes. The
  /// watcher sees the first run of the first version. A brief experiment soon
  /// gives up on one that does not end.
  Outcome run(Inputs &Given, Observer *Watcher, Length Allowed);

  /// The last runs.
  const Wave &before() const { return Before; }
  const Wave &after() const { return After; }
  uint64_t limitOf(Length Allowed) const;
  uint64_t numSteps() const { return NumSteps; }

private:
  /// Each has its settings and its arithmetic.
  struct Side : Wave {
    Side(const Pairing &Versions, const Version &Own);
    void reset();
    RunSettings Plain, Settings;
    Freedom Free;
  };

  void runBefore();
  void runAfter(uint64_t Patience = 2);
  RunPair runs(UndefinedAfter Meaning = UndefinedAfter::Differs) const {
    return {Versions, Before, After, Meaning};
  }
  /// What is amiss in the last runs, if anything.
  std::optional<Outcome>
  compare(UndefinedAfter Meaning = UndefinedAfter::Differs);
  Outcome describe(const Difference &Found) const;
  std::optional<Outcome> findNewHazard() const;

  // Each returns the outcome if it settles it.
  std::optional<Outcome> excludeUndefinedBehaviour(Inputs &Given);
  std::optional<Outcome> tryOtherChoices();
  std::optional<Outcome> tryRealValues(const Inputs &Given);
  std::optional<Outcome> tryInexactResults();
  std::optional<Outcome> tryLanesAlone(Inputs &Given);
  Outcome judgeEndlessRun();
  bool isEndless();
  Outcome agreed() const;

  const Pairing &Versions;
  std::optional<InputSource> Source;
  Side Before, After;
  DenseSet<uint64_t> Invariant;
  std::optional<BitVector> MayContract, MayEnd;
  /// Of the last comparison.
  std::optional<Difference> Found;
  std::optional<Outcome> Amiss;
  uint64_t NumSteps = 0, StepLimit = 0;
  /// How many more times to look in vain for a state that comes back.
  unsigned MayRepeat = 4;
  unsigned LoneRunsLeft = 192;
  bool IsLaneAlone = false;
};

} // namespace mirfix

#endif
