#include "tool/validate/Changes.h"

#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

struct Range {
  unsigned Begin, End;
};

/// Pairs entries of equal shape, in order. An optimal diff would take quadratic
/// time on a long function. This one skips to the nearest place where several
/// entries in a row agree, then fills the gap with shorter matches.
class Aligner {
public:
  Aligner(const Program &Before, const Program &After)
      : Before(Before), After(After) {
    align({0, unsigned(Before.Listing.size())},
          {0, unsigned(After.Listing.size())}, 4);
  }

  std::vector<std::pair<unsigned, unsigned>> Pairs;

private:
  /// Sorted pairs of a run's hash and its position.
  using RunIndex = std::vector<std::pair<uint64_t, unsigned>>;

  static uint64_t hashOfRun(const Program &P, unsigned At, unsigned Length);
  std::pair<unsigned, unsigned> nearestMatch(Range Old, Range New,
                                             unsigned Length,
                                             const RunIndex &Runs) const;
  void align(Range Old, Range New, unsigned Length);

  const Program &Before, &After;
};

uint64_t Aligner::hashOfRun(const Program &P, unsigned At, unsigned Length) {
  uint64_t Hash = 0;
  for (const ListingEntry &Entry : ArrayRef(P.Listing).slice(At, Length))
    Hash = mix(Hash, Entry.Shape);
  return Hash;
}

/// The ends of the ranges if there is none.
std::pair<unsigned, unsigned>
Aligner::nearestMatch(Range Old, Range New, unsigned Length,
                      const RunIndex &Runs) const {
  std::pair Best(Old.End, New.End);
  for (unsigned I = Old.Begin;
       I + Length <= Old.End && I + New.Begin < Best.first + Best.second; ++I) {
    uint64_t Hash = hashOfRun(Before, I, Length);
    auto Found = lower_bound(Runs, std::pair(Hash, New.Begin));
    if (Found != Runs.end() && Found->first == Hash &&
        I + Found->second < Best.first + Best.second)
      Best = {I, Found->second};
  }
  return Best;
}

void Aligner::align(Range Old, Range New, unsigned Length) {
  RunIndex Runs;
  while (Old.Begin < Old.End && New.Begin < New.End) {
    if (Before.Listing[Old.Begin].Shape == After.Listing[New.Begin].Shape) {
      Pairs.emplace_back(Old.Begin++, New.Begin++);
      continue;
    }
    if (Runs.empty()) {
      for (unsigned J = New.Begin; J + Length <= New.End; ++J)
        Runs.emplace_back(hashOfRun(After, J, Length), J);
      sort(Runs);
    }
    auto [I, J] = nearestMatch(Old, New, Length, Runs);
    if (Length > 1)
      align({Old.Begin, I}, {New.Begin, J}, Length / 2);
    Old.Begin = I;
    New.Begin = J;
  }
}

ArrayRef<unsigned> namesOf(const Program &P, unsigned Entry) {
  const ListingEntry &E = P.Listing[Entry];
  return ArrayRef(P.Names).slice(E.FirstName, E.EndName - E.FirstName);
}

} // namespace

ChangedEntries findChanges(const Program &Before, const Program &After) {
  ChangedEntries Found{BitVector(Before.Listing.size(), true),
                       BitVector(After.Listing.size(), true),
                       std::vector<unsigned>(Before.Listing.size(), ~0U)};
  // Two names stand for the same thing if they are first seen in a pair.
  constexpr unsigned Unseen = ~0U;
  std::vector<unsigned> Forward(Before.NumNames, Unseen),
      Backward(After.NumNames, Unseen);
  Aligner Aligned(Before, After);
  for (auto [Old, New] : Aligned.Pairs) {
    bool Same = true;
    for (auto [OldName, NewName] :
         zip(namesOf(Before, Old), namesOf(After, New))) {
      if (Forward[OldName] == Unseen && Backward[NewName] == Unseen) {
        Forward[OldName] = NewName;
        Backward[NewName] = OldName;
      }
      Same &= Forward[OldName] == NewName;
    }
    Found.Partners[Old] = New;
    Found.Before[Old] = !Same;
    Found.After[New] = !Same;
  }
  return Found;
}

} // namespace mirfix
