#include "tool/interpreter/Memory.h"

namespace mirfix {

void Memory::reset(const Setup &NewSetup) {
  With = NewSetup;
  With.Arguments &= ~3U;
  NumChanges = NumClobbers = 0;
  RowOfWord.clear();
  Rows.clear();
  for (Contents &Space : Spaces) {
    Space.Version = 0;
    Space.Written.clear();
  }
}

void Memory::clobber(unsigned Which) {
  ++NumChanges;
  ++NumClobbers;
  for (auto [Index, Space] : enumerate(Spaces))
    if (Which >> Index & 1) {
      Space.Version = mix(0, NumClobbers);
      Space.Written.clear();
    }
}

void Memory::releaseFrom(uint32_t Address) {
  if (Address < With.FrameEnd)
    for (auto [Word, Index] : RowOfWord)
      if (Word * 4 >= std::max(Address, With.Objects))
        Rows[Index].fill(With.Uninitialised);
}

/// Never one of DenseMap's reserved keys, which have the top bit set.
uint64_t Memory::keyOf(Place Word) {
  uint64_t Lane = Word.Space == AddressSpace::Private ? Word.Lane : 0;
  return (Word.flat() >> 2) ^ Lane << 56;
}

WordBits Memory::firstValueOf(Place Word, uint64_t Version) const {
  if (isInFrame(Word) && Word.Address >= With.Objects)
    return With.Uninitialised;
  if (std::optional<uint32_t> Given = With.Source->givenWord(Word.flat()))
    return {*Given, 0};
  return {
      With.Source->drawShared(keyOf(Word) ^ Version << 1, Hi_32(Word.flat())),
      0};
}

WordBits Memory::wordAt(Place Word, bool IsInvariant) const {
  if (isInFrame(Word)) {
    auto Found = RowOfWord.find(Word.Address / 4);
    return Found == RowOfWord.end() ? firstValueOf(Word, 0)
                                    : Rows[Found->second][Word.Lane];
  }
  if (Word.Space == AddressSpace::Global &&
      Surroundings::mayBeConstant(Word.Address))
    if (std::optional<uint32_t> Value =
            With.Around->constantAt(Word.Address, firstValueOf(Word, 0).Value))
      return {*Value, 0};
  if (IsInvariant ||
      (With.Invariant && With.Invariant->contains(Word.flat() / 4)))
    return firstValueOf(Word, 0);
  const Contents &Space = Spaces[static_cast<unsigned>(Word.Space)];
  auto Found = Space.Written.find(keyOf(Word));
  return Found == Space.Written.end() ? firstValueOf(Word, Space.Version)
                                      : Found->second;
}

void Memory::setWord(Place Word, WordBits Value) {
  if (!isInFrame(Word)) {
    Spaces[static_cast<unsigned>(Word.Space)].Written[keyOf(Word)] = Value;
    return;
  }
  auto [Found, IsNew] = RowOfWord.try_emplace(Word.Address / 4, Rows.size());
  if (IsNew)
    for (auto [Lane, Each] : enumerate(Rows.emplace_back()))
      Each = firstValueOf({Word.Space, unsigned(Lane), Word.Address}, 0);
  Rows[Found->second][Word.Lane] = Value;
}

WordBits Memory::load(Place From, unsigned Bytes, bool IsInvariant) const {
  unsigned Skipped = From.Address % 4;
  From.Address -= Skipped;
  return partOf(joined(wordAt(From, IsInvariant),
                       Skipped + Bytes > 4 ? wordAt(From.plus(4), IsInvariant)
                                           : WordBits()),
                Skipped * 8, Bytes);
}

WordBits Memory::store(Place To, unsigned Bytes, WordBits Value) {
  unsigned Shift = To.Address % 4 * 8;
  To.Address -= Shift / 8;
  uint64_t Mask = maskTrailingOnes<uint64_t>(Bytes * 8) << Shift;
  WideBits Old = joined(wordAt(To, false),
                        Hi_32(Mask) ? wordAt(To.plus(4), false) : WordBits());
  auto Merge = [&](uint64_t Was, uint64_t New) {
    return (Was & ~Mask) | (New << Shift & Mask);
  };
  WideBits New = {Merge(Old.Value, Value.Value),
                  Merge(Old.Unknown, Value.Unknown)};
  NumChanges += New.ones() != Old.ones() || New.Unknown != Old.Unknown;
  setWord(To, partOf(New, 0, 4));
  if (Hi_32(Mask))
    setWord(To.plus(4), partOf(New, 32, 4));
  return partOf(Old, Shift, Bytes);
}

} // namespace mirfix
