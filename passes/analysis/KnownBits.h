// The bits of a register that masks, shifts and selects have settled.

#ifndef MIRFIX_PASSES_ANALYSIS_KNOWNBITS_H
#define MIRFIX_PASSES_ANALYSIS_KNOWNBITS_H

#include "passes/analysis/Values.h"

namespace mirfix {

/// Up to 64 bits, of which some are known. Unlike llvm::KnownBits it fits in
/// two machine registers.
struct Bits {
  uint64_t Zero = 0, One = 0;

  static Bits exactly(uint64_t Value) { return {~Value, Value}; }
  /// The bits that may be set.
  uint64_t possible() const { return ~Zero; }
  bool isConstant() const { return (Zero | One) == ~0ULL; }
};

class BitTracker {
public:
  BitTracker(const ProgramOrder &Order, const Definitions &Defs, Lanes &Exec,
             Values &Held)
      : Order(Order), Defs(Defs), Exec(Exec), Held(Held) {}

  /// Source number Index of the instruction at Read. Bits beyond the operand's
  /// words are zero.
  Bits source(const Semantics &S, unsigned Index, Site Read) {
    return source(S, Index, Read, 0);
  }

  /// The result of that instruction, given its sources.
  static Bits result(const Semantics &S, ArrayRef<Bits> Sources);

private:
  Bits source(const Semantics &S, unsigned Index, Site Read, unsigned Depth);
  Bits ofWord(unsigned Word, Site Read, unsigned Depth);
  Bits ofInstruction(Point P, unsigned Depth);

  const ProgramOrder &Order;
  const Definitions &Defs;
  Lanes &Exec;
  Values &Held;
  std::vector<std::optional<Bits>> Results;
};

} // namespace mirfix

#endif
