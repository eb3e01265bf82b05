// Which operation each ALU opcode performs, and where it keeps its operands.
// Computation.h turns that into a formula.

#ifndef MIRFIX_PASSES_ISA_SEMANTICS_H
#define MIRFIX_PASSES_ISA_SEMANTICS_H

#include "passes/isa/LlvmNumbers.h"
#include "passes/isa/ValueType.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mirfix {

/// An operation on the sources A, B and C, the incoming flag F and the
/// opcode's Parameter P. Signedness and floatness come from the types, and
/// shift amounts wrap at the width. Unless a comment names another, the
/// outgoing flag is `result != 0`.
enum class Operation : uint8_t {
  // For integers and floats.
  Convert, ///< A >> P as a value of the result's type.
  Add,     ///< The flag is the carry, or the overflow if signed.
  Sub,     ///< The flag is the borrow, or the overflow if signed.
  Mul,     ///< The flag is the overflow.
  Mad,     ///< A * B + C, with bit 64 as flag. Floats round twice.
  Div,
  Remainder,
  Min, ///< The flag is A < B.
  Max, ///< The flag is A > B.
  Min3,
  Max3,
  Med3,
  MinMax,      ///< max(min(A, B), C)
  MaxMin,      ///< min(max(A, B), C)
  Compare,     ///< Only a flag: whether A and B are in one of the Relations.
  Dot,         ///< C plus the products of the elements of the words A and B.
  ConvertPair, ///< A and B, each converted to the result's type, side by side.

  // On bits, whatever the types.
  Mov,
  Second, ///< B
  MoveIf, ///< F ? A : what the destination held
  Select, ///< F ? A : B
  Not,
  And,
  Or,
  Xor,
  AndN2, ///< A & ~B
  OrN2,  ///< A | ~B
  Nand,
  Nor,
  Xnor,
  Or3,
  Xor3,
  AndOr,      ///< (A & B) | C
  Bfi,        ///< (A & B) | (~A & C)
  TruthTable, ///< Each bit is bit 4A + 2B + C of the instruction's table.
  Shl,
  LShr,
  AShr,
  Bfe,         ///< C bits of A from bit B.
  BfePacked,   ///< As Bfe, with the offset in B[5:0] and the width in B[22:16].
  Bfm,         ///< A ones from bit B.
  AlignBit,    ///< A:B >> (C << P)
  FunnelLeft,  ///< The high half of A:B << C.
  FunnelRight, ///< The low half of A:B >> C.
  Perm,        ///< The bytes of A:B that C picks.
  Pack,        ///< A half of A, then one of B. Bits 0 and 1 of P say which.
  SetBit,      ///< A with bit B set to P.
  BitTest,     ///< Only a flag: whether bit B of A is P.
  BitReverse,
  ByteSwap,
  DoubleBits,    ///< Each bit of A, twice.
  PopCount,      ///< The bits of A that are not P, plus B if there is one.
  FirstHighBit,  ///< Leading zeros, or sign bits if signed; -1 if all are.
  FirstLowBit,   ///< The first bit that is not P; -1 if there is none.
  LeadingZeros,  ///< The width for 0.
  TrailingZeros, ///< The width for 0.
  WholeQuads,    ///< Sets each group of four bits that has any set.
  QuadMask,      ///< One bit for each such group.
  CopySign,      ///< A with the sign bit of B.

  // For integers only.
  AddCarry,  ///< A + B + F, with the carry as flag.
  SubBorrow, ///< A - B - F, with the borrow as flag.
  MulHi,     ///< A * B, shifted right by the result's width.
  Abs,
  AbsDiff, ///< |A - B|, where the difference wraps.
  Add3,
  ShlAdd,     ///< (A << B) + C
  ScaledAdd,  ///< (A << P) + B, with the carry as flag.
  AddShl,     ///< (A + B) << C
  ShlOr,      ///< (A << B) | C
  XorAdd,     ///< (A ^ B) + C
  Sad,        ///< C plus (the distances between the elements of A and B) << P.
  MaskedSad,  ///< As Sad, but not for the elements of B that are 0.
  Lerp,       ///< The mean of each byte, rounded up if that byte of C is odd.
  ShiftPair,  ///< ConvertPair of A >> C and B >> C.
  NarrowPair, ///< ConvertPair of the halves of A.
  Increment,  ///< A + 1, or 0 if A >= B.
  Decrement,  ///< A - 1, or B if A is 0 or above B.
  SubIfAtLeast, ///< A - B, or A if that is below B.
  SubOrZero,    ///< A - B, or 0 if A is below B.
  CompareSwap,  ///< A == C ? B : A
  NextRandom,   ///< One step of a linear-feedback shift register.

