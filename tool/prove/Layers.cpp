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

Val Layers::read(Slot S, State Then, Cond Care) {
  if (Care == Never)
    return G.Zero;
  if (!Then)
    return initial(S);
  if (const Layer &Top = All[Then];
      Top.Holds && G.Conds.implies(Care, Top.Where))
    return Care == Top.Where ? Top.Holds : G.within(Top.Holds, Care);
  Arms Parts;
  for (; Then && Care != Never && G.Work.spend(); Then = All[Then].Below) {
    auto [Holds, Where, Below] = All[Then];
    Cond Here = G.Conds.both(Care, Where);
    if (Here == Never)
      continue;
    G.split(Holds ? Holds : G.newSymbol(Source::Other, false), Here, Parts);
    Care = G.Conds.both(Care, ~Where);
  }
  if (Care != Never)
    Parts.push_back({initial(S), Care});
  return G.merge(Parts);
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
