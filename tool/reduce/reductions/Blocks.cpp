// Simplifies the control flow. Neither reduction removes an ordinary
// instruction that can run, so a test that needs some can lose all the blocks
// in a run or two.

#include "tool/reduce/reductions/Reductions.h"
#include "tool/reduce/reductions/Surgery.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

/// Definitions come before their uses, and unreachable blocks last.
static std::vector<MachineBasicBlock *> executionOrder(MachineFunction &MF) {
  SmallSetVector<MachineBasicBlock *, 16> Order;
  if (!MF.empty())
    Order.insert_range(ReversePostOrderTraversal<MachineFunction *>(&MF));
  Order.insert_range(make_pointer_range(MF));
  return {Order.begin(), Order.end()};
}

static bool onlyLeadsTo(const MachineBasicBlock &MBB,
                        const MachineBasicBlock *Next) {
  if (!Next)
    return MBB.succ_empty();
  return MBB.succ_size() == 1 && MBB.isSuccessor(Next) &&
         all_of(MBB.terminators(), [](const MachineInstr &MI) {
           return MI.isUnconditionalBranch();
         });
}

static void discardTerminators(MachineBasicBlock &MBB) {
  for (MachineInstr &MI : make_early_inc_range(MBB.terminators()))
    discard(MI);
}

static void removeSuccessors(MachineBasicBlock &MBB) {
  while (!MBB.succ_empty())
    MBB.removeSuccessor(MBB.succ_begin());
}

/// Sends a block straight on to the next in execution order. Done to all the
/// blocks, that leaves one chain, in which each runs once.
void straightenBranches(MachineFunction &MF, Oracle &O) {
  std::vector<MachineBasicBlock *> Order = executionOrder(MF);
  Order.push_back(nullptr);
  for (auto [MBB, Next] : zip(Order, drop_begin(Order))) {
    if (onlyLeadsTo(*MBB, Next) || !O.agrees())
      continue;
    discardTerminators(*MBB);
    removeSuccessors(*MBB);
    if (Next)
      MBB->addSuccessor(Next, BranchProbability::getOne());
    updateBranch(*MBB);
  }
}

static bool continuesPredecessor(const MachineBasicBlock &MBB) {
  const MachineBasicBlock *Before = MBB.getSinglePredecessor();
  return Before && Before != &MBB && onlyLeadsTo(*Before, &MBB);
}

static bool doesNothing(MachineBasicBlock &MBB) {
  return MBB.pred_empty() || MBB.getFirstNonPHI() == MBB.getFirstTerminator();
}

static void mergeIntoPredecessor(MachineBasicBlock &MBB) {
  MachineBasicBlock &Before = *MBB.getSinglePredecessor();
  for (MachineInstr &Phi : make_early_inc_range(MBB.phis())) {
    insertBefore(MBB, Phi, TargetOpcode::COPY)
        .add(Phi.getOperand(0))
        .add(Phi.getOperand(1));
    discard(Phi);
  }
  discardTerminators(Before);
  removeSuccessors(Before);
  Before.splice(Before.end(), &MBB, MBB.begin(), MBB.end());
  Before.transferSuccessorsAndUpdatePHIs(&MBB);
  MBB.removeFromParent();
  updateBranch(Before);
}

/// The predecessors go where the block went, or stop going there.
static void bypass(MachineBasicBlock &MBB) {
  if (MBB.isSuccessor(&MBB))
    MBB.removeSuccessor(&MBB);
  MachineBasicBlock *Target = MBB.succ_empty() ? nullptr : *MBB.succ_begin();
  while (!MBB.empty())
    discard(MBB.front());
  removeSuccessors(MBB);
  MBB.removeFromParent();

  for (MachineBasicBlock *Before : to_vector(MBB.predecessors())) {
    if (Target) {
      Before->ReplaceUsesOfBlockWith(&MBB, Target);
      updateBranch(*Before);
      continue;
    }
    for (MachineInstr &MI : make_early_inc_range(Before->terminators()))
      if (is_contained(branchTargets(MI), &MBB))
        discard(MI);
    updateSuccessors(*Before);
  }
}

void removeBlocks(MachineFunction &MF, Oracle &O) {
  std::vector<MachineBasicBlock *> Blocks = executionOrder(MF);
  erase_if(Blocks, [](MachineBasicBlock *MBB) {
    return MBB->isEntryBlock() ||
           !(continuesPredecessor(*MBB) || doesNothing(*MBB));
  });
  for (MachineBasicBlock *MBB : O.choose(Blocks)) {
    if (continuesPredecessor(*MBB))
      mergeIntoPredecessor(*MBB);
    else if (doesNothing(*MBB))
      bypass(*MBB);
  }
}

} // namespace mirfix
