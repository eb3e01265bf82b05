// Shows that a run never ends: no path leads to an end, or it is in the very
// same state twice.

#ifndef MIRFIX_TOOL_VALIDATE_REPETITION_H
#define MIRFIX_TOOL_VALIDATE_REPETITION_H

#include "tool/interpreter/Wave.h"

namespace mirfix {

/// A bit for each block: whether some path leads from it to an end.
BitVector findBlocksThatMayEnd(const Program &P);

/// Brent's method: it keeps the state at one block, for twice as long each
/// time.
class RepetitionFinder final : public Observer {
public:
  explicit RepetitionFinder(const Wave &Running) : Running(Running) {
    WatchesSteps = false;
  }

  void leftBlock(unsigned From, unsigned To) override;

  /// The block that the wave comes back to for ever, if one was found.
  std::optional<unsigned> Repeated;

private:
  WordBits wordAt(size_t Index) const;
  bool isAsInSnapshot();

  const Wave &Running;
  uint64_t NumBlocks = 0, NextSnapshot = 64;
  std::optional<unsigned> Block;
  uint64_t NumOutsideChanges = 0;
  std::vector<WordBits> Words;
  /// The index of the last word that differed.
  size_t Telling = 0;
};

} // namespace mirfix

#endif
