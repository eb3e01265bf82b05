// How much of the change the runs that agreed have reached.

#ifndef MIRFIX_TOOL_VALIDATE_COVERAGE_H
#define MIRFIX_TOOL_VALIDATE_COVERAGE_H

#include "tool/validate/Pairing.h"

namespace mirfix {

/// Of one version.
class Coverage {
public:
  Coverage(const Program &P, const BitVector &Changed);

  /// Returns whether any of the entries is new.
  bool add(const BitVector &Entries);
  /// Code that could never run need not be reached.
  void excuseDeadCode();

  unsigned numWanted() const { return Wanted.count(); }
  unsigned numMissed() const { return missed().count(); }
  bool hasReached(unsigned Entry) const { return Reached[Entry]; }
  BitVector missed() const;
  /// Such as "a.mir:12-15, 20". Only the first few are given.
  std::string describeMissed() const;

private:
  const Program &P;
  BitVector Wanted, Reached;
  bool HasExcused = false;
};

} // namespace mirfix

#endif
