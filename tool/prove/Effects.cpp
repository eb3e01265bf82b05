#include "tool/prove/Effects.h"

#include "tool/prove/Actions.h"

namespace mirfix::proof {

Val Effects::perform(Action Made, bool IsFirstVersion) {
  noteAim(Made, IsFirstVersion);
  if (IsFirstVersion)
    return match(std::move(Made));
  List.push_back({std::move(Made), G.newSymbol(Source::Other, true)});
  return List.back().Name;
}

/// A goal about the action's conditions is not limited to its path.
static bool holds(Attempt &A, const Goal &Wanted, const Action &New) {
  return A.Equal.holds(Wanted.Old, Wanted.New, Wanted.Care,
                       Wanted.Care == Always ? Always : New.Path, Wanted.Width);
}

/// One at the very same address is taken to be it.
std::optional<size_t> Effects::findPartner(const Action &Old) {
  constexpr size_t MostMoved = 512, MostTried = 16;
  size_t End = std::min(List.size(), FirstOpen + MostMoved), NumTried = 0;
  for (bool WantsSameNodes : {true, false})
    for (size_t I = FirstOpen; I < End && G.Work.spend(); ++I) {
      const Action &New = List[I].New;
      if (List[I].Old || (WantsSameNodes && (Old.Address != New.Address ||
                                             Old.Lanes != New.Lanes)))
        continue;
      auto Goals = goalsFor(G, Old, New);
      if (!Goals || (!WantsSameNodes && ++NumTried > MostTried))
        continue;
      if (all_of(*Goals, [&](const Goal &Each) { return holds(A, Each, New); }))
        return I;
      if (WantsSameNodes) {
        reportMismatch(Old, New);
        return std::nullopt;
      }
    }
  if (FirstOpen < List.size())
    reportMismatch(Old, List[FirstOpen].New);
  else
    A.fail(
        {"it happens only before", Old.Origin, std::nullopt, true, Old.Lanes});
  return std::nullopt;
}

void Effects::reportMismatch(const Action &Old, const Action &New) {
  auto Goals = goalsFor(G, Old, New);
  if (!Goals)
    return A.fail({"the next effects are of different kinds", Old.Origin,
                   New.Origin, true, G.Conds.either(Old.Lanes, New.Lanes)});
  for (const Goal &Each : *Goals)
    if (auto [Was, Is, Care, Width] = Each; !holds(A, Each, New))
      return A.fail(
          {Care == Always      ? "its lanes may differ"
           : Is == New.Address ? "its address may differ"
                               : "a value may differ",
           Old.Origin, New.Origin, true,
           A.Deeper ? A.Equal.whereUnequal(Was, Is, Care, Width) : Never,
           A.Deeper ? A.Equal.whereUnequalBegins(Was, Is, Care) : Never});
  A.fail({"it has moved too far", Old.Origin, New.Origin});
}

/// Advice that has no partner may have been added.
void Effects::skipSettled(size_t End) {
  auto IsAdvice = [](const step::Event *Event) {
    return Event && Event->Is == step::Event::Advice && !Event->Clobbers;
  };
  while (FirstOpen < End &&
         (List[FirstOpen].Old || IsAdvice(List[FirstOpen].New.Event)))
    ++FirstOpen;
}

Val Effects::match(Action Old) {
  std::optional<size_t> Found = findPartner(Old);
  if (!Found)
    return G.Zero;
  Listed &Partner = List[*Found];
  auto MayPass = [&](const Action &Other) {
    if (G.Work.spend() && !areIndependent(A, Old, Other))
      A.fail({"it has changed places with something that it may depend on",
              Old.Origin, Partner.New.Origin, true});
  };
  for (size_t I = *Found + 1; I < EndOfPaired; ++I)
    if (const std::optional<Action> &Earlier = List[I].Old)
      MayPass(*Earlier);
  for_each(Partner.Overtaken, MayPass);
  if (uint8_t Ordered = A.storesOrderedBefore(Old.Origin);
      Ordered && (*Found < EndOfPaired ||
                  A.UnfinishedStores[Partner.New.Origin] & Ordered))
    A.fail({"a store before it may be unfinished", Old.Origin,
            Partner.New.Origin});
  Partner.Old = std::move(Old);
  EndOfPaired = std::max(EndOfPaired, *Found + 1);
  skipSettled(EndOfPaired);
  return Partner.Name;
}

Val Effects::memoryAt(unsigned Position) {
  Val &Memory = Memories[Position];
  return Memory ? Memory : Memory = G.newSymbol(Source::Other, true);
}

/// Each lane has a private space of its own, which a flat address may be in.
Val Effects::valueOf(const Action &Load, Val Memory) {
  if (!Load.Access)
    return Memory;
  const step::Access &Access = *Load.Access;
  bool IsUniform = !Access.IsPerLane || Memory == G.Zero;
  return G.add({.Is = Form::Load,
                .IsUniform = IsUniform,
                .Arguments = {Memory, Load.Address},
                .Number = Access.Bytes | unsigned(Access.Space) << 8 |
                          unsigned(IsUniform) << 16,
                .Possible = lowBitMask(8 * Access.Bytes)});
}

/// Memory that never changes is named by 0, and none in particular by 1.
Val Effects::load(const Action &Load, bool IsFirstVersion) {
  noteAim(Load, IsFirstVersion);
  if (Load.Access && Load.Rules->IsInvariant &&
      Load.Access->Space == AddressSpace::Global) {
    // The second version may have lost the promise.
    Val End = G.size(), Constant = valueOf(Load, G.Zero);
    auto Found = IsFirstVersion && Constant >= End
                     ? Loads.find(valueOf(Load, G.One))
                     : Loads.end();
    return Found == Loads.end() ? Constant : Found->second.front().Holds;
  }
  if (IsFirstVersion)
    return matchLoad(Load);
  Val Holds = valueOf(Load, memoryAt(List.size()));
  Loads[valueOf(Load, G.One)].push_back({unsigned(List.size()), Holds});
  return Holds;
}

/// Of the second version's loads at that address, the one that most likely is
/// this one. Null if none may be.
Effects::Loaded *Effects::findPartner(const Action &Load,
                                      MutableArrayRef<Loaded> Others) {
  // From here on, memory holds the same for this load in the second version,
  // but for the effects that have no partner yet.
  size_t Earliest = EndOfPaired;
  auto MayBeAt = [&](size_t Position) {
    for (; Earliest > Position && G.Work.spend(); --Earliest)
      if (const std::optional<Action> &Made = List[Earliest - 1].Old;
          Made && !areIndependent(A, Load, *Made))
        return false;
    return true;
  };
  Loaded *Next =
      std::ranges::lower_bound(Others, EndOfPaired, {}, &Loaded::Position);
  Loaded *Best = Next == Others.end() ? nullptr : Next;
  if (Best && Best->Position == FirstOpen && !Best->IsTaken)
    return Best;
  for (Loaded &Other : reverse(make_range(Others.begin(), Next))) {
    if (!MayBeAt(Other.Position) || (Other.IsTaken && Best))
      break;
    Best = &Other;
  }
  // Among the later ones that read the same memory, one may still be free.
  if (Best == Next)
    while (Best->IsTaken && Best + 1 != Others.end() &&
           Best[1].Position == Best->Position)
      ++Best;
  return Best;
}

Val Effects::matchLoad(const Action &Load) {
  auto Found = Loads.find(valueOf(Load, G.One));
  Loaded *Partner =
      Found == Loads.end() ? nullptr : findPartner(Load, Found->second);
  if (!Partner)
    return valueOf(Load, FirstOpen == EndOfPaired
                             ? memoryAt(FirstOpen)
                             : G.newSymbol(Source::Other, true));
  Partner->IsTaken = true;
  for (size_t I = FirstOpen; I < Partner->Position && G.Work.spend(); ++I)
    if (!List[I].Old)
      List[I].Overtaken.push_back(Load);
  return Partner->Holds;
}

void Effects::noteAim(const Action &Made, bool IsFirstVersion) {
  if (!Made.Access || !Made.Rules->StackObject || Made.Access->IsContinuation)
    return;
  const StackFrame &Frame = A.side(IsFirstVersion).Frame;
  (IsFirstVersion ? OldAims : NewAims)
      .push_back({A.Rules.apply(Primitive::Low, Made.Address),
                  &Frame.Objects[*Made.Rules->StackObject], Made.Lanes,
                  Made.Path, Made.Origin});
}

/// An access may miss its object only if one of the first version does too.
void Effects::checkAims() {
  std::ranges::stable_sort(OldAims, {}, &Aimed::Offset);
  for (const Aimed &New : NewAims) {
    auto Excuses = [&](const Aimed &Old) {
      return G.Work.spend() && Old.Object->Offset == New.Object->Offset &&
             Old.Object->Size == New.Object->Size &&
             A.Equal.holds(Old.Lanes, Always, New.Lanes, New.Path) &&
             A.Equal.holds(Old.Offset, New.Offset, New.Lanes, New.Path);
    };
    if (New.Object->Size &&
        none_of(
            std::ranges::equal_range(OldAims, New.Offset, {}, &Aimed::Offset),
            Excuses) &&
        none_of(OldAims, Excuses))
      return A.fail(
          {"it may miss its stack object", std::nullopt, New.Origin, true});
  }
}

void Effects::finishSegment() {
  skipSettled(List.size());
  if (FirstOpen < List.size())
    A.fail({"it happens only after", std::nullopt, List[FirstOpen].New.Origin,
            true, List[FirstOpen].New.Lanes});
  if (!A.hasFailed())
    checkAims();
  List.clear();
  Memories.clear();
  Loads.clear();
  OldAims.clear();
  NewAims.clear();
  FirstOpen = EndOfPaired = 0;
}

} // namespace mirfix::proof
