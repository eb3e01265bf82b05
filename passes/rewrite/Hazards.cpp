#include "passes/rewrite/Hazards.h"

#include "passes/isa/AluWaits.h"
#include "passes/rewrite/HazardFinders.h"
#include "passes/rewrite/PassRunner.h"

namespace mirfix {

namespace {
/// The caller's gate, which also keeps the pinned instructions as they are.
struct PinningGate : Gate {
  explicit PinningGate(Gate &Outer) : Outer(Outer) {}

  bool isProtected(const MachineInstr &MI) const override {
    return Outer.isProtected(MI);
  }
  bool isProtected(const MachineBasicBlock &MBB) const override {
    return Outer.isProtected(MBB);
  }
  bool permits(StringRef Pass, const MachineInstr &MI) const override {
    return !Pinned.contains(&MI) && Outer.permits(Pass, MI);
  }
  void record(StringRef Pass, const MachineInstr &MI,
              const Twine &What) override {
    Outer.record(Pass, MI, What);
  }

  Gate &Outer;
  InstructionSet Pinned;
};

/// Answers for a copy as another gate would for the original.
struct TrialGate : Gate {
  TrialGate(const Gate &Outer, const FunctionCopy &Copy)
      : Outer(Outer), Copy(Copy) {}

  bool isProtected(const MachineInstr &MI) const override {
    return Outer.isProtected(*Copy.originalOf(MI));
  }
  bool isProtected(const MachineBasicBlock &MBB) const override {
    return Outer.isProtected(Copy.originalOf(MBB));
  }
  bool permits(StringRef Pass, const MachineInstr &MI) const override {
    return Outer.permits(Pass, *Copy.originalOf(MI));
  }
  void record(StringRef, const MachineInstr &MI, const Twine &) override {
    Rewritten.insert(Copy.originalOf(MI));
  }

  const Gate &Outer;
  const FunctionCopy &Copy;
  InstructionSet Rewritten;
};

} // namespace

/// Pins the Reach rewrites that come last before each hazard.
static void pinSuspects(const MachineFunction &MF,
                        const InstructionSet &Hazards,
                        const InstructionSet &Rewritten, unsigned Reach,
                        InstructionSet &Pinned) {
  unsigned Left = 0;
  for (const MachineBasicBlock &MBB : reverse(MF))
    for (const MachineInstr &MI : reverse(MBB.instrs())) {
      if (Hazards.contains(&MI))
        Left = Reach;
      if (Left && Rewritten.contains(&MI)) {
        Pinned.insert(&MI);
        --Left;
      }
    }
}

static bool anyInstruction(const MachineFunction &MF,
                           bool (*Is)(const MachineInstr &)) {
  return any_of(MF, [&](const MachineBasicBlock &MBB) {
    return any_of(MBB.instrs(), Is);
  });
}

/// Pins instructions until the pass adds no hazard to a copy. Returns how many
/// rewrites it then makes.
static unsigned pinUntilSafe(FunctionCopy &Copy, const MachineFunction &MF,
                             const RewritePass &Pass, PinningGate &Pins,
                             const RewriteContext &Context) {
  Gpu Model(MF.getSubtarget());
  SmallVector<HazardFinder, 2> OriginalSatisfies;
  for (unsigned Reach : {1, 1, 1, 2, 4, 16, 256}) {
    MachineFunction &Scratch = Copy.refresh();
    TrialGate Trial(Pins, Copy);
    unsigned Rewrites = PassRunner(Scratch, Trial, Context).run(Pass);
    if (Rewrites == 0)
      return 0;

    InstructionSet Hazards;
    for (HazardFinder Find : hazardFindersFor(Model)) {
      // One hazard is enough to show that the original must be looked at too.
      bool IsFirst = !is_contained(OriginalSatisfies, Find);
      Hazards = Find(Scratch, Copy, IsFirst ? 1 : SIZE_MAX);
      if (Hazards.empty())
        continue;
      // A function that has a hazard already has yet to get its waits. But if
      // it has some, we cannot tell our hazards from those that LLVM imagines.
      if (IsFirst && !Find(Copy.refresh(), Copy, 1).empty())
        return Model.getsRepeatedWaits() && anyInstruction(MF, isAluWait)
                   ? 0
                   : Rewrites;
      OriginalSatisfies.push_back(Find);
      break;
    }
    if (Hazards.empty())
      return Rewrites;
    pinSuspects(MF, Hazards, Trial.Rewritten, Reach, Pins.Pinned);
    if (Pins.Pinned.empty())
      break;
  }
  return 0;
}

bool runWithoutNewHazards(MachineFunction &MF, const RewritePass &Pass, Gate &G,
                          const RewriteContext &Context) {
  if (Gpu(MF.getSubtarget()).hasSchedulingModes() &&
      anyInstruction(MF, setsSchedulingMode))
    return false;
  // After some rewrites others may have become safe, and a second `cleanup`
  // must find none.
  FunctionCopy Copy(MF);
  bool Changed = false, Pinned = false;
  do {
    PinningGate Pins(G);
    unsigned Rewrites = pinUntilSafe(Copy, MF, Pass, Pins, Context);
    if (!Rewrites || !PassRunner(MF, Pins, Context).run(Pass, Rewrites))
      break;
    Changed = true;
    Pinned = !Pins.Pinned.empty();
  } while (Pinned && Pass.isCleanup());
  return Changed;
}

} // namespace mirfix
