// What each opcode computes, and where it keeps its operands. The constant
// folder and the interpreter both work from this one description, and get
// their values from Evaluate.h.

#ifndef MIRFIX_PASSES_ISA_SEMANTICS_H
#define MIRFIX_PASSES_ISA_SEMANTICS_H

#include "passes/isa/LlvmNumbers.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mirfix {

/// How an operation reads a source or writes its result. Bits beyond the width
/// are ignored. Plain bits count as unsigned.
enum class ValueType : uint8_t {
  // clang-format off
  None, U8, U16, U24, U32, U64, I8, I16, I24, I32, I64, F16, F32, F64
  // clang-format on
};

constexpr unsigned bitWidth(ValueType T) {
  constexpr uint8_t Widths[] = {0,  8,  16, 24, 32, 64, 8,
                                16, 24, 32, 64, 16, 32, 64};
  return Widths[static_cast<unsigned>(T)];
}
constexpr bool isFloat(ValueType T) { return T >= ValueType::F16; }
constexpr bool isSigned(ValueType T) {
  return T >= ValueType::I8 && !isFloat(T);
}

/// An operation on the sources A, B and C and the incoming flag F. Signedness
/// and floatness come from the types, and shift amounts wrap at the width.
/// Unless a comment names another, the outgoing flag is `result != 0`.
enum class Operation : uint8_t {
  Mov,
  Convert, ///< A as a value of the result's type.
  Not,
  And,
  Or,
  Xor,
  AndN2, ///< A & ~B
  OrN2,  ///< A | ~B
  Nand,
  Nor,
  Xnor,
  Add,       ///< The flag is the carry, or the overflow if signed.
  Sub,       ///< The flag is the borrow, or the overflow if signed.
  AddCarry,  ///< A + B + F, with the carry as flag.
  SubBorrow, ///< A - B - F, with the borrow as flag.
  Mul,
  MulHi, ///< (A * B) >> 32
  Mad,   ///< A * B + C, with bit 64 as flag. Floats round twice.
  Shl,
  LShr,
  AShr,
  Bfe,         ///< C bits of A from bit B.
  BfePacked,   ///< As Bfe, with the offset in B[5:0] and the width in B[22:16].
  Bfm,         ///< A ones from bit B.
  Bfi,         ///< (A & B) | (~A & C)
  AlignBit,    ///< A:B >> C
  Perm,        ///< The bytes of A:B that C picks.
  Pack,        ///< A in the low half and B in the high half.
  PackLowHigh, ///< The low half of A and the high half of B.
  PackHighHigh, ///< The high halves of A and B.
  SetBit,       ///< A with bit B set.
  ClearBit,     ///< A with bit B cleared.
  BitReverse,
  PopCount,     ///< The ones in A, plus B if there is one.
  FirstHighBit, ///< Leading zeros, or sign bits if signed; -1 if all are.
  FirstLowBit,  ///< Trailing zeros; -1 for 0.
  WholeQuads,   ///< Sets each group of four bits that has any set.
  Abs,
  Min, ///< The flag is A < B.
  Max, ///< The flag is A > B.
  Min3,
  Max3,
  Med3,
  Add3,
  Or3,
  Xor3,
  ShlAdd,  ///< (A << B) + C
  AddShl,  ///< (A + B) << C
  ShlOr,   ///< (A << B) | C
  AndOr,   ///< (A & B) | C
  XorAdd,  ///< (A ^ B) + C
  Select,  ///< F ? A : B
  Compare, ///< Only a flag: whether A and B are in one of the Relations.
  BitTest, ///< Only a flag: whether bit B of A and 0 are in the Relations.
  // The rest are for floats only.
  Class, ///< Only a flag: whether mask B holds the class of A.
  Fma,
  Ldexp,
  FrexpMantissa,
  FrexpExponent,
  Floor,
  Ceil,
  Trunc,
  RoundEven,
  Fract,
};

/// A comparison is the set of relations under which it holds.
enum Relation : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

/// The index of an operand that the opcode does not have.
constexpr int8_t NoOperand = -1;

/// Where a carry, condition or compare bit is. A vector instruction has one bit
/// for each lane, and writes 0 for the inactive ones.
struct FlagPlace {
  enum Kind : uint8_t { None, SCC, VCC, Explicit };
  Kind Where = None;
  int8_t Operand = NoOperand; ///< Only if Explicit.

  explicit operator bool() const { return Where != None; }
};

struct SourcePlace {
  ValueType Type = ValueType::None;
  int8_t Operand = NoOperand;
  /// The operand that holds its neg, abs, sext and op_sel bits.
  int8_t Modifiers = NoOperand;
  /// The operand that holds its SDWA selector.
  int8_t Selector = NoOperand;
};

struct Semantics {
  Operation Op = Operation::Mov;
  /// None for the operations that give only a flag. The result is operand 0.
  ValueType Result = ValueType::None;
  uint8_t NumSources = 0;
  /// A, B and C, whatever order the opcode has them in.
  std::array<SourcePlace, 3> Sources;
  FlagPlace FlagIn, FlagOut;
  uint8_t Relations = 0;
  int8_t Clamp = NoOperand, Omod = NoOperand;
  /// SDWA's dst_sel. The next operand is dst_unused.
  int8_t ResultSelector = NoOperand;

  /// DPP's dpp_ctrl. After it come row_mask, bank_mask and bound_ctrl, and
  /// operand 1 is the old value.
  int8_t DppControl = NoOperand;

  bool IsVector = false;
  /// Runs once on each half of its operands; the types are those of one half.
  bool IsPacked = false;
  /// V_CMPX: the flag goes to EXEC too.
  bool WritesExec = false;
  /// SOPK: an immediate source has 16 bits.
  bool HasShortImmediate = false;
  /// A pseudo-instruction that takes any 64-bit immediate.
  bool HasWideImmediate = false;
  /// A 32- or 64-bit integer operation that the tests compare with lli.
  bool IsFoldable = false;
  /// S_MAX: the manuals disagree on SCC for equal sources. Fold it only if that
  /// flag is dead.
  bool HasUncertainFlag = false;
  /// A pseudo-instruction that leaves anything in its FlagOut.
  bool ClobbersFlag = false;
};

/// Null if the opcode has no exact definition here. Each opcode is worked out
/// on first use, and after that this is an array look-up.
const Semantics *semanticsOf(unsigned Opcode);

/// The semantics of MI if evaluate() alone gives its result and the folder may
/// rely on that: it IsFoldable, and no modifier, clamp or op_sel is set. Extra
/// implicit operands are not looked at.
const Semantics *foldableSemantics(const MachineInstr &MI);

/// The opcode's name without the suffix of its encoding, such as _e32.
StringRef opcodeStem(unsigned Opcode);

/// The bits that the hardware gives to an immediate in source number Source.
uint64_t immediateBits(const Semantics &S, unsigned Source, int64_t Imm);

/// As immediateBits, but nothing for a 64-bit literal that the hardware may
/// read otherwise than it is written.
std::optional<uint64_t> certainImmediateBits(const Semantics &S,
                                             unsigned Source, int64_t Imm);

} // namespace mirfix

#endif
