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

/// The opcode that gives the same result with src0 and src1 swapped.
std::optional<unsigned> commutedOpcode(unsigned Opcode);

/// The same, also for V_FMAMK_F32 and V_MADMK_F32, whose factors can be
/// swapped.
std::optional<unsigned> opcodeWithSwappedSources(unsigned Opcode);

/// The opcodes that compute the same from the same sources in the same order.
/// None ties an operand that this one does not.
ArrayRef<unsigned> equivalentOpcodes(unsigned Opcode);

} // namespace mirfix

#endif
