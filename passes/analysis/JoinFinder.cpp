#include "passes/analysis/JoinFinder.h"

#include <numeric>

namespace mirfix {

JoinFinder::JoinFinder(const ProgramOrder &Order)
    : Order(Order), IsJoin(Order.blocks().size()) {
  for (auto [From, B] : enumerate(Order.blocks())) {
    FirstEdge.push_back(Edges.size());
    for (const MachineBasicBlock *MBB : B.MBB->successors()) {
      const Block &To = *Order.find(*MBB);
      int Dominator = MBB->isEntryBlock() ? Start : int(To.Dominator);
      if (Dominator != int(From))
        Edges.push_back({Order.indexOf(To), Dominator});
    }
  }
  FirstEdge.push_back(Edges.size());
  Least.assign(2 * Edges.size(), Absent);
  Waiting.resize(Edges.size());
  std::iota(Waiting.begin(), Waiting.end(), 0);
  std::ranges::sort(Waiting, {},
                    [&](unsigned I) { return Edges[I].Dominator; });
}

void JoinFinder::set(unsigned Leaf, int Key) {
  size_t Node = Edges.size() + Leaf;
  for (Least[Node] = Key; Node > 1; Node /= 2)
    Least[Node / 2] = std::min(Least[Node], Least[Node ^ 1]);
}

void JoinFinder::takeEdgesFrom(unsigned Node, int X) {
  if (Least[Node] >= X)
    return;
  if (Node < Edges.size()) {
    takeEdgesFrom(2 * Node, X);
    return takeEdgesFrom(2 * Node + 1, X);
  }
  Taken.push_back(Node - Edges.size());
  set(Taken.back(), Absent);
}

SmallVector<unsigned, 16> JoinFinder::find(ArrayRef<unsigned> Blocks,
                                           int Root) {
  for (; !Waiting.empty() && Edges[Waiting.back()].Dominator >= Root;
       Waiting.pop_back())
    set(Waiting.back(), Edges[Waiting.back()].Dominator);

  SmallVector<unsigned, 16> Joins, Work(Blocks);
  while (!Work.empty()) {
    unsigned X = Work.pop_back_val();
    unsigned Last =
        Order.indexOf(Order.blockAt(Order.blocks()[X].DominatesUntil - 1));
    size_t Seen = Taken.size();
    for (unsigned Low = Edges.size() + FirstEdge[X],
                  High = Edges.size() + FirstEdge[Last + 1];
         Low < High; Low /= 2, High /= 2) {
      if (Low % 2)
        takeEdgesFrom(Low++, X);
      if (High % 2)
        takeEdgesFrom(--High, X);
    }
    for (unsigned I : drop_begin(Taken, Seen))
      if (unsigned To = Edges[I].To; !IsJoin[To]) {
        IsJoin[To] = true;
        Joins.push_back(To);
        Work.push_back(To);
      }
  }
  for (unsigned I : Taken) {
    set(I, Edges[I].Dominator);
    IsJoin[Edges[I].To] = false;
  }
  Taken.clear();
  return Joins;
}

} // namespace mirfix
