// The definitions behind Semantics.h. One row serves every encoding of an
// instruction: _e32, _e64, _sdwa and _term.

#ifndef MIRFIX_PASSES_ISA_SEMANTICSTABLE_H
#define MIRFIX_PASSES_ISA_SEMANTICSTABLE_H

#include "passes/isa/Semantics.h"

#include "llvm/ADT/StringRef.h"

namespace mirfix {

struct Definition {
  enum Trait : uint8_t {
    /// The opcode has B before A.
    Reversed = 1,
    Packed = 2,
    ShortImmediate = 4,
    WideImmediate = 8,
    /// No test compares it with lli, so the folder must not evaluate it.
    NoFold = 16,
    WritesExec = 32,
  };

  const char *Stem;
  Operation Op;
  ValueType Result;
  std::array<ValueType, 3> Sources;
  uint8_t Traits = 0;
  uint8_t Relations = 0;
};

/// The definition for an opcode's name without the suffix of its encoding.
std::optional<Definition> findDefinition(StringRef Stem);

} // namespace mirfix

#endif
