#include "tool/prove/Lemmas.h"

#include "tool/interpreter/Hash.h"
#include "tool/prove/Smt.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace mirfix::proof {

/// Goes from the newest node down. One that both sides lead to is left open, as
/// it will hardly matter what it is, but for the first few.
Lemmas::Window Lemmas::windowFor(Val Old, Val New, Cond Care,
                                 unsigned MostShared) {
  constexpr unsigned MostOwn = 96, MostAtomsOfCare = 24;
  enum : uint8_t { OfOld = 1, OfNew = 2 };
  std::map<Val, uint8_t, std::greater<>> Reached = {{Old, OfOld}, {New, OfNew}};
  SmallVector<unsigned> Atoms = G.Conds.variablesOf(Care);
  Window Found{.Care = Atoms.size() > MostAtomsOfCare ? Always : Care};
  if (Found.Care == Care)
    for (unsigned Variable : Atoms)
      Reached.try_emplace(G.atomOf(Variable));
  unsigned NumOwn = 0, NumShared = 0;
  for (auto [V, From] : Reached) {
    const Expr &E = G[V];
    bool IsOwn = From == OfOld || From == OfNew;
    bool IsHard = E.is(Primitive::Mul) || E.is(Primitive::UDiv);
    bool IsOpen = !hasSmtDefinition(E) || (IsHard && !IsOwn);
    if (!IsOpen && E.Is != Form::Constant &&
        (IsOwn ? ++NumOwn > MostOwn : ++NumShared > MostShared)) {
      IsOpen = true;
      Found.IsComplete = false;
    }
    Found.Nodes.emplace_back(V, IsOpen);
    if (IsOpen)
      continue;
    for (Val Argument : E.Arguments)
      if (Argument)
        Reached[Argument] |= From;
    for (unsigned Variable : G.Conds.variablesOf(E.Where))
      Reached[G.atomOf(Variable)] |= From;
  }
  std::ranges::reverse(Found.Nodes);
  return Found;
}

bool Lemmas::differInSamples(const Window &In, Val Old, Val New) {
  constexpr unsigned Rounds = 8;
  SmallVector<uint64_t> Constants;
  for (Val V : make_first_range(In.Nodes))
    if (std::optional<uint64_t> Bits = G.constantIn(V))
      Constants.push_back(*Bits);
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    if (!G.Work.spend(8 * In.Nodes.size()))
      return true;
    Samples Own(G, Round, Constants);
    Own.favour(In.Care);
    for (auto [V, IsOpen] : In.Nodes)
      IsOpen ? Own.addOpen(V) : Own.add(V);
    if (Own.whereDiffer(Old, New) & Own.whereHolds(In.Care))
      return true;
  }
  return false;
}

Solver::Question Lemmas::questionFor(const Window &In, Val Old, Val New) const {
  SmtWriter Out(G);
  for (auto [V, IsOpen] : In.Nodes)
    IsOpen ? Out.declare(V) : Out.define(V, smtDefinition(G, V));
  Out.require(formatv("(and {0} (not (= {1} {2})))", Out.nameOf(In.Care),
                      smtName(Old), smtName(New)));
  return std::move(Out.Asked);
}

bool Lemmas::areEqual(Val Old, Val New, Cond Care) {
  constexpr unsigned WorkLimit = 200'000;
  if (!FailuresLeft || !QuestionsLeft || G.Work.isSpent() ||
      (!hasSmtDefinition(G[Old]) && !hasSmtDefinition(G[New])) ||
      !agreeInSamples(Old, New, Care))
    return false;
  for (unsigned MostShared : {0, 6, 48}) {
    Window In = windowFor(Old, New, Care, MostShared);
    if (!differInSamples(In, Old, New)) {
      --QuestionsLeft;
      auto Reply = Asks.ask(questionFor(In, Old, New), WorkLimit).Is;
      if (Reply == Solver::Answer::Impossible)
        return true;
      if (!--FailuresLeft || !QuestionsLeft ||
          Reply == Solver::Answer::NotKnown)
        break;
    }
    if (In.IsComplete)
      break;
  }
  return false;
}

Samples &Lemmas::sampled() {
  for (; NumSampled < G.size(); ++NumSampled)
    OfAll.add(NumSampled);
  return OfAll;
}

bool Lemmas::agreeInSamples(Val Old, Val New, Cond Care) {
  Arms Parts;
  G.split(Old, Care, Parts);
  Samples &All = sampled();
  return all_of(Parts, [&](const Arm &Was) {
    return Was.Holds == Undefined ||
           !(All.whereDiffer(Was.Holds, New) & All.whereHolds(Was.Where));
  });
}

/// DenseMap reserves the greatest keys.
uint64_t Lemmas::fingerprintOf(Val V) {
  uint64_t Hash = G[V].IsWide;
  for (uint64_t Each : sampled()[V])
    Hash = mix(Hash, Each);
  return Hash >> 1;
}

void Lemmas::offer(Val New) {
  if (IsTaken.try_emplace(New).second)
    ByFingerprint[fingerprintOf(New)].push_back(New);
}

SmallVector<Val> Lemmas::findLookalikes(Val Old) {
  constexpr unsigned Most = 2;
  if (auto Found = IsTaken.find(Old); Found != IsTaken.end()) {
    Found->second = true;
    return {};
  }
  if (!hasSmtDefinition(G[Old]) || G.constantIn(Old))
    return {};
  // Many nodes have one value in all the samples. A comparison is still worth
  // a try, because a different atom would make all conditions differ.
  bool IsFlat = all_equal(sampled()[Old]);
  SmallVector<Val> Others;
  if (!IsFlat || G[Old].Possible == 1)
    for (Val Other : ByFingerprint[fingerprintOf(Old)]) {
      if (Others.size() == Most || !G.Work.spend())
        break;
      if (!IsFlat || (!IsTaken[Other] && !G.constantIn(Other)))
        Others.push_back(Other);
    }
  return Others;
}

} // namespace mirfix::proof
