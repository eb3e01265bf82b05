// Which immediates are inline constants and which need a literal, and where an
// immediate does not mean the bits that it is written with.

#ifndef MIRFIX_PASSES_ISA_IMMEDIATES_H
#define MIRFIX_PASSES_ISA_IMMEDIATES_H

#include "passes/isa/LlvmNumbers.h"

#include "llvm/CodeGen/MachineOperand.h"

namespace mirfix {

/// Whether the immediate is 1/(2 pi) as a float of 32 or 64 bits.
bool isInversePi(int64_t Imm);

/// Whether these 32 or 64 bits are encoded without a literal, on a GPU that
/// has the inline constant 1/(2 pi).
bool isInlineConstant32(uint32_t Bits);
bool isInlineConstant64(uint64_t Bits);

inline bool isWide(SourceType Type) {
  return Type == SourceType::Int64 || Type == SourceType::Float64;
}

/// Whether an operand of this type needs a literal to hold the immediate.
inline bool needsLiteral(SourceType Type, int64_t Imm) {
  return isWide(Type) ? !isInlineConstant64(Imm) : !isInlineConstant32(Imm);
}

/// How many of an instruction's operands may need a literal.
unsigned countLiterals(const MCInstrDesc &Desc,
                       ArrayRef<MachineOperand> Operands);

/// Whether every 64-bit integer operand reads this immediate as it is. The
/// others are sign- or zero-extended, depending on the opcode.
inline bool isSafeImmediate64(uint64_t Bits) {
  return isInlineConstant64(Bits) || Bits <= INT32_MAX;
}

/// Whether the hardware gets an inline constant wrong in this opcode, as gfx12
/// does in its scalar transcendentals of 16 bits. The verifier allows one.
bool misreadsImmediates(unsigned Opcode);

/// Whether the operand is two 16-bit values with plain op_sel bits.
bool isPackedPair(const MCInstrDesc &Desc, unsigned Operand);

/// Whether these bits, as the immediate of such an operand, fill both halves as
/// a register would. A literal does, and an inline constant does not.
bool fillsBothHalves(uint32_t Bits);

} // namespace mirfix

#endif
