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
        any_of(ArrayRef(P.Steps).slice(Block.Begin, Block.Exit - Block.Begin),
               [&](const Step &Each) {
                 return Ends(Each) &&
                        P.Listing[Each.Origin].Is != ListingEntry::Label;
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

/// The scalars come first, since a counter is most often among them.
template <typename Body> bool RepetitionFinder::allWords(Body Visit) const {
  const Program &P = Running.program();
  for (bool IsVector : {false, true})
    for (uint32_t Index = 0; Index < (IsVector ? P.NumVectors : P.NumScalars);
         ++Index)
      for (unsigned Lane = 0; Lane < (IsVector ? P.WaveSize : 1); ++Lane)
        if (!Visit(Running.registers().lane(Slot{Index, IsVector}, Lane)))
          return false;
  return true;
}

void RepetitionFinder::leftBlock(unsigned, unsigned To) {
  if (Repeated)
    return;
  const WordBits *Next = Words.data();
  if (Block == To && NumOutsideChanges == Running.numOutsideChanges() &&
      allWords([&](WordBits Now) {
        WordBits Then = *Next++;
        return Now.ones() == Then.ones() && Now.Unknown == Then.Unknown;
      }))
    Repeated = To;
  if (++NumBlocks < NextSnapshot)
    return;
  NextSnapshot *= 2;
  Block = To;
  NumOutsideChanges = Running.numOutsideChanges();
  Words.clear();
  allWords([&](WordBits Now) {
    Words.push_back(Now);
    return true;
  });
}

} // namespace mirfix
