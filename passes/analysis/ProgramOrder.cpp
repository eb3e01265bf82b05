#include "passes/analysis/ProgramOrder.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/CodeGen/MachineDominators.h"

namespace mirfix {

ProgramOrder::ProgramOrder(MachineFunction &MF)
    : IndexByNumber(MF.getNumBlockIDs(), NoPoint) {
  if (MF.front().succ_empty()) {
    addBlock(MF.front(), 0);
    return;
  }
  addBlocksByDominance(MF);
  findCycles(MF);
}

void ProgramOrder::addBlock(MachineBasicBlock &MBB, unsigned Dominator) {
  unsigned Index = Blocks.size();
  Point Begin = Points.size();
  for (MachineInstr &MI : MBB.instrs()) {
    if (MI.isDebugInstr())
      Debug.emplace_back(&MI, Points.size());
    else
      Points.push_back({&MI, Index});
  }
  Point End = Points.size();
  Points.push_back({nullptr, Index});
  IndexByNumber[MBB.getNumber()] = Index;
  Blocks.push_back({&MBB, Begin, End, End + 1, Dominator});
}

void ProgramOrder::addBlocksByDominance(MachineFunction &MF) {
  MachineDominatorTree Tree(MF);
  // Taking siblings in reverse post-order puts a join after its branches.
  std::vector<SmallVector<MachineBasicBlock *, 2>> Children(
      MF.getNumBlockIDs());
  for (MachineBasicBlock *MBB : post_order(&MF))
    if (MachineDomTreeNode *Parent = Tree.getNode(MBB)->getIDom())
      Children[Parent->getBlock()->getNumber()].push_back(MBB);

  SmallVector<std::pair<MachineBasicBlock *, unsigned>> Stack = {
      {&MF.front(), 0}};
  while (!Stack.empty()) {
    auto [MBB, Dominator] = Stack.pop_back_val();
    for (MachineBasicBlock *Child : Children[MBB->getNumber()])
      Stack.emplace_back(Child, Blocks.size());
    addBlock(*MBB, Dominator);
  }
  for (Block &B : reverse(Blocks)) {
    Point &Until = Blocks[B.Dominator].DominatesUntil;
    Until = std::max(Until, B.DominatesUntil);
  }
}

void ProgramOrder::findCycles(MachineFunction &MF) {
  unsigned Component = 0;
  for (auto It = scc_begin(&MF); !It.isAtEnd(); ++It, ++Component) {
    bool InCycle = It.hasCycle();
    for (MachineBasicBlock *MBB : *It) {
      Block &B = Blocks[IndexByNumber[MBB->getNumber()]];
      B.Component = Component;
      B.InCycle = InCycle;
    }
  }
}

Point ProgramOrder::pointOf(const MachineInstr &MI) const {
  if (PointByInstruction.empty()) {
    PointByInstruction.reserve(Points.size());
    for (Point P : seq(numPoints()))
      if (at(P))
        PointByInstruction.try_emplace(at(P), P);
  }
  Point P = PointByInstruction.lookup_or(&MI, NoPoint);
  return P != NoPoint && blockAt(P).CutOff ? NoPoint : P;
}

Point ProgramOrder::beforeTerminators(const Block &B) const {
  Point P = B.End;
  while (P > B.Begin && (!at(P - 1) || at(P - 1)->isTerminator()))
    --P;
  while (P < B.End && !at(P))
    ++P;
  return P;
}

void ProgramOrder::noteEdgeRemoved(const MachineBasicBlock &To) {
  SmallVector<const MachineBasicBlock *> Work = {&To};
  while (!Work.empty()) {
    const Block *B = find(*Work.pop_back_val());
    if (!B || B->MBB->isEntryBlock())
      continue;
    auto Enters = [&](const MachineBasicBlock *MBB) {
      const Block *From = find(*MBB);
      return From && !dominates(B->Begin, From->Begin);
    };
    if (any_of(B->MBB->predecessors(), Enters))
      continue;
    Blocks[indexOf(*B)].CutOff = true;
    append_range(Work, B->MBB->successors());
  }
}

} // namespace mirfix
