// The rows behind Semantics.h. One row serves every encoding of its opcodes:
// _e32, _e64, _sdwa, _dpp, _t16 and so on.

#ifndef MIRFIX_PASSES_ISA_SEMANTICSTABLE_H
#define MIRFIX_PASSES_ISA_SEMANTICSTABLE_H

#include "passes/isa/Semantics.h"

namespace mirfix {

struct SemanticsRow {
  /// These share a field with the Quirk bits.
  enum Trait : uint32_t {
    /// The opcode has B before A.
    Reversed = 1 << 16,
    Packed = 1 << 17,
    ShortImmediate = 1 << 18,
    WideImmediate = 1 << 19,
    /// No test compares it with lli, so the folder must not evaluate it.
    NoFold = 1 << 20,
    WritesExec = 1 << 21,
    /// C is what the destination holds, which LLVM lists as no source.
    ReadsResult = 1 << 22,
  };

  Operation Op;
  ValueType Result;
  std::array<ValueType, 3> Sources;
  uint32_t Traits = 0;
  /// Of a Compare, its Relations.
  uint8_t Parameter = 0;
};

/// The row for an opcode's name without the suffixes of its encoding.
std::optional<SemanticsRow> findSemanticsRow(StringRef Stem);

/// What the opcode would do if this were its row. Nothing if the row does not
/// fit its operands.
std::optional<Semantics> semanticsFromRow(unsigned Opcode,
                                          const SemanticsRow &Row);

} // namespace mirfix

#endif
