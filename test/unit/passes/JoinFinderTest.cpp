#include "passes/analysis/JoinFinder.h"

#include "test/unit/support/ParsedMir.h"
#include "test/unit/support/RandomBlocks.h"

#include "llvm/CodeGen/MachineDominators.h"
#include "llvm/Support/GenericIteratedDominanceFrontier.h"

#include <gtest/gtest.h>
#include <set>

namespace join_finder_test {

using namespace mirfix;

TEST(JoinFinder, FindsWhatLLVMDoesBelowEachRoot) {
  std::mt19937 Random(1);
  size_t NumJoins = 0;
  for (int Round = 0; Round < 200; ++Round) {
    ParsedMir Mir(mirWithBody(
        randomBlocks(Random, 2 + Random() % 14, [](unsigned) { return ""; })));
    ProgramOrder Order(Mir.mf());
    ArrayRef<Block> Blocks = Order.blocks();
    MachineDominatorTree Tree(Mir.mf());
    JoinFinder Joins(Order);
    for (int Root : reverse(seq<int>(JoinFinder::Start, Blocks.size()))) {
      auto IsBelowRoot = [&](const Block &B) {
        return Root < 0 || Order.dominates(Blocks[Root].Begin, B.Begin);
      };
      SmallVector<unsigned> Writers;
      SmallPtrSet<MachineBasicBlock *, 4> Same;
      for (auto [Index, B] : enumerate(Blocks))
        if (IsBelowRoot(B) && Random() % 3 == 0) {
          Writers.push_back(Index);
          Same.insert(B.MBB);
        }

      IDFCalculatorBase<MachineBasicBlock, false> Calculator(Tree);
      Calculator.setDefiningBlocks(Same);
      SmallVector<MachineBasicBlock *> Frontier;
      Calculator.calculate(Frontier);
      std::set<unsigned> Expected;
      for (const MachineBasicBlock *MBB : Frontier)
        if (const Block &B = *Order.find(*MBB);
            IsBelowRoot(B) && int(Order.indexOf(B)) != Root)
          Expected.insert(Order.indexOf(B));

      auto Found = Joins.find(Writers, Root);
      ASSERT_EQ(std::set<unsigned>(Found.begin(), Found.end()), Expected);
      ASSERT_EQ(Found.size(), Expected.size());
      NumJoins += Found.size();
    }
  }
  EXPECT_GT(NumJoins, 500U);
}

} // namespace join_finder_test
