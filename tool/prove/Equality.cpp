#include "tool/prove/Equality.h"

#include "tool/prove/Lemmas.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace mirfix::proof {

bool Equality::holds(Val Old, Val New, Cond Care, Cond Path, unsigned Width) {
  Scope = Path;
  if (Old == New || Width >= 32)
    return same(Old, New, Care);
  Arms Parts;
  G.split(Old, Care, Parts);
  return all_of(Parts, [&](const Arm &Was) {
    Arms Others;
    G.split(New, Was.Where, Others);
    return Was.Holds == Undefined || all_of(Others, [&](const Arm &Is) {
             Val Bits = Rules.masked(Was.Holds, lowBitMask(Width));
             return same(Bits, Rules.masked(Is.Holds, lowBitMask(Width)),
                         Is.Where);
           });
  });
}

bool Equality::holds(Cond Old, Cond New, Cond Care, Cond Path) {
  Scope = Path;
  return same(Old, New, Care);
}

bool Equality::haveSameArms(Val Old, Val New, Cond Care) {
  if (Old == New || Old == Undefined || Care == Never)
    return true;
  if (!G.Work.spend() || (!G[Old].isChoice() && !G[New].isChoice()))
    return false;
  if (G[Old].Possible <= 1 && G[New].Possible <= 1) {
    Cond Was = Rules.isNonZero(Old);
    return G.Conds.both(Was, Care) == G.Conds.both(Rules.isNonZero(New), Care);
  }
  Arms Parts;
  G.split(Old, Care, Parts);
  return all_of(Parts, [&](const Arm &Was) {
    return Was.Holds == Undefined || G.within(New, Was.Where) == Was.Holds;
  });
}

bool Equality::holdsPlainly(Val Old, Val New, Cond Care, Cond Path) {
  return haveSameArms(Old, New, Care) ||
         (Deeper && Deeper->agreeInSamples(Old, New, Care) &&
          holds(Old, New, Care, Path));
}

Cond Equality::whereUnequal(Val Old, Val New, Cond Care, unsigned Width) {
  auto Bits = [&](Val V) {
    return Width < 32 ? Rules.masked(V, lowBitMask(Width)) : V;
  };
  Arms Parts;
  G.split(Old, Care, Parts);
  Cond Found = Never;
  for (auto [Holds, Where] : Parts)
    if (Holds != Undefined) {
      Val Was = Bits(Holds);
      Cond Agrees = Rules.areEqual(Was, Bits(G.within(New, Where)));
      Found = G.Conds.either(Found, G.Conds.both(Where, ~Agrees));
    }
  return Found;
}

Cond Equality::whereUnequalBegins(Val Old, Val New, Cond Care) {
  constexpr size_t MostPairs = 2000;
  Cond Found = Never;
  // From the newest to the oldest, so that each pair is taken once.
  std::map<std::pair<Val, Val>, Cond, std::greater<>> Pairs = {
      {{Old, New}, Care}};
  auto Add = [&](Val Was, Val Is, Cond Where) {
    if (Was != Is && Was != Undefined && Where != Never) {
      Cond &Sum = Pairs.try_emplace({Was, Is}, Never).first->second;
      Sum = G.Conds.either(Sum, Where);
    }
  };
  for (const auto &[Both, Where] : Pairs) {
    const Expr Was = G[Both.first], Is = G[Both.second];
    auto [A, B, C] = Was.Arguments;
    auto [X, Y, Z] = Is.Arguments;
    bool IsAlike = Was.Is == Is.Is && Was.Op == Is.Op &&
                   Was.Number == Is.Number && Was.IsWide == Is.IsWide && A &&
                   G[A].IsWide == G[X].IsWide && !B == !Y && !C == !Z &&
                   G[B].IsWide == G[Y].IsWide;
    if (Pairs.size() > MostPairs)
      return Never;
    if (IsAlike && Was.isChoice() && Was.Where == Is.Where) {
      Add(A, X, G.Conds.both(Where, Was.Where));
      Add(B, Y, G.Conds.both(Where, ~Was.Where));
    } else if (IsAlike && !Was.isChoice()) {
      if (Was.isCommutative() && (A == Y || B == X))
        std::swap(X, Y);
      for (auto [One, Other] : {std::pair(A, X), {B, Y}, {C, Z}})
        Add(One, Other, Where);
    } else {
      Found =
          G.Conds.either(Found, whereUnequal(Both.first, Both.second, Where));
    }
  }
  return Found;
}

/// Whatever was proved before holds for any value of the choice.
bool Equality::bind(Val Choice, Val To) {
  if (Choice < FirstOpenChoice || To >= Choice ||
      (G[Choice].IsUniform && !G[To].IsUniform))
    return false;
  Bound[Choice] = To;
  return true;
}

