// Arithmetic on integers of more than 64 bits, as steps on their words.

#ifndef MIRFIX_TOOL_INTERPRETER_WIDEINTEGER_H
#define MIRFIX_TOOL_INTERPRETER_WIDEINTEGER_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

/// The two sides of an operation have equally many words, and it wraps at the
/// end of the last. A mask is a word whose bits are all equal.
class WideInteger {
public:
  explicit WideInteger(StepBuilder &B) : B(B) {}

  /// The low Width bits, extended to this many words.
  Slots extended(Slots X, unsigned Width, bool Signed, unsigned NumWords);
  Slots wordByWord(Operation Op, Slots X, const Slots &Y);
  Slots select(Slot Mask, Slots IfSet, const Slots &IfClear);
  Slots negatedIf(Slot Mask, const Slots &X);

  /// Carry and Borrow are 0 or 1.
  Slots add(Slots X, const Slots &Y, Slot Carry = slot::Zero);
  Slots subtract(const Slots &X, const Slots &Y, Slot Borrow = slot::Zero);
  Slots multiply(const Slots &X, const Slots &Y);
  /// The quotient and the remainder of numbers that have Width bits at most,
  /// which leaves a spare one.
  std::pair<Slots, Slots> divide(const Slots &X, const Slots &Y,
                                 unsigned Width);
  /// Operation::Shl, LShr or AShr.
  Slots shift(Operation Op, Slots X, Slot Amount);

  // These give masks.
  Slot isNegative(const Slots &X) { return B.extract(X.back(), 31, 1, true); }
  Slot differ(const Slots &X, const Slots &Y);

  Slot countOnes(const Slots &X);
  /// From the top or from the bottom, up to the end of the words.
  Slot countZeros(Slots X, bool FromTop);

private:
  Slot isNonZero(Slot Word);

  StepBuilder &B;
};

} // namespace mirfix

#endif
