// A run of the first version, for what lane 0 starts with and what it loads.

#ifndef MIRFIX_TOOL_PROVE_REHEARSAL_H
#define MIRFIX_TOOL_PROVE_REHEARSAL_H

#include "tool/interpreter/Wave.h"
#include "tool/prove/Prove.h"

#include "llvm/ADT/MapVector.h"

namespace mirfix::proof {

class Rehearsal : Observer {
public:
  /// The values that loads should give when they first run.
  using Wishes = DenseMap<const step::Access *, uint32_t>;

  Rehearsal(const ProofSide &Before, const Program &After, const Inputs &Given);

  uint32_t registerOnEntry(unsigned Word) const { return OnEntry[Word]; }
  /// What the load has read, if no input but the seed can change that.
  std::optional<uint32_t> constantReadBy(const step::Access *Load) const;
  /// Takes the first wish whose load has run, and sets the memory that it read.
  /// Returns whether there was one.
  bool grantOne(Wishes &Wanted, Inputs &Into) const;

private:
  struct Read {
    uint64_t Address;
    uint32_t Value = 0;
  };

  void beforeStep(const Executor &Running, const Step &Next) override;

  const Interface &Signature;
  std::vector<uint32_t> OnEntry;
  MapVector<const step::Access *, Read> Reads;
  /// The last of those, until the next step sees its result.
  const step::Access *Arriving = nullptr;
};

} // namespace mirfix::proof

#endif
