// The opcodes that passes create, and which ones can stand for one another.

#ifndef MIRFIX_PASSES_ISA_OPCODES_H
#define MIRFIX_PASSES_ISA_OPCODES_H

#include "passes/isa/Registers.h"

namespace mirfix {

struct CommonOpcodes {
  unsigned Branch, Nop, ReadFirstLane, WriteLane;
  /// The pseudo that moves any 64-bit constant into two SGPRs.
  unsigned WideScalarMove;
};

const CommonOpcodes &commonOpcodes();

/// The move for a destination of one or two words, if the bank has one.
std::optional<unsigned> moveOpcodeFor(Bank To, WordRange Words);

/// The opcode that takes the first two sources the other way round.
std::optional<unsigned> opcodeWithSwappedSources(unsigned Opcode);

/// The opcodes that compute the same from the same sources in the same order.
/// None ties an operand that this one does not.
ArrayRef<unsigned> equivalentOpcodes(unsigned Opcode);

} // namespace mirfix

#endif
