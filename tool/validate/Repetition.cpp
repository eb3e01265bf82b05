#include "tool/validate/Repetition.h"

namespace mirfix {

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
