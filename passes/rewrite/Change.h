// One rewrite. It is planned in full, with the flags, live-ins, classes and
// debug instructions that follow from it, and then made whole or not at all.

#ifndef MIRFIX_PASSES_REWRITE_CHANGE_H
#define MIRFIX_PASSES_REWRITE_CHANGE_H

#include "passes/rewrite/Rewriter.h"
#include "passes/rewrite/Traps.h"

namespace mirfix {

/// A step that returns false has added nothing that must be taken back.
class Change {
public:
  /// Messages about the rewrite point at Anchor.
  Change(Rewriter &R, const MachineInstr &Anchor)
      : R(R), Anchor(Anchor), Classes(R.MRI) {}
  Change(Rewriter &R, Point Anchor) : Change(R, R.at(Anchor)) {}

  /// Replaces the instruction by the first legal encoding of D. It must add no
  /// result, and the change as a whole must keep the value of each that is
  /// read.
  bool replace(Point P, const Draft &D, Freedom Allowed = Freedom::None);

  void erase(Point P) { Planned.Erased.insert(P); }

  /// Lets the readers of an erased write have what the register held before.
  bool keepEarlierValue(Point P, Register Reg, unsigned SubReg);

  /// Makes every reader of From read To. Both are assigned once.
  bool rename(Register From, Register To);

  /// Takes from Kept the flags, such as `nuw`, that Replaced does not promise.
  void keepCommonFlags(Point Kept, Point Replaced);

  /// Moves a virtual register to another bank.
  bool setClass(Register Reg, const TargetRegisterClass *Class);

  /// Takes To out of From's successors, and From out of To's PHIs.
  void removeEdge(MachineBasicBlock &From, MachineBasicBlock &To) {
    Planned.Edges.emplace_back(&From, &To);
  }
  /// Removes a block that can't be reached, with the edges that leave it.
  void removeBlock(MachineBasicBlock &MBB);

  /// Whether the finished rewrite suits the stage, and the gate would let it
  /// through.
  bool isPermitted();
  bool commit(const Twine &What);

private:
  TrapFinder traps() const {
    return {R.MRI, R.stage(), R.Legal.gpus(), Planned};
  }
  bool extendTo(Register Reg, unsigned SubReg, Point P);
  bool extendNewUses(Point P, const Draft &D);
  bool touchesProtected();
  SmallVector<std::pair<MachineOperand *, const MachineInstr *>, 2>
  orphanedDebugUses();
  void apply(const Plan::Replacement &Step);
  void forget(Point P);
  void applyErase(Point P);
  void applyRemoveBlocks();
  void applyRemoveEdge(MachineBasicBlock &From, MachineBasicBlock &To);

  Rewriter &R;
  const MachineInstr &Anchor;
  ClassTrial Classes;
  LiveRangeFixes Fixes;
  Plan Planned;

  SmallVector<std::pair<Point, uint32_t>, 1> NewFlags;
  /// The registers whose value outlives its erased write.
  SmallVector<Register, 2> Surviving;
};

} // namespace mirfix

#endif
