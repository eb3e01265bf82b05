// Lines up two versions of a function to tell which instructions changed. That
// decides what the runs must reach, never whether behaviour differs.

#ifndef MIRFIX_TOOL_VALIDATE_CHANGES_H
#define MIRFIX_TOOL_VALIDATE_CHANGES_H

#include "tool/interpreter/Program.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

/// The entries of each listing that have no equal in the other.
struct ChangedEntries {
  BitVector Before, After;
  /// For each entry of the first listing, the one of the same shape that it
  /// lines up with in the second, or ~0U.
  std::vector<unsigned> Partners;

  bool none() const { return Before.none() && After.none(); }
};

ChangedEntries findChanges(const Program &Before, const Program &After);

} // namespace mirfix

#endif
