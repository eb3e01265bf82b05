// What kind of instruction an opcode is, and what its operands take. LLVM does
// not install the headers that name these bits, so TraitsTest checks each one
// against opcodes that have it.

#ifndef MIRFIX_PASSES_ISA_TRAITS_H
#define MIRFIX_PASSES_ISA_TRAITS_H

#include "passes/isa/Remembered.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCInstrDesc.h"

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
  MUBUF = 1ULL << 17,
  MTBUF = 1ULL << 18,
  SMEM = 1ULL << 19,
  MIMG = 1ULL << 20,
  EXPORT = 1ULL << 23,
  FLAT = 1ULL << 24,
  DS = 1ULL << 25,
  SPILL = 1ULL << 26,
  NeedsWholeQuads = 1ULL << 35,
  MatrixUnit = 1ULL << 54,
};

/// Whether the opcode has any of these Format bits.
inline bool hasFormat(const MCInstrDesc &Desc, uint64_t Formats) {
  return (Desc.TSFlags & Formats) != 0;
}

/// The opcodes that steer the wave or its special registers.
enum class Control : uint8_t {
  None,
  InitM0,
  KillMask,  ///< SI_KILL_I1_*
  KillFloat, ///< SI_KILL_F32_COND_IMM_*
  Demote,
  If,
  Else,
  IfBreak,
  Loop,
  EndCf,
  AndSaveExec,
  OrSaveExec,
  Branch,
  BranchIfScc0,
  BranchIfScc1,
  BranchIfVccZero,
  BranchIfVccNonZero,
  BranchIfExecZero,
  BranchIfExecNonZero,
  EndProgram,
  AdjustStack,
  IndexRegisters, ///< S_SET_GPR_IDX_ON
  MoveIndexed,    ///< S_MOVRELS_B32 and its kin
};

struct Traits {
  Control Steers = Control::None;
  /// Its results depend on its operands alone, and are all that it does.
  bool Pure : 1 = false;
  /// It is a machine instruction with ALU sources, not a pseudo.
  bool RealAlu : 1 = false;
  /// It reads each vector operand in the active lanes only.
  bool ReadsOwnLanes : 1 = false;
  /// It may leave some bits of its destination as they were.
  bool KeepsPartOfResult : 1 = false;
  /// si-wqm will run what feeds it with more lanes than EXEC shows.
  bool WidensLanes : 1 = false;
  /// It sets its destination to its one source.
  bool Move : 1 = false;
};

/// The default traits, which promise nothing, are those of an unknown opcode.
Traits findTraits(unsigned Opcode);

inline const Traits &traitsOf(unsigned Opcode) {
  return remembered<findTraits>(Opcode);
}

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

/// The indices of src0, src1 and so on: the uses that can be registers, and K.
SmallVector<unsigned, 4> sourceOperands(const MCInstrDesc &Desc);

/// Whether these 32 or 64 bits are encoded without a literal.
bool isInlineConstant32(uint32_t Bits);
bool isInlineConstant64(uint64_t Bits);

/// Whether every 64-bit integer operand reads this immediate as it is. The
/// others are sign- or zero-extended, depending on the opcode.
inline bool isSafeImmediate64(uint64_t Bits) {
  return isInlineConstant64(Bits) || Bits <= INT32_MAX;
}

/// The opcode that gives the same result with src0 and src1 swapped.
std::optional<unsigned> commutedOpcode(unsigned Opcode);

} // namespace mirfix

#endif
