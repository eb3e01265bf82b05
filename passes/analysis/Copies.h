// Where a write that only moves bits takes them from.

#ifndef MIRFIX_PASSES_ANALYSIS_COPIES_H
#define MIRFIX_PASSES_ANALYSIS_COPIES_H

#include "passes/analysis/Definitions.h"

namespace mirfix {

/// Thirty-two bits: a constant, or whatever a word holds after some write.
class Value {
public:
  /// An unknown value.
  Value() = default;
  static Value constant(uint32_t Bits) { return Value(1ULL << 32 | Bits); }
  static Value of(DefId D) { return Value(D); }

  bool isKnown() const { return Encoded != NoDef; }
  bool isConstant() const { return Encoded >> 32; }
  uint32_t bits() const { return Encoded; }
  /// NoDef for a constant.
  DefId def() const { return isConstant() ? NoDef : Encoded; }

  /// Two unknown values are not the same.
  bool isSame(Value Other) const {
    return isKnown() && Encoded == Other.Encoded;
  }
  uint64_t key() const { return Encoded; }

private:
  explicit Value(uint64_t Encoded) : Encoded(Encoded) {}
  uint64_t Encoded = NoDef;
};

/// One word of an operand of Width words: the write that a register holds at P,
/// or the bits of an immediate that means the same to every opcode.
Value readWord(const Definitions &Defs, const MachineOperand &MO, Point P,
               unsigned Index, unsigned Width);

/// How many copies in a row a search looks through.
constexpr unsigned MaxCopySteps = 16;

/// What D copies, if it is made by a copy, a move, SI_INIT_M0, REG_SEQUENCE or
/// INSERT_SUBREG. For a vector word this holds in the lanes that D wrote.
Value copiedValue(const Definitions &Defs, DefId D);

} // namespace mirfix

#endif
