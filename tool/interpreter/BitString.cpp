#include "tool/interpreter/BitString.h"

namespace mirfix {

Slots sliceBits(StepBuilder &B, ArrayRef<Slot> Words, unsigned Offset,
                unsigned Width) {
  auto WordAt = [&](unsigned I) {
    return I < Words.size() ? Words[I] : slot::Undefined;
  };
  Slots Result;
  for (unsigned Done = 0; Done < Width; Done += 32) {
    unsigned Word = (Offset + Done) / 32, Shift = Offset % 32;
    bool Straddles = Shift + std::min(Width - Done, 32U) > 32;
    Result.push_back(!Shift      ? WordAt(Word)
                     : Straddles ? B.onWords(Operation::AlignBit,
                                             {WordAt(Word + 1), WordAt(Word),
                                              B.constant(Shift)})
                                 : B.extract(WordAt(Word), Shift, 32 - Shift));
  }
  return Result;
}

void BitString::append(ArrayRef<Slot> Part, unsigned Width) {
  unsigned Used = Size % 32, First = Used ? std::min(Width, 32 - Used) : 0;
  if (First)
    Words.back() = B.insert(Words.back(), Part[0], Used, First);
  append_range(Words, sliceBits(B, Part, First, Width - First));
  Size += Width;
}

} // namespace mirfix
