// The numbers that LLVM's AMDGPU target keeps in headers which it does not
// install. No other file may spell one. If they had shifted we would misread
// operands in silence, so building a Gpu checks them against sample opcodes.

#ifndef MIRFIX_PASSES_ISA_LLVMNUMBERS_H
#define MIRFIX_PASSES_ISA_LLVMNUMBERS_H

#include "passes/support/LLVM.h"

#include "llvm/MC/MCInstrDesc.h"

#include <optional>
#include <string>

namespace llvm {
class TargetSubtargetInfo;
} // namespace llvm

namespace mirfix {

/// Bits of MCInstrDesc::TSFlags.
enum Format : uint64_t {
  SALU = 1ULL << 0,
  VALU = 1ULL << 1,
  SOP1 = 1ULL << 2,
  SOP2 = 1ULL << 3,
  SOPC = 1ULL << 4,
  SOPK = 1ULL << 5,
  VOP1 = 1ULL << 7,
  VOP2 = 1ULL << 8,
  VOPC = 1ULL << 9,
  VOP3 = 1ULL << 10,
  VOP3P = 1ULL << 12,
  SDWA = 1ULL << 14,
  DPP = 1ULL << 15,
  TRANS = 1ULL << 16,
  MUBUF = 1ULL << 17,
  MTBUF = 1ULL << 18,
  SMEM = 1ULL << 19,
  MIMG = 1ULL << 20,
  VIMAGE = 1ULL << 21,
  VSAMPLE = 1ULL << 22,
  EXPORT = 1ULL << 23,
  FLAT = 1ULL << 24,
  DS = 1ULL << 25,
  SPILL = 1ULL << 26,
  LDSDIR = 1ULL << 28,
  NeedsWholeQuads = 1ULL << 35,
  HasClamp = 3ULL << 47,
  MatrixUnit = 1ULL << 54,

  AnyImage = MIMG | VIMAGE | VSAMPLE,
  AnyMemory = MUBUF | MTBUF | SMEM | AnyImage | FLAT | DS,
};

/// Bits of TargetRegisterClass::TSFlags.
enum ClassFlag : uint8_t {
  HasVgpr = 1 << 2,
  HasAgpr = 1 << 3,
  HasSgpr = 1 << 4
};

/// The bits of a source's modifiers.
namespace modifier {
enum : unsigned {
  Neg = 1,
  Abs = 2,
  NegHi = Abs, ///< In packed instructions.
  OpSel = 4,
  OpSelHi = 8,
  ResultOpSel = OpSelHi, ///< On src0 of an instruction that is not packed.
  SignExtend = 16,
};
} // namespace modifier

/// How an operand reads an immediate.
enum class SourceType : uint8_t {
  None, ///< It takes no immediate, or is no source.
  Bits16,
  Bits32,
  Int64,
  Float64,
  Packed16,
  Packed32,
};

SourceType sourceTypeOf(const MCOperandInfo &Operand);

/// Whether the operand holds the neg, abs and op_sel bits of the next one.
bool isSourceModifiers(const MCOperandInfo &Operand);

/// Whether the operand is the 32-bit K of an opcode such as V_FMAAK_F32.
bool isFixedLiteral(const MCOperandInfo &Operand);

/// Whether the operand is such a K of 16 or 32 bits.
bool isLiteralOperand(const MCOperandInfo &Operand);

/// The sample opcode on which the linked LLVM contradicts this file, if any.
std::optional<std::string>
findShiftedLlvmNumber(const TargetSubtargetInfo &Subtarget);

} // namespace mirfix

#endif
