#include "tool/validate/Repetition.h"

namespace mirfix {

BitVector findBlocksThatMayEnd(const Program &P) {
  std::vector<SmallVector<unsigned, 2>> Predecessors(P.Blocks.size());
  SmallVector<unsigned> Work;
  auto Ends = [](const Step &Each) {
    const auto *Event = std::get_if<step::Event>(&Each.Does);
    return Event ? Event->ends()
                 : std::holds_alternative<step::EndIfZero>(Each.Does);
  };
  for (auto [Index, Block] : enumerate(P.Blocks)) {
    for (unsigned Successor : Block.Successors)
      Predecessors[Successor].push_back(Index);
    // The last block has an end to fall off, whether or not it can.
    if (Block.Successors.empty() ||
        any_of(P.stepsBeforeExit(Block), [&](const Step &Each) {
          return Ends(Each) && P.Listing[Each.Origin].Is != ListingEntry::Label;
        }))
      Work.push_back(Index);
  }
  BitVector Found(P.Blocks.size());
  while (!Work.empty())
    if (unsigned Block = Work.pop_back_val(); !Found[Block]) {
      Found.set(Block);
      append_range(Work, Predecessors[Block]);
    }
  return Found;
}

/// The scalars come first, and then each lane of each vector.
WordBits RepetitionFinder::wordAt(size_t Index) const {
  const Program &P = Running.program();
  if (Index < P.NumScalars)
    return Running.registers().scalar(Slot{uint32_t(Index), false});
  Index -= P.NumScalars;
  return Running.registers().lane(
      Slot{uint32_t(Index >> Log2_32(P.WaveSize)), true},
      Index & (P.WaveSize - 1));
}

/// The search starts at the word that differed last time, which is mostly a
/// loop's counter and differs again.
bool RepetitionFinder::isAsInSnapshot() {
  for (size_t Left = Words.size(); Left; --Left) {
    WordBits Now = wordAt(Telling), Then = Words[Telling];
    if (Now.ones() != Then.ones() || Now.Unknown != Then.Unknown)
      return false;
    if (++Telling == Words.size())
      Telling = 0;
  }
  return true;
}

void RepetitionFinder::leftBlock(unsigned, unsigned To) {
  if (Repeated)
    return;
  if (Block == To && NumOutsideChanges == Running.numOutsideChanges() &&
      isAsInSnapshot())
    Repeated = To;
  if (++NumBlocks < NextSnapshot)
    return;
  NextSnapshot *= 2;
  Block = To;
  NumOutsideChanges = Running.numOutsideChanges();
  const Program &P = Running.program();
  Words.resize(P.NumScalars + size_t(P.NumVectors) * P.WaveSize);
  for (auto [Index, Word] : enumerate(Words))
    Word = wordAt(Index);
}

} // namespace mirfix
