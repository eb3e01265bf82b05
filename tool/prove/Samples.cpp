#include "tool/prove/Samples.h"

#include "tool/interpreter/Hash.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix::proof {

/// Small numbers, edge cases, modest floats and noise.
uint32_t Samples::arbitrary(uint64_t Random, unsigned Sample) const {
  constexpr uint32_t Edges[] = {0,          0xffffffff, 0x80000000, 0x7fffffff,
                                0x3f800000, 0x7f800000, 0x7fc00000, 0xffff};
  uint32_t Noise = Hi_32(Random);
  if (!Favourites.empty() && Random >> 8 & 1) {
    uint64_t Liked = Favourites[Noise % Favourites.size()];
    return (Random >> 9 & 7 ? Liked : -Liked) + (Random >> 12) % 3 - 1;
  }
  switch (Sample % 2 ? Random % 4 : Sample / 2 % 4) {
  case 0:
    return Noise % (Sample % 3 ? 4 : 67);
  case 1:
    return Random % 64 < 32 ? Edges[Noise % std::size(Edges)]
                            : Noise >> Random % 32;
  case 2:
    return (Noise & 0x81ffffff) + 0x3f000000;
  default:
    return Noise;
  }
}

Samples::Values &Samples::append(Val V) {
  Places[V] = All.size();
  return All.emplace_back();
}

void Samples::add(Val V) {
  const Expr &E = G[V];
  uint64_t Where = whereHolds(E.Where);
  const Values &A = (*this)[E.Arguments[0]], &B = (*this)[E.Arguments[1]],
               &C = (*this)[E.Arguments[2]];
  bool ReadsWide = G[E.Arguments[0]].IsWide;
  uint64_t Salt = mix(mix(E.Number, unsigned(E.Is)), Where);
  for (auto [I, Each] : enumerate(append(V))) {
    if (E.Is == Form::Constant || E.isChoice()) {
      Each = !E.isChoice() ? E.Number : Where >> I & 1 ? A[I] : B[I];
    } else if (E.Is == Form::Operation) {
      Each = evaluateOperation(E, ReadsWide, {A[I], B[I], C[I]});
    } else {
      uint64_t Random = mix(mix(mix(Salt + I, A[I]), B[I]), C[I]);
      Each = E.Is == Form::OwnBit     ? A[I] >> I % 32 & 1
             : E.isFrom(Source::Exec) ? 1
             : E.Possible == 1        ? Random % 4 != 0
                                      : arbitrary(Random, I) & E.Possible;
    }
  }
}

void Samples::addOpen(Val V) {
  auto [Set, Clear] = Wanted.lookup(V);
  for (auto [I, Each] : enumerate(append(V))) {
    uint64_t Random = mix(mix(Seed, V), I);
    Each = (Set | Clear) >> I & 1
               ? Set >> I & 1
               : Make_64(arbitrary(mix(Random, 0), I), arbitrary(Random, I)) &
                     G[V].Possible;
  }
}

void Samples::favour(Cond C) {
  for (unsigned I = 0; I < Count; ++I)
    for (Cond At = C; !At.isConstant();) {
      auto [Variable, IfSet, IfClear, IsUniform] = G.Conds[At.decision()];
      Cond Bad = At.isNegated() ? Always : Never;
      bool IsSet =
          IfClear == Bad || (IfSet != Bad && mix(mix(Seed, Variable), I) & 1);
      Wanted[G.atomOf(Variable)][!IsSet] |= uint64_t(1) << I;
      Cond Next = IsSet ? IfSet : IfClear;
      At = At.isNegated() ? ~Next : Next;
    }
}

uint64_t Samples::whereHolds(Cond C) {
  if (C.isNegated())
    return ~whereHolds(~C);
  if (C == Always)
    return UINT64_MAX;
  if (auto Found = OfDecisions.find(C.Edge); Found != OfDecisions.end())
    return Found->second;
  auto [Variable, IfSet, IfClear, IsUniform] = G.Conds[C.decision()];
  uint64_t Test = whereDiffer(G.atomOf(Variable), NoValue);
  uint64_t Holds = (Test & whereHolds(IfSet)) | (~Test & whereHolds(IfClear));
  return OfDecisions[C.Edge] = Holds;
}

uint64_t Samples::whereDiffer(Val A, Val B) const {
  const Values &First = (*this)[A], &Second = (*this)[B];
  uint64_t Found = 0;
  for (unsigned I = 0; I < Count; ++I)
    Found |= uint64_t(First[I] != Second[I]) << I;
  return Found;
}

} // namespace mirfix::proof
