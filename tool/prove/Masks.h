// Lane masks as conditions. A scalar word that holds half of a mask is the
// Ballot of a condition, logic on such words is logic on the conditions, and a
// lane that reads its own bit gets the condition back.

#ifndef MIRFIX_TOOL_PROVE_MASKS_H
#define MIRFIX_TOOL_PROVE_MASKS_H

#include "tool/prove/Normaliser.h"

namespace mirfix::proof {

class Masks {
public:
  Masks(Graph &G, Normaliser &Rules);

  Val ballot(Cond Lanes, unsigned Half);
  /// The lane's bit of a word. It is right for the lanes of that half.
  Cond bitOf(Val Word, unsigned Half);
  Cond ownBit(Val Low, Val High);
  /// Which half of a mask the word seems to be. Any scalar may be taken for
  /// one.
  std::optional<unsigned> halfOf(Val Word, unsigned Level = 0) const;

  /// Whether some lane has the condition. That this lane does is one way.
  Cond inAnyLane(Cond Lanes);
  Cond isLane(unsigned Number);
  Cond isNamedBy(Val Number);
  /// At least one lane is.
  Cond activeOnEntry() const { return ActiveOnEntry; }

  /// These two take words that are the same in all lanes if the wave is on
  /// Path, and their results hold only there.
  Val applyToScalars(Primitive Op, Val A, Val B, Val C, Cond Path);
  Cond areZero(Val Low, Val High, Cond Path);

private:
  Cond inHalf(unsigned Half) const { return Half ? IsUpper : ~IsUpper; }
  Cond findBit(Val Word, unsigned Half);

  Graph &G;
  Normaliser &Rules;
  SmallVector<Cond, 6> LaneBits;
  Cond IsUpper = Never, ActiveOnEntry;
  DenseMap<uint64_t, Cond> Bits;
  unsigned Depth = 0;
};

} // namespace mirfix::proof

#endif