bool Equality::same(Val Old, Val New, Cond Care) {
  if (Old == New || Old == Undefined || Care == Never)
    return true;
  Descent Level(Depth);
  if (New == Undefined || Level.isTooDeep() || !G.Work.spend(4))
    return false;
  const Expr Was = G[Old], Is = G[New];
  if (Was.IsWide != Is.IsWide)
    return false;
  if (Was.isFrom(Source::Choice)) {
    Val Picked = Bound.lookup(Old);
    return Picked ? same(Picked, New, Care) : bind(Old, New);
  }
  Known Before = Answers.lookup({Old, New});
  if (G.Conds.implies(Care, Before.Proved))
    return true;
  if (Care == Before.Failed)
    return false;
  bool IsSame = Was.isChoice() || Is.isChoice() ? sameChoice(Old, New, Care)
                                                : sameShape(Was, Is, Care);
  IsSame = IsSame || (Deeper && Deeper->areEqual(Old, New, Care));
  Known &Now = Answers[{Old, New}];
  if (IsSame)
    Now.Proved = G.Conds.either(Now.Proved, Care);
  else
    Now.Failed = Care;
  return IsSame;
}

bool Equality::sameChoice(Val Old, Val New, Cond Care) {
  const Expr Was = G[Old], Is = G[New];
  auto InBothCases = [&](Cond Test, std::array<Val, 2> Olds,
                         std::array<Val, 2> News) {
    return same(Olds[0], News[0], G.Conds.both(Care, Test)) &&
           same(Olds[1], News[1], G.Conds.both(Care, ~Test));
  };
  std::array Olds = {Was.Arguments[0], Was.Arguments[1]},
             News = {Is.Arguments[0], Is.Arguments[1]};
  if (!Was.isChoice())
    return InBothCases(Is.Where, {Old, Old}, News);
  if (Is.isChoice()) {
    if (same(Was.Where, Is.Where, Care))
      return InBothCases(Is.Where, Olds, News);
    if (same(~Was.Where, Is.Where, Care))
      return InBothCases(Is.Where, {Olds[1], Olds[0]}, News);
  }
  return InBothCases(Was.Where, Olds, {New, New});
}

bool Equality::sameShape(const Expr &Old, const Expr &New, Cond Care) {
  if (Old.Is != New.Is || Old.Op != New.Op || Old.Number != New.Number)
    return false;
  auto [A, B, C] = Old.Arguments;
  auto [X, Y, Z] = New.Arguments;
  switch (Old.Is) {
  case Form::Ballot:
  case Form::AnyLane:
    return same(Old.Where, New.Where, Scope);
  case Form::AtLane:
    return same(B, Y, Care) && same(A, X, Scope);
  case Form::FirstLane:
    return same(Old.Where, New.Where, Scope) &&
           same(A, X, G.Conds.both(Scope, New.Where));
  default:
    break;
  }
  if (!A != !X || !B != !Y || !C != !Z || !same(C, Z, Care))
    return false;
  if (Old.isCommutative() && (A == Y || B == X))
    std::swap(X, Y);
  return (same(A, X, Care) && same(B, Y, Care)) ||
         (Old.isCommutative() && same(A, Y, Care) && same(B, X, Care));
}

/// Replaces each atom that only Old has by one that only New has, if the two
/// are equal wherever the atom decides anything.
bool Equality::same(Cond Old, Cond New, Cond Care) {
  constexpr size_t MostAtoms = 8;
  Conditions &Conds = G.Conds;
  auto Agree = [&] { return Conds.both(Old, Care) == Conds.both(New, Care); };
  if (Old == New || Agree())
    return true;
  Cond Asked = Old;
  Old = Conds.simplify(Old, Care);
  SmallVector<unsigned> Olds = Conds.variablesOf(Old),
                        News = Conds.variablesOf(Conds.simplify(New, Care)),
                        OnlyOld, OnlyNew;
  std::ranges::set_difference(Olds, News, std::back_inserter(OnlyOld),
                              std::greater());
  std::ranges::set_difference(News, Olds, std::back_inserter(OnlyNew),
                              std::greater());
  if (OnlyOld.size() <= MostAtoms && OnlyNew.size() <= MostAtoms)
    for (unsigned Was : reverse(OnlyOld)) {
      Cond IfSet = Conds.assign(Old, Was, true),
           IfClear = Conds.assign(Old, Was, false),
           Decides = Conds.both(Care, Conds.differ(IfSet, IfClear));
      auto Is = find_if(reverse(OnlyNew), [&](unsigned Other) {
        return same(G.atomOf(Was), G.atomOf(Other), Decides);
      });
      if (Is == OnlyNew.rend())
        break;
      Old = Conds.choose(Conds.variable(*Is), IfSet, IfClear);
    }
  return Agree() || (Deeper && Deeper->areEqual(Asked, New, Care));
}

} // namespace mirfix::proof
