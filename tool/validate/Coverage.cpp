#include "tool/validate/Coverage.h"

#include "tool/validate/DeadCode.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

Coverage::Coverage(const Program &P, const BitVector &Changed)
    : P(P), Wanted(Changed), Reached(Changed.size()) {
  for (unsigned Entry : Changed.set_bits())
    Wanted[Entry] = P.Listing[Entry].Is != ListingEntry::Label;
}

bool Coverage::add(const BitVector &Entries) {
  bool IsNew = Entries.test(Reached);
  Reached |= Entries;
  return IsNew;
}

void Coverage::excuseDeadCode() {
  if (!numMissed() || std::exchange(HasExcused, true))
    return;
  Wanted.reset(findDeadCode(P).reset(Reached));
}

BitVector Coverage::missed() const {
  BitVector Missed = Wanted;
  return Missed.reset(Reached);
}

std::string Coverage::describeMissed() const {
  constexpr size_t MostRanges = 4;
  // A range goes on until something is reached.
  SmallVector<std::pair<unsigned, unsigned>> Ranges;
  unsigned Last = 0;
  BitVector Missed = missed();
  for (unsigned Entry : Missed.set_bits()) {
    unsigned Line = P.Listing[Entry].Line;
    if (!Line)
      continue;
    if (Ranges.empty() || Reached.find_first_in(Last, Entry) >= 0)
      Ranges.emplace_back(Line, Line);
    Ranges.back().second = Line;
    Last = Entry;
  }
  SmallVector<std::string> Parts;
  for (auto [From, To] : ArrayRef(Ranges).take_front(MostRanges))
    Parts.push_back(utostr(From) + (From == To ? "" : "-" + utostr(To)));
  if (Ranges.size() > MostRanges)
    Parts.push_back("...");
  return Parts.empty() ? "" : P.Path + ":" + join(Parts, ", ");
}

} // namespace mirfix
