// Resolves a uniform branch whose condition is known, and removes the blocks
// that can't be reached.
//
// The structured pseudos are left alone: they change EXEC as well as branch.

#include "passes/PassTable.h"
#include "passes/isa/Opcodes.h"
#include "passes/rewrite/Change.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

namespace mirfix {

static std::optional<bool> isTaken(Rewriter &R, Point P) {
  auto IsZero = [&](unsigned Word, uint16_t Count, bool Wanted) {
    std::optional<uint64_t> Bits = R.values().constant({Word, Count}, {P, {}});
    return Bits ? std::optional((*Bits == 0) == Wanted) : std::nullopt;
  };
  uint16_t Mask = R.lanes().wordsPerMask();
  switch (Control Steers = traitsOf(R.at(P)).Steers) {
  case Control::BranchIfScc0:
  case Control::BranchIfScc1:
    return IsZero(word::Scc, 1, Steers == Control::BranchIfScc0);
  case Control::BranchIfVccZero:
  case Control::BranchIfVccNonZero:
    return IsZero(word::VccLo, Mask, Steers == Control::BranchIfVccZero);
  case Control::BranchIfExecZero:
  case Control::BranchIfExecNonZero:
    return IsZero(word::ExecLo, Mask, Steers == Control::BranchIfExecZero);
  default:
    return std::nullopt;
  }
}

/// llc copies a PHI's input before the branch, whether or not that is taken. A
/// lane that is killed on the other way keeps that value, and V_READFIRSTLANE
/// and its kin can still see it.
static bool mayFeedKilledLanes(Rewriter &R, const MachineBasicBlock &Target) {
  return R.lanes().hasKills() && Target.pred_size() > 1 &&
         any_of(Target.phis(), [&](const MachineInstr &Phi) {
           return isVector(R.bankOf(Phi.getOperand(0)));
         });
}

static void visit(Rewriter &R, Point P) {
  MachineInstr &MI = R.at(P);
  std::optional<bool> Taken = isDirectBranch(MI) ? isTaken(R, P) : std::nullopt;
  if (!Taken)
    return;

  // Work out where the block can still go, from the terminators that stay.
  const Block &B = R.order().blockAt(P);
  Change C(R, P);
  SmallVector<const MachineBasicBlock *> Targets;
  bool FallsThrough = !*Taken;
  for (Point At : seq(R.order().beforeTerminators(B), B.End)) {
    const MachineInstr *Terminator = R.order().at(At);
    if (!Terminator || (At == P && !*Taken))
      continue;
    if (At > P && *Taken) {
      if (!isDirectBranch(*Terminator))
        return;
      C.erase(At);
      continue;
    }
    if (Terminator->isIndirectBranch() || Terminator->isInlineAsm())
      return;
    FallsThrough &= !Terminator->isBarrier();
    for (const MachineOperand &MO : Terminator->operands())
      if (MO.isMBB())
        Targets.push_back(MO.getMBB());
  }
  if (FallsThrough)
    Targets.push_back(B.MBB->getNextNode());
  for (MachineBasicBlock *Successor : B.MBB->successors()) {
    if (is_contained(Targets, Successor))
      continue;
    // si-wqm follows every edge when it decides which code gets more lanes.
    if (R.lanes().areHidden() || mayFeedKilledLanes(R, *Successor))
      return;
    C.removeEdge(*B.MBB, *Successor);
  }

  if (!*Taken)
    C.erase(P);
  else if (!C.replace(P, Draft(commonOpcodes().Branch, {MI.getOperand(0)}, {},
                               R.Wave32)))
    return;
  C.commit(*Taken ? "make this unconditional: it is always taken"
                  : "delete this branch: it is never taken");
}

/// Whether something other than an edge needs one of the blocks.
static bool isReferenced(Rewriter &R,
                         ArrayRef<MachineBasicBlock *> Unreachable) {
  for (const MachineBasicBlock *MBB : Unreachable)
    if (MBB->hasAddressTaken() || MBB->isEHPad() ||
        MBB->isInlineAsmBrIndirectTarget() || R.stage().isPadding(*MBB))
      return true;
  for (Point P : seq(R.order().numPoints()))
    if (const MachineInstr *MI = R.order().at(P);
        MI && !MI->isPHI() && !R.order().blockAt(P).CutOff)
      for (const MachineOperand &MO : MI->operands())
        if (MO.isMBB() && !R.order().find(*MO.getMBB()))
          return true;
  const MachineFrameInfo &Frame = R.MF.getFrameInfo();
  return R.MF.getJumpTableInfo() || !Frame.getSavePoints().empty() ||
         !Frame.getRestorePoints().empty();
}

static void finish(Rewriter &R) {
  SmallVector<MachineBasicBlock *> Unreachable;
  const MachineInstr *Anchor = nullptr;
  for (MachineBasicBlock &MBB : R.MF)
    if (!R.order().find(MBB)) {
      Unreachable.push_back(&MBB);
      if (auto First = MBB.getFirstNonDebugInstr();
          !Anchor && First != MBB.end())
        Anchor = &*First;
    }
  if (Unreachable.empty() || isReferenced(R, Unreachable))
    return;
  for (Point P = 0; !Anchor && P < R.order().numPoints(); ++P)
    Anchor = R.order().at(P);
  if (!Anchor)
    return;

  // They go together, as they may use each other's registers.
  Change C(R, *Anchor);
  for (MachineBasicBlock *MBB : Unreachable)
    C.removeBlock(*MBB);
  C.commit("delete " + Twine(Unreachable.size()) + " unreachable block" +
           (Unreachable.size() > 1 ? "s" : ""));
}

extern const RewritePass FoldBranch = {
    {"fold-branch", "Resolve known branches and remove unreachable blocks",
     R"(A branch on a known SCC, VCC or EXEC is deleted or made unconditional, and
blocks that can't be reached are removed. Successor lists and PHIs follow.
`SI_IF`, `SI_ELSE` and `SI_LOOP` are left alone. So is an edge to a vector PHI in
a function that kills lanes, and any edge while `si-wqm` has yet to add lanes.
)",
     R"(bb.0:
  %0:sreg_32 = S_MOV_B32 1
  S_CMP_EQ_U32 %0, 1, implicit-def $scc
  S_CBRANCH_SCC1 %bb.2, implicit $scc
bb.1:
  S_SLEEP 1
bb.2:
  S_ENDPGM 0
)",
     R"(bb.0:
  S_BRANCH %bb.2
bb.2:
  S_ENDPGM 0
)"},
    visit,
    finish};

} // namespace mirfix
