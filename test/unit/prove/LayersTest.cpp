#include "tool/prove/Layers.h"

#include <gtest/gtest.h>

namespace layers_test {

using namespace mirfix;
using namespace mirfix::proof;

namespace {

struct Copies : testing::Test {
  Slot slot(unsigned Number) const { return {P.NumVectors + Number, true}; }
  Val newValue() { return G.newSymbol(Source::Other, false); }

  Program P;
  Budget Work{INT64_MAX};
  Graph G{Work, 64};
  Layers Registers{G, P, /*IsFirstVersion=*/false, /*NumExtra=*/4};
  Cond Inner = G.newCondition(), Outer = G.newCondition();
  Val First = newValue(), Second = newValue(), Third = newValue();
  Val Choice = G.select(Outer, G.select(Inner, First, Second), Third);
};

TEST_F(Copies, OfOneChoiceOnTwoPathsGiveThatChoice) {
  Registers.write(slot(0), Choice, Always);
  Registers.copy(slot(1), slot(0), Inner);
  Registers.copy(slot(1), slot(0), ~Inner);
  EXPECT_EQ(Registers.read(slot(1), Always), Choice);
  EXPECT_EQ(Registers.read(slot(1), G.Conds.both(Outer, ~Inner)), Second);
}

TEST_F(Copies, AreAlikeWhateverTheUnusedLanesHold) {
  Cond Used = G.newCondition();
  for (unsigned I : {0, 1}) {
    Registers.write(slot(I), Choice, Used);
    Registers.copy(slot(2), slot(I), Always);
    Registers.copy(slot(3), slot(2), I ? Inner : ~Inner);
  }
  EXPECT_EQ(Registers.read(slot(3), Used), Choice);
  EXPECT_EQ(Registers.read(slot(3), G.Conds.both(~Used, Inner)),
            Registers.initial(slot(1)));
}

TEST_F(Copies, OfWhatIsNotKnownReplaceTheOldValue) {
  Registers.write(slot(0), NoValue, Always);
  Registers.write(slot(0), First, Inner);
  Registers.write(slot(1), Second, Always);
  Registers.copy(slot(1), slot(0), Outer);
  EXPECT_EQ(Registers.read(slot(1), ~Outer), Second);
  EXPECT_EQ(Registers.read(slot(1), G.Conds.both(Outer, Inner)), First);
  Val Rest = Registers.read(slot(1), G.Conds.both(Outer, ~Inner));
  EXPECT_TRUE(G[Rest].isFrom(Source::Other) && Rest != First && Rest != Second);
}

} // namespace

} // namespace layers_test
