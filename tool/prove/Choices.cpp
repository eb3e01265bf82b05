#include "tool/prove/Choices.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix::proof {

/// DenseMap reserves the greatest keys.
static uint64_t keyOf(const Choices::Use &Made) { return Made.Key >> 1; }

bool Choices::hasUndefinedArm(Val V, Cond Care) {
  Arms Parts;
  if (mayBeUndefined(V))
    G.split(V, Care, Parts);
  return any_of(Parts,
                [&](const Arm &Part) { return G.isUndefined(Part.Holds); });
}

void Choices::note(const Use &Made) {
  Arms Parts;
  G.split(Made.Holds, Made.Care, Parts);
  unsigned NumDefined = count_if(Parts, [&](const Arm &Part) {
    return !G[Part.Holds].isFrom(Source::Junk);
  });
  if (!NumDefined)
    return JunkByKey[keyOf(Made)].Values.push_back(Made.Holds);
  for (const Arm &Part : Parts)
    MergesByArm[Part.Holds].push_back({Made, NumDefined});
}

Val Choices::pickWhole(const Use &Made) {
  if (auto Found = JunkByKey.find(keyOf(Made)); Found != JunkByKey.end()) {
    Queue &Junk = Found->second;
    Val Next =
        Junk.Values[std::min<size_t>(Junk.Next++, Junk.Values.size() - 1)];
    if (G[Next].IsUniform || !Made.IsScalar)
      return Next;
  }
  return G.newSymbol(Source::Choice, Made.IsScalar);
}

Val Choices::pick(const Use &Made) {
  if (Made.Holds == Undefined)
    return pickWhole(Made);
  if (G[Made.Holds].Is != Form::Merge)
    return Made.Holds;
  Arms Parts;
  G.split(Made.Holds, Made.Care, Parts);
  auto IsUndefined = [](const Arm &Part) { return Part.Holds == Undefined; };
  if (none_of(Parts, IsUndefined))
    return G.merge(Parts);
  Arms Defined = Parts;
  erase_if(Defined, IsUndefined);
  if (Defined.empty())
    return pickWhole(Made);

  Val Best = NoValue, Newest = std::ranges::max(Defined, {}, &Arm::Holds).Holds;
  int BestScore = -1;
  for (const auto &[Other, NumDefined] : MergesByArm[Newest]) {
    int Score = 4 * (NumDefined == Defined.size()) +
                2 * (Other.Key == Made.Key) + (Other.Care == Made.Care);
    if (!G.Work.spend() || Score <= BestScore ||
        (Made.IsScalar &&
         !(Other.IsScalar && G.Conds.implies(Made.Care, Other.Care))) ||
        any_of(Defined, [&](const Arm &Part) {
          return G.within(Other.Holds, Part.Where) != Part.Holds;
        }))
      continue;
    Best = Other.Holds;
    BestScore = Score;
  }
  if (Best)
    return G.within(Best, Made.Care);
  // One arm of a scalar may be the same in all lanes only on its own path.
  Val Filler = G[Newest].IsUniform || !Made.IsScalar ? Newest : pickWhole(Made);
  for (Arm &Part : Parts)
    if (IsUndefined(Part))
      Part.Holds = Filler;
  return G.merge(Parts);
}

void Choices::forget() {
  JunkByKey.clear();
  MergesByArm.clear();
}

} // namespace mirfix::proof
