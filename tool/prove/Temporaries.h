// Finds the slots that a loop need not carry from one iteration to the next. A
// mistake here can only make a proof fail.

#ifndef MIRFIX_TOOL_PROVE_TEMPORARIES_H
#define MIRFIX_TOOL_PROVE_TEMPORARIES_H

#include "tool/prove/Layers.h"
#include "tool/prove/LoopNest.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix::proof {

/// Slots go by Layers::indexOf().
class Temporaries {
public:
  Temporaries(const Program &P, const Layers &Registers, const LoopNest &Loops,
              Budget &Work);

  /// Whether what the slot holds at the loop's header seems to be never read.
  bool isTemporary(unsigned Index, unsigned Header) const {
    return !Carried.contains({Index, AnyLoop}) &&
           !Carried.contains({Index, Header});
  }

private:
  static constexpr unsigned AnyLoop = ~0U;
  /// Pairs of a slot and a loop's header.
  DenseSet<std::pair<unsigned, unsigned>> Carried;
};

} // namespace mirfix::proof

#endif
