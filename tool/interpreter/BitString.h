// The value of a generic register is a string of bits in consecutive words,
// with a vector's elements packed from the lowest. Bits beyond its type mean
// nothing.

#ifndef MIRFIX_TOOL_INTERPRETER_BITSTRING_H
#define MIRFIX_TOOL_INTERPRETER_BITSTRING_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

/// Width bits from bit Offset on.
Slots sliceBits(StepBuilder &B, ArrayRef<Slot> Words, unsigned Offset,
                unsigned Width);

class BitString {
public:
  explicit BitString(StepBuilder &B) : B(B) {}

  void append(ArrayRef<Slot> Part, unsigned Width);
  void append(SlotPair Part, unsigned Width) { append(Part.words(), Width); }
  /// Width copies of a word's bits, which are all equal.
  void fill(Slot Word, unsigned Width) {
    append(Slots(divideCeil(Width, 32), Word), Width);
  }
  const Slots &words() const { return Words; }

private:
  StepBuilder &B;
  Slots Words;
  unsigned Size = 0;
};

} // namespace mirfix

#endif
