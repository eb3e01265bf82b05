#include "passes/rewrite/DeadCode.h"

#include "passes/rewrite/Change.h"

namespace mirfix {

static bool mayErase(Rewriter &R, Point P) {
  Change C(R, P);
  C.erase(P);
  return C.isPermitted();
}

/// Readers come before what they read, except around a cycle.
static std::vector<Point> findUnneeded(Rewriter &R,
                                       function_ref<bool(Point)> IsOptional) {
  Liveness Live(R.MF, R.order(), R.defs(), R.lanes(), IsOptional);
  std::vector<Point> Unneeded;
  for (Point P : reverse(seq(R.order().numPoints())))
    if (!Live.isNeeded(P) && R.order().at(P) && !R.order().blockAt(P).CutOff)
      Unneeded.push_back(P);
  stable_sort(Unneeded, [&](Point A, Point B) {
    return R.order().blockAt(A).Component < R.order().blockAt(B).Component;
  });
  return Unneeded;
}

/// The live-ins that nothing will define once the Unneeded writes have gone.
static SmallVector<std::pair<MachineBasicBlock *, MCRegister>>
findDoomedLiveIns(Rewriter &R, ArrayRef<Point> Unneeded) {
  SmallVector<std::pair<MachineBasicBlock *, MCRegister>> Doomed;
  if (!R.MRI.tracksLiveness())
    return Doomed;
  BitVector Goes(R.order().numPoints());
  for (Point P : Unneeded)
    Goes.set(P);
  for (const Block &B : drop_begin(R.order().blocks()))
    for (const auto &LiveIn : B.MBB->liveins()) {
      WordRange Words = physicalWords(LiveIn.PhysReg);
      auto WriterGoes = [&](unsigned Word) {
        const Def &Write = R.defs()[R.defs().reaching(Word, B.Begin)];
        return Write.Kind == Def::Result && Goes[Write.at()];
      };
      if (Words.Count && !B.CutOff && all_of(Words.words(), WriterGoes))
        Doomed.emplace_back(B.MBB, LiveIn.PhysReg);
    }
  return Doomed;
}

/// Deletes the unneeded instructions of one block or cycle.
static bool eraseComponent(Rewriter &R, ArrayRef<Point> Unneeded) {
  SmallVector<Point> Entangled;
  for (Point P : Unneeded) {
    if (R.order().blockAt(P).InCycle && !R.areOtherResultsUnread(P))
      Entangled.push_back(P);
    else if (!R.erase(P, "delete this unused " + opcodeName(R.at(P))))
      return false;
  }
  if (Entangled.empty())
    return true;
  // These read each other, so no one of them can go first.
  Change C(R, Entangled.back());
  for (Point P : Entangled)
    C.erase(P);
  return C.commit("delete " + Twine(Entangled.size()) +
                  " instructions of this loop that only feed each other");
}

void eraseUnneeded(Rewriter &R, function_ref<bool(Point)> IsOffered) {
  auto IsRemovable = [&](Point P) { return IsOffered(P) && R.isRemovable(P); };
  std::vector<Point> Unneeded = findUnneeded(R, IsRemovable);
  // What the gate keeps needs its operands after all.
  if (!all_of(Unneeded, [&](Point P) { return mayErase(R, P); }))
    Unneeded = findUnneeded(
        R, [&](Point P) { return IsRemovable(P) && mayErase(R, P); });
  if (Unneeded.empty())
    return;

  auto Doomed = findDoomedLiveIns(R, Unneeded);
  for (ArrayRef<Point> Rest = Unneeded; !Rest.empty();) {
    unsigned Component = R.order().blockAt(Rest.front()).Component;
    ArrayRef<Point> Together = Rest.take_while(
        [&](Point P) { return R.order().blockAt(P).Component == Component; });
    if (!eraseComponent(R, Together))
      return;
    Rest = Rest.drop_front(Together.size());
  }
  for (auto [MBB, Reg] : Doomed)
    if (!R.G.isProtected(*MBB))
      MBB->removeLiveIn(Reg);
}

} // namespace mirfix
