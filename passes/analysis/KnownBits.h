// The bits of a register that are the same whatever the inputs.

#ifndef MIRFIX_PASSES_ANALYSIS_KNOWNBITS_H
#define MIRFIX_PASSES_ANALYSIS_KNOWNBITS_H

#include "passes/analysis/Values.h"
#include "passes/isa/Evaluate.h"

namespace mirfix {

/// Unlike llvm::KnownBits, it fits in two machine registers.
using KnownValue = PartlyKnown<uint64_t>;

class BitTracker {
public:
  BitTracker(const ProgramOrder &Order, const Definitions &Defs, Lanes &Exec,
             Values &Held)
      : Order(Order), Defs(Defs), Exec(Exec), Held(Held) {}

  /// Source number Index of the instruction at Read. Bits beyond the operand's
  /// words are zero.
  KnownValue source(const Semantics &S, unsigned Index, Site Read) {
    return source(S, Index, Read, 0);
  }

  /// The result of that instruction, given its sources. Its incoming flag
  /// counts as unknown.
  static KnownValue result(const Semantics &S, ArrayRef<KnownValue> Sources);

private:
  KnownValue source(const Semantics &S, unsigned Index, Site Read,
                    unsigned Depth);
  KnownValue ofWord(unsigned Word, Site Read, unsigned Depth);
  KnownValue ofInstruction(Point P, unsigned Depth);

  const ProgramOrder &Order;
  const Definitions &Defs;
  Lanes &Exec;
  Values &Held;
  std::vector<std::optional<KnownValue>> Results;
};

} // namespace mirfix

#endif
