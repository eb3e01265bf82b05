#include "tool/interpreter/Memory.h"

namespace mirfix {

void Memory::reset(const InputSource &NewSource) {
  Source = &NewSource;
  clobber(~0U, 0);
}

void Memory::clobber(unsigned Which, uint64_t Cause) {
  for (auto [Index, Space] : enumerate(Spaces)) {
    if (!(Which >> Index & 1))
      continue;
    // Constant memory is a part of global memory that stores do not reach.
    bool IsConstant =
        static_cast<AddressSpace>(Index) == AddressSpace::Constant;
    Space.Version = mix(Cause, IsConstant ? 0 : Index);
    Space.Written.clear();
  }
}

/// Never one of DenseMap's reserved keys, which have the top bit set.
uint64_t Memory::keyOf(Place Word) {
  uint64_t Lane = Word.Space == AddressSpace::Private ? Word.Lane : 0;
  return (Word.Address >> 2) ^ Lane << 56;
}

Memory::Place Memory::nextWord(Place Word) {
  bool IsNarrow =
      Word.Space == AddressSpace::Local || Word.Space == AddressSpace::Private;
  uint64_t Next = Word.Address + 4;
  return {Word.Space, Word.Lane,
          IsNarrow ? Make_64(Hi_32(Word.Address), Next) : Next};
}

WordBits Memory::wordAt(Place Word) const {
  const Contents &Space = Spaces[static_cast<unsigned>(Word.Space)];
  uint64_t Key = keyOf(Word);
  if (auto Found = Space.Written.find(Key); Found != Space.Written.end())
    return Found->second;
  return {Source->drawShared(Key ^ Space.Version << 1), 0};
}

WideBits Memory::twoWordsAt(Place From, unsigned Bytes) const {
  WordBits Lo = wordAt(From), Hi;
  if (From.Address % 4 + Bytes > 4)
    Hi = wordAt(nextWord(From));
  return {Make_64(Hi.Value, Lo.Value), Make_64(Hi.Unknown, Lo.Unknown)};
}

WordBits Memory::load(Place From, unsigned Bytes) const {
  WideBits Words = twoWordsAt(From, Bytes);
  unsigned Shift = From.Address % 4 * 8;
  uint32_t Mask = maskTrailingOnes<uint32_t>(Bytes * 8);
  return {Lo_32(Words.Value >> Shift) & Mask,
          Lo_32(Words.Unknown >> Shift) & Mask};
}

void Memory::store(Place To, unsigned Bytes, WordBits Value) {
  WideBits Words = twoWordsAt(To, Bytes);
  unsigned Shift = To.Address % 4 * 8;
  uint64_t Mask = maskTrailingOnes<uint64_t>(Bytes * 8) << Shift;
  auto Merge = [&](uint64_t Old, uint64_t New) {
    return (Old & ~Mask) | (New << Shift & Mask);
  };
  Words = {Merge(Words.Value, Value.Value),
           Merge(Words.Unknown, Value.Unknown)};

  DenseMap<uint64_t, WordBits> &Written =
      Spaces[static_cast<unsigned>(To.Space)].Written;
  Written[keyOf(To)] = {Lo_32(Words.Value), Lo_32(Words.Unknown)};
  if (Hi_32(Mask))
    Written[keyOf(nextWord(To))] = {Hi_32(Words.Value), Hi_32(Words.Unknown)};
}

} // namespace mirfix
