// Deletes an S_BRANCH to the block that comes next anyway.
//
// The one after SI_IF and its kin stays. LLVM can't analyse such a block, so it
// would not notice if it later put another block in between.

#include "passes/PassTable.h"
#include "passes/rewrite/Rewriter.h"

namespace mirfix {

static void visit(Rewriter &R, Point P) {
  const MachineInstr &MI = R.at(P);
  const MachineBasicBlock &MBB = *MI.getParent();
  if (traitsOf(MI).Steers != Control::Branch || !isDirectBranch(MI) ||
      MI.getOperand(0).getMBB() != MBB.getNextNode() ||
      &MI != &*MBB.getLastNonDebugInstr())
    return;
  // LLVM takes a second branch to the same block for a malformed condition.
  auto GoesElsewhere = [&](const MachineInstr &Other) {
    return &Other == &MI || Other.isDebugInstr() ||
           (isDirectBranch(Other) && !Other.isBarrier() &&
            Other.getOperand(0).getMBB() != MBB.getNextNode());
  };
  if (all_of(MBB.terminators(), GoesElsewhere))
    R.erase(P, "delete this jump to the next block");
}

extern const RewritePass DropJump = {
    {"drop-jump", "Delete jumps to the next block",
     R"(Deletes an `S_BRANCH` to the block that follows, unless it comes after a
terminator other than a conditional branch, such as `SI_IF`.
)",
     R"(bb.0:
  S_SLEEP 1
  S_BRANCH %bb.1
bb.1:
  S_ENDPGM 0
)",
     R"(bb.0:
  S_SLEEP 1
bb.1:
  S_ENDPGM 0
)"},
    visit};

} // namespace mirfix
