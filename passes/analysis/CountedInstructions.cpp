#include "passes/analysis/CountedInstructions.h"

#include "passes/isa/AluWaits.h"

namespace mirfix {

static bool emitsCode(const MachineInstr &MI) {
  return !MI.isMetaInstruction() && !MI.isBundle();
}

/// Returns whether any instruction counts backwards.
static bool addFollowing(const MachineFunction &MF,
                         DenseSet<const MachineInstr *> &Counted) {
  bool LooksBack = false;
  unsigned Left = 0;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs()) {
      if (Left && emitsCode(MI)) {
        Counted.insert(&MI);
        Left -= !isAluWait(MI);
      }
      CountedRange Range = countedRangeOf(MI);
      Left = std::max<unsigned>(Left, Range.Following);
      LooksBack |= Range.looksBack();
    }
  return LooksBack;
}

/// A block is looked at again only when a count at its end has grown, and the
/// counts are small.
static void addPreceding(const MachineFunction &MF,
                         DenseSet<const MachineInstr *> &Counted) {
  std::vector<CountedRange> AtEnd(MF.getNumBlockIDs());
  auto Work = to_vector(make_pointer_range(MF));
  while (!Work.empty()) {
    const MachineBasicBlock &MBB = *Work.pop_back_val();
    CountedRange Left = AtEnd[MBB.getNumber()];
    for (const MachineInstr &MI : reverse(MBB.instrs())) {
      if (Left.looksBack() && emitsCode(MI)) {
        Counted.insert(&MI);
        Left.passBack(MI);
      }
      Left.include(countedRangeOf(MI));
    }
    Left.Following = 0;
    for (const MachineBasicBlock *Predecessor : MBB.predecessors())
      if (AtEnd[Predecessor->getNumber()].include(Left))
        Work.push_back(Predecessor);
  }
}

DenseSet<const MachineInstr *>
findCountedInstructions(const MachineFunction &MF) {
  DenseSet<const MachineInstr *> Counted;
  if (addFollowing(MF, Counted))
    addPreceding(MF, Counted);
  return Counted;
}

} // namespace mirfix
