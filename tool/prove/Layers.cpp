#include "tool/prove/Layers.h"

namespace mirfix::proof {

Layers::Layers(Graph &G, const Program &P, bool IsFirstVersion,
               unsigned NumExtra)
    : G(G), NumScalars(P.NumScalars), IsFirstVersion(IsFirstVersion), All(1),
      Tops(P.NumScalars + P.NumVectors + NumExtra), Initial(Tops.size()) {
  All.reserve(2 * P.Steps.size());
  History.reserve(2 * P.Steps.size());
}

Val Layers::undefined(bool IsUniform) {
  return IsFirstVersion ? Undefined : G.newSymbol(Source::Junk, IsUniform);
}

Val Layers::initial(Slot S) {
  Val &Holds = Initial[indexOf(S)];
  if (Holds)
    return Holds;
  if (!isPhysical(S))
    return Holds = undefined(!S.IsVector);
  return Holds = G.symbol(Source::Register, wordOf(S), !S.IsVector,
                          S == slot::Scc ? 1 : UINT32_MAX);
}

/// The values of the layers that show within Care, each of them once.
Arms Layers::findVisible(Slot S, State Then, Cond Care) {
  Arms Visible;
  Cond Whole = Care;
  for (; Then && Care != Never && G.Work.spend(); Then = All[Then].Below) {
    auto [Holds, Where, Below] = All[Then];
    Cond Here = G.Conds.both(Care, Where);
    if (Here == Never)
      continue;
    Visible.push_back({Holds, Here});
    Care = Here == Care ? Never : G.Conds.both(Care, ~Where);
  }
  if (Care != Never)
    Visible.push_back({initial(S), Care});
  if (Visible.size() > 1 &&
      all_equal(map_range(Visible, std::mem_fn(&Arm::Holds))))
    return {{Visible[0].Holds, Whole}};
  G.uniteEqualArms(Visible);
  return Visible;
}

Val Layers::trim(ArrayRef<Arm> Visible) {
  Arms Parts;
  for (auto [Holds, Where] : Visible)
    G.split(Holds ? Holds : G.newSymbol(Source::Other, false), Where, Parts);
  return G.merge(Parts);
}

Val Layers::read(Slot S, State Then, Cond Care) {
  if (const Layer &Top = All[Then]; Top.Holds && !G[Top.Holds].isChoice() &&
                                    Care != Never &&
                                    G.Conds.implies(Care, Top.Where))
    return Top.Holds;
  return trim(findVisible(S, Then, Care));
}

/// The shape of a trimmed choice depends on how often it was trimmed, and a
/// version with fewer copies must get the same nodes. So a choice stays whole
/// if it is the only value, and what is no value stays in layers of its own.
void Layers::copy(Slot To, Slot From, Cond Care) {
  Arms Values;
  for (Arm Part : findVisible(From, stateOf(From), Care))
    if (Part.Holds && !G.isUndefined(Part.Holds)) {
      Values.push_back(Part);
    } else {
      write(To, Part.Holds, Part.Where);
      Care = G.Conds.both(Care, ~Part.Where);
    }
  write(To, Values.size() == 1 ? Values[0].Holds : trim(Values), Care);
}

void Layers::write(Slot S, Val Holds, Cond Where) {
  if (S == slot::Zero || Where == Never)
    return;
  State &Top = Tops[indexOf(S)];
  History.push_back({S, Where, Top});
  while (Top && G.Conds.implies(All[Top].Where, Where))
    Top = All[Top].Below;
  All.push_back({Holds, Where, Top});
  Top = All.size() - 1;
}

void Layers::undoFrom(size_t NumWrites) {
  for (; History.size() > NumWrites; History.pop_back())
    Tops[indexOf(History.back().To)] = History.back().Before;
}

} // namespace mirfix::proof
