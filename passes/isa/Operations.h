// The operations of Semantics.h as terms, once their sources have been picked
// out and modified.

#ifndef MIRFIX_PASSES_ISA_OPERATIONS_H
#define MIRFIX_PASSES_ISA_OPERATIONS_H

#include "passes/isa/Computation.h"
#include "passes/isa/Term.h"

namespace mirfix {

struct OperationInputs {
  const Semantics &S;
  const Modifiers &With;
  FloatMode Mode;
  /// A source is wide if its type is. Bits beyond its type are still there.
  std::array<Term, 3> Sources;
};

/// Bits of the value beyond the result's type mean nothing.
struct OperationResult {
  Term Value, Flag;
};

OperationResult integerOperation(const OperationInputs &In);
OperationResult floatOperation(const OperationInputs &In);

} // namespace mirfix

#endif
