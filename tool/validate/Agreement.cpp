#include "tool/validate/Agreement.h"

#include "tool/interpreter/Print.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {

/// Which of the word's bits are the sign and payload of a NaN that arithmetic
/// gave, or of a part of one.
static uint32_t payloadBits(WordBits Word) {
  constexpr uint64_t Double = arithmeticNaN(ValueType::F64);
  uint32_t Magnitude = Word.ones() & 0x7fffffff;
  if (Magnitude == arithmeticNaN(ValueType::F32))
    return ~uint32_t(infinityBits(ValueType::F32));
  if (Magnitude == Hi_32(Double))
    return ~Hi_32(infinityBits(ValueType::F64));
  if (Word.ones() == Lo_32(Double))
    return ~0U;
  uint32_t Bits = 0;
  for (unsigned Shift : {0, 16})
    for (ValueType Type : {ValueType::F16, ValueType::BF16})
      if ((Word.ones() >> Shift & 0x7fff) == arithmeticNaN(Type))
        Bits |= (~infinityBits(Type) & 0xffff) << Shift;
  return Bits;
}

static bool isInFrame(const Wave &Running, uint32_t Address) {
  const StackFrame &Frame = Running.frame();
  return Frame.Size && Address - Running.frameBase() <= Frame.Size;
}

/// An address may also be just past the end of its object.
bool RunPair::isRelocated(uint32_t Old, uint32_t New) const {
  if (Versions.HasSameAddresses || !isInFrame(Before, Old) ||
      !isInFrame(After, New))
    return false;
  Old -= Before.frameBase();
  New -= After.frameBase();
  return any_of(Before.frame().Objects, [&](const StackObject &Was) {
    return !Was.IsInternal && Old - Was.Offset <= Was.Size &&
           any_of(After.frame().Objects, [&](const StackObject &Is) {
             return !Is.IsInternal && Is.Identity == Was.Identity &&
                    New - Is.Offset == Old - Was.Offset;
           });
  });
}

bool RunPair::agreeSomehow(WordBits Old, WordBits New) const {
  if (Meaning == UndefinedAfter::Differs && (New.Unknown & ~Old.Unknown))
    return false;
  uint32_t Changed = (Old.Value ^ New.Value) & ~Old.Unknown & ~New.Unknown;
  if (!Changed)
    return true;
  // One compilation may have folded the arithmetic that gives a NaN.
  if (uint32_t Free = payloadBits(New);
      Versions.AreSiblings && Free != ~0U && !(Changed & ~Free))
    return Old.possible() & Free & ~(1U << 31);
  // With no payload left, it would be an infinity.
  if (uint32_t Free = payloadBits(Old); !(Changed & ~Free))
    return Free == ~0U || (New.possible() & Free & ~(1U << 31));
  return isRelocated(Old.Value, New.Value);
}

WordBits RunPair::loosened(WordBits Old) const {
  if (!Versions.HasSameAddresses && Old.isKnown() &&
      isInFrame(Before, Old.Value))
    return {};
  return {Old.Value, Old.Unknown | payloadBits(Old)};
}

Difference differentWords(size_t OldEvent, size_t NewEvent,
                          const Twine &Subject, WordBits Old, WordBits New) {
  auto Text = [](WordBits Word) {
    return Word.Unknown == ~0U ? "undef" : formatValue(Word);
  };
  uint32_t Unknown = Old.Unknown | New.Unknown,
           Other = (Old.Value ^ New.Value) & ~Unknown;
  std::string What = formatv("{0} is {1} before and {2} after", Subject.str(),
                             Text(Old), Text(New));
  // A digit with an undefined bit in it is printed as `?`.
  if (unsigned Bit = countr_zero(Other); Other && Unknown >> (Bit & ~3U) & 15)
    What += formatv(", with another value in bit {0}", Bit);
  return {Other ? Difference::Certain : Difference::LosesDefinition, OldEvent,
          NewEvent, What};
}

} // namespace mirfix
