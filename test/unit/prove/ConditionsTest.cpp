// Decision diagrams against truth tables of six variables.

#include "tool/prove/Conditions.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace conditions_test {

using namespace mirfix::proof;

namespace {

constexpr uint64_t Columns[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                0xffff0000ffff0000, 0xffffffff00000000};

uint64_t tableOf(const Conditions &Conds, Cond C) {
  if (C.isNegated())
    return ~tableOf(Conds, ~C);
  if (C == Always)
    return UINT64_MAX;
  const Conditions::Decision &D = Conds[C.decision()];
  uint64_t Column = Columns[D.Variable - 1];
  return (Column & tableOf(Conds, D.IfSet)) |
         (~Column & tableOf(Conds, D.IfClear));
}

} // namespace

TEST(Conditions, AreTheirTruthTables) {
  Budget Work(INT64_MAX);
  Conditions Conds(Work);
  std::vector<Cond> Made;
  std::generate_n(std::back_inserter(Made), std::size(Columns),
                  [&] { return Conds.newVariable(false); });
  std::map<uint64_t, Cond> ByTable;
  std::mt19937 Random(1);
  for (unsigned Round = 0; Round < 3000; ++Round) {
    auto Pick = [&] { return Made[Random() % Made.size()]; };
    Cond A = Pick(), B = ~Pick(), C = Pick(), Chosen = Conds.choose(A, B, C);
    uint64_t X = tableOf(Conds, A), Y = tableOf(Conds, B),
             Z = tableOf(Conds, C);
    ASSERT_EQ(tableOf(Conds, Chosen), (X & Y) | (~X & Z));
    ASSERT_EQ(ByTable.try_emplace(tableOf(Conds, Chosen), Chosen).first->second,
              Chosen);
    unsigned Size = Conds.size();
    ASSERT_EQ(Conds.implies(A, B), !(X & ~Y));
    ASSERT_EQ(Conds.size(), Size);
    ASSERT_EQ(tableOf(Conds, Conds.simplify(A, B)) & Y, X & Y);
    ASSERT_EQ(Conds.simplify(Chosen, A), Conds.simplify(B, A));
    unsigned I = Random() % std::size(Columns);
    ASSERT_EQ(tableOf(Conds, Conds.assign(A, I + 1, true)),
              (X & Columns[I]) | (X & Columns[I]) >> (1U << I));
    if (!Chosen.isConstant())
      Made.push_back(Chosen);
  }
}

TEST(Conditions, MaySpendMoreOverManySteps) {
  auto Fits = [](bool TakesSteps) {
    Budget Work(4'000'000);
    Conditions Conds(Work);
    for (unsigned I = 0; I < 100'000; ++I) {
      if (TakesSteps)
        Conds.noteStep();
      Conds.newVariable(false);
    }
    return !Work.isSpent();
  };
  EXPECT_TRUE(Fits(true));
  EXPECT_FALSE(Fits(false));
}

TEST(Conditions, StopWhenTheBudgetIsSpent) {
  Budget Work(10'000);
  Conditions Conds(Work);
  // In this order of its variables, the diagram has 2^40 decisions.
  std::vector<Cond> Variables(80);
  for (Cond &Each : Variables)
    Each = Conds.newVariable(false);
  Cond Any = Never;
  for (unsigned I = 0; I < 40; ++I)
    Any = Conds.either(Any, Conds.both(Variables[I], Variables[I + 40]));
  EXPECT_TRUE(Work.isSpent());
  EXPECT_LT(Conds.size(), 11'000U);
}

} // namespace conditions_test
