#include "tool/prove/Conditions.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace mirfix::proof {

/// So many fit into the processor's cache. Beyond that, a lookup costs more
/// than it saves.
constexpr size_t MostAnswers = 1 << 18;

static size_t hashOfThree(uint64_t A, uint64_t B, uint64_t C) {
  return (A * 0x9e3779b97f4a7c15 + B * 0xc2b2ae3d27d4eb4f +
          C * 0x165667b19e3779f9) >>
         32;
}

Conditions::Conditions(Budget &Work)
    : Work(Work), MostCredit(std::max<int64_t>(1 << 20, Work.left() / 8)),
      Decisions{{0, Always, Always, true}}, UniformVariables{true}, Table(256),
      Answers(256) {}

Cond Conditions::newVariable(bool IsUniform) {
  UniformVariables.push_back(IsUniform);
  return variable(UniformVariables.size() - 1);
}

void Conditions::noteStep() {
  constexpr int64_t PerStep = 400;
  Credit = std::min(Credit + PerStep, MostCredit);
}

/// A long proof spends evenly. Diagrams that grow exponentially take all within
/// a few steps, and then it is best to give up early.
bool Conditions::spend(int64_t Units) {
  Credit -= Units;
  if (Credit < 0)
    Work.spendAll();
  return Work.spend(Units);
}

uint32_t &Conditions::placeOf(const Decision &D) {
  for (size_t At = hashOfThree(D.Variable, D.IfSet.Edge, D.IfClear.Edge);;
       ++At) {
    uint32_t &Number = Table[At & (Table.size() - 1)];
    const Decision &Found = Decisions[Number];
    if (!Number || (Found.Variable == D.Variable && Found.IfSet == D.IfSet &&
                    Found.IfClear == D.IfClear))
      return Number;
  }
}

/// IfSet is never a negated edge, which makes the form unique.
Cond Conditions::decide(unsigned Variable, Cond IfSet, Cond IfClear) {
  if (IfSet == IfClear)
    return IfSet;
  if (IfSet.isNegated())
    return ~decide(Variable, ~IfSet, ~IfClear);
  Decision New{Variable, IfSet, IfClear,
               UniformVariables[Variable] && isUniform(IfSet) &&
                   isUniform(IfClear)};
  uint32_t &Number = placeOf(New);
  if (Number)
    return {2 * Number};
  // A decision takes memory too.
  spend(16);
  Number = Decisions.size();
  Decisions.push_back(New);
  if (2 * Decisions.size() > Table.size()) {
    Table.assign(4 * Table.size(), 0);
    Answers.assign(std::min(Table.size(), MostAnswers), {});
    for (unsigned I = 1; I < Decisions.size(); ++I)
      placeOf(Decisions[I]) = I;
  }
  return {2 * (size() - 1)};
}

std::pair<Cond, Cond> Conditions::branches(Cond C, unsigned Variable) const {
  const Decision &D = Decisions[C.decision()];
  if (D.Variable != Variable)
    return {C, C};
  return C.isNegated() ? std::pair(~D.IfSet, ~D.IfClear)
                       : std::pair(D.IfSet, D.IfClear);
}

template <typename Body>
Cond Conditions::remembered(Task Asked, uint32_t A, uint32_t B, Body Compute) {
  size_t Hash = hashOfThree(Asked, A, B);
  if (const Answer &Old = Answers[Hash & (Answers.size() - 1)];
      Old.Asked == Asked && Old.A == A && Old.B == B)
    return Old.Is;
  Descent Level(Depth);
  if (Level.isTooDeep())
    Work.spendAll();
  if (!spend(1))
    return Never;
  Cond Result = Compute();
  Answers[Hash & (Answers.size() - 1)] = {Asked, A, B, Result};
  return Result;
}

Cond Conditions::conjoin(Cond A, Cond B) {
  if (A.Edge > B.Edge)
    std::swap(A, B);
  return remembered(Conjoin, A.Edge, B.Edge, [&] {
    unsigned Variable = std::max(firstVariable(A), firstVariable(B));
    auto [SetA, ClearA] = branches(A, Variable);
    auto [SetB, ClearB] = branches(B, Variable);
    Cond IfSet = both(SetA, SetB);
    return decide(Variable, IfSet, both(ClearA, ClearB));
  });
}

bool Conditions::findOverlap(Cond A, Cond B) {
  if (A.Edge > B.Edge)
    std::swap(A, B);
  return Always == remembered(Overlap, A.Edge, B.Edge, [&] {
           unsigned Variable = std::max(firstVariable(A), firstVariable(B));
           auto [SetA, ClearA] = branches(A, Variable);
           auto [SetB, ClearB] = branches(B, Variable);
           return overlap(SetA, SetB) || overlap(ClearA, ClearB) ? Always
                                                                 : Never;
         });
}

/// Does without each variable if it can, starting from the newest.
Cond Conditions::between(Cond On, Cond Off) {
  if (On == Never || On == ~Off)
    return On;
  if (Off == Never)
    return Always;
  return remembered(Between, On.Edge, Off.Edge, [&] {
    unsigned Variable = std::max(firstVariable(On), firstVariable(Off));
    auto [OnSet, OnClear] = branches(On, Variable);
    auto [OffSet, OffClear] = branches(Off, Variable);
    if (!overlap(OnSet, OffClear) && !overlap(OnClear, OffSet)) {
      Cond AnyOn = either(OnSet, OnClear);
      return between(AnyOn, either(OffSet, OffClear));
    }
    Cond IfSet = between(OnSet, OffSet);
    return decide(Variable, IfSet, between(OnClear, OffClear));
  });
}

Cond Conditions::assign(Cond C, unsigned Variable, bool To) {
  unsigned First = firstVariable(C);
  if (First < Variable)
    return C;
  std::pair<Cond, Cond> Next = branches(C, First);
  if (First == Variable)
    return To ? Next.first : Next.second;
  return remembered(Assign, C.Edge, 2 * Variable + To, [&] {
    Cond IfSet = assign(Next.first, Variable, To);
    return decide(First, IfSet, assign(Next.second, Variable, To));
  });
}

Cond Conditions::uniformPart(Cond C) {
  if (isUniform(C))
    return C;
  return remembered(UniformPart, C.Edge, 0, [&] {
    unsigned First = firstVariable(C);
    auto [Set, Clear] = branches(C, First);
    Cond IfSet = uniformPart(Set), IfClear = uniformPart(Clear);
    return UniformVariables[First] ? decide(First, IfSet, IfClear)
                                   : either(IfSet, IfClear);
  });
}

SmallVector<unsigned> Conditions::variablesOf(Cond C) {
  SmallVector<unsigned> Found, Waiting = {C.decision()};
  SmallDenseSet<unsigned, 16> Seen = {0};
  while (!Waiting.empty() && Work.spend())
    if (unsigned Number = Waiting.pop_back_val(); Seen.insert(Number).second) {
      const Decision &D = Decisions[Number];
      Found.push_back(D.Variable);
      Waiting.append({D.IfSet.decision(), D.IfClear.decision()});
    }
  sort(Found, std::greater());
  Found.erase(unique(Found), Found.end());
  return Found;
}

} // namespace mirfix::proof