  // For floats only.
  Class, ///< Only a flag: whether mask B holds the class of A.
  Fma,
  Ldexp,
  MathFunction, ///< The FloatFunction::Kind P.
  Reciprocal,
  RoundToIntegral, ///< In the direction of the Rounding P.
  Fract,
  FloorToInteger, ///< floor(A + P / 2)
  NormalizedPair, ///< As ConvertPair, where 1.0 is the greatest integer.
  Normalized,     ///< The same for A alone.
  InsertByte,     ///< C, with byte B set to the integer nearest to A.
  Sixteenths,     ///< A / 16
  MinLegacy,      ///< A < B ? A : B
  MaxLegacy,      ///< A >= B ? A : B
  Cube,           ///< For P from 0: face, S, T and major axis of a cube map.
  Lighting,       ///< A * B, or the least number if B or C rules that out.
  Widen,          ///< The SmallFloat P in A, times the power of two in B.
  Narrow,         ///< Its inverse. C, if there is one, rounds it at random.
  DivScale,
  DivFmas,
  DivFixup,
  TrigPreop,
};

/// Ways in which an opcode departs from its plain operation.
enum Quirk : uint16_t {
  /// The hardware's result is only within some error of ours.
  Approximate = 1 << 0,
  /// It flushes denormals whatever the mode.
  AlwaysFlushes = 1 << 1,
  /// A product with a zero is +0, even if the other factor is no number.
  ZeroWins = 1 << 2,
  /// Min and max give a NaN if any source is one.
  NaNWins = 1 << 3,
  /// Min and max ignore a signalling NaN even in IEEE mode.
  NumberWins = 1 << 4,
  RoundsTowardZero = 1 << 5,
  /// op_sel_hi makes a source a 16-bit float, and the rest is done in 32 bits.
  MixedPrecision = 1 << 6,
  /// Its 16 bits go to the high half of the destination.
  WritesHighHalf = 1 << 7,
  /// neg makes the elements of a source signed.
  NegMeansSigned = 1 << 8,
  /// Only the low three bits of the amount B count.
  ShortShift = 1 << 9,
  RoundsToNearest = 1 << 10,
  /// It rounds in the direction of its last operand, a Rounding.
  RoundsAsTold = 1 << 11,
  /// An infinite result becomes the greatest number, or zero, of its sign.
  InfinityIsGreatest = 1 << 12,
  InfinityIsZero = 1 << 13,
};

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
  uint8_t Relations = 0, Parameter = 0;
  uint16_t Quirks = 0;
  int8_t Clamp = NoOperand, Omod = NoOperand;
  /// The truth table, or the direction for RoundsAsTold.
  int8_t Table = NoOperand;
  /// SDWA's dst_sel. The next operand is dst_unused.
  int8_t ResultSelector = NoOperand;
  /// DPP's dpp_ctrl. After it come row_mask, bank_mask and bound_ctrl.
  int8_t DppControl = NoOperand;
  /// The operand with what the destination held before, if the opcode has one.
  int8_t Old = NoOperand;

  bool IsVector = false;
  /// Runs once on each half of its operands; the types are those of one half.
  bool IsPacked = false;
  /// op_sel and op_sel_hi pick the two elements of each 16-bit source.
  bool SelectsElements = false;
  /// V_CMPX: the flag goes to EXEC too.
  bool WritesExec = false;
  /// SOPK: an immediate source has 16 bits.
  bool HasShortImmediate = false;
  /// A pseudo-instruction that takes any 64-bit immediate.
  bool HasWideImmediate = false;
  /// A 32- or 64-bit integer operation that the tests compare with lli.
  bool IsFoldable = false;
  /// Its flag can't be relied on: it is clobbered, or as for S_MAX of equal
  /// sources, the manuals disagree. Fold it only if that flag is dead.
  bool HasUncertainFlag = false;
  /// It may leave anything in its FlagOut.
  bool ClobbersFlag = false;

  bool has(Quirk Q) const { return Quirks & Q; }
  /// The bits of the destination that the operation fills.
  unsigned resultWidth() const {
    bool IsPair = IsPacked || Op == Operation::ConvertPair ||
                  Op == Operation::NormalizedPair ||
                  Op == Operation::ShiftPair || Op == Operation::NarrowPair;
    return bitWidth(Result) << IsPair;
  }
};

/// Null if the opcode has no definition here.
const Semantics *semanticsOf(unsigned Opcode);

/// An operation that no opcode stands for, so it has types but no operands.
struct Signature {
  Operation Op;
  ValueType Result;
  std::array<ValueType, 3> Sources;
  /// Of a Compare, its Relations.
  uint8_t Parameter = 0;
  uint16_t Quirks = 0;
  bool GivesFlag = false, IsPacked = false;
};

/// Equal signatures get the same object, which lasts.
const Semantics &semanticsOf(const Signature &Wanted);

/// The semantics of MI if evaluate() alone gives its result and the folder may
/// rely on that: it IsFoldable, and no modifier, clamp or op_sel is set. Extra
/// implicit operands are not looked at.
const Semantics *foldableSemantics(const MachineInstr &MI);

/// The opcode's name without the suffixes of its encoding, such as _e32.
StringRef opcodeStem(unsigned Opcode);

/// The bits that the hardware gives to an immediate in source number Source.
uint64_t immediateBits(const Semantics &S, unsigned Source, int64_t Imm);

/// As immediateBits, but nothing for a 64-bit literal that the hardware may
/// read otherwise than it is written.
std::optional<uint64_t> certainImmediateBits(const Semantics &S,
                                             unsigned Source, int64_t Imm);

} // namespace mirfix

#endif
