// Checks on all paths at once what WaitTracker checks on the path of a run. It
// takes no account of which lanes are active, and neither does llc.

#ifndef MIRFIX_TOOL_PROVE_WAITS_H
#define MIRFIX_TOOL_PROVE_WAITS_H

#include "tool/interpreter/Program.h"
#include "tool/prove/Budget.h"

namespace mirfix::proof {

struct WaitFindings {
  /// An entry that may touch a register while a load into it is under way.
  std::optional<unsigned> Unguarded;
  /// By entry, the StoreKinds of which one may be unfinished as it starts.
  std::vector<uint8_t> Unfinished;
};

/// With AwaitsArguments, a function starts with its inputs still being loaded.
WaitFindings checkWaits(const Program &P, bool AwaitsArguments, Budget &Work);

/// By entry, the StoreKinds that a fence, a release or a wait may have ordered
/// before it. Only the first store, atomic or barrier after those has any: what
/// is finished there is finished later on too.
std::vector<uint8_t> findOrderedStores(const Program &P, Budget &Work);

} // namespace mirfix::proof

#endif
