// Lines up two versions of a function to tell which instructions changed. That
// decides what the runs must reach, never whether behaviour differs.

#ifndef MIRFIX_TOOL_VALIDATE_CHANGES_H
#define MIRFIX_TOOL_VALIDATE_CHANGES_H

#include "tool/interpreter/Program.h"

#include "llvm/ADT/BitVector.h"

namespace mirfix {

/// The entries of each listing that have no equal in the other.
struct Changes {
  BitVector Before, After;

  bool none() const { return Before.none() && After.none(); }
};

Changes findChanges(const Program &Before, const Program &After);

} // namespace mirfix

#endif
