#include "passes/rewrite/Hazards.h"

#include "passes/rewrite/FunctionCopy.h"
#include "passes/rewrite/PassRunner.h"

#include "llvm/CodeGen/ScheduleHazardRecognizer.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

using InstructionSet = DenseSet<const MachineInstr *>;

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

struct InsertionWatcher : MachineFunction::Delegate {
  void MF_HandleInsertion(MachineInstr &) override { Inserted = true; }
  void MF_HandleRemoval(MachineInstr &) override {}
  bool Inserted = false;
};
} // namespace

/// The originals of the instructions in Scratch that need a wait, up to Limit.
/// LLVM mends some hazards as it meets them, which spoils the copy.
static InstructionSet findHazards(MachineFunction &Scratch,
                                  const FunctionCopy &Copy, size_t Limit) {
  std::unique_ptr<ScheduleHazardRecognizer> Recognizer(
      Scratch.getSubtarget().getInstrInfo()->CreateTargetPostRAHazardRecognizer(
          Scratch));
  InsertionWatcher Watcher;
  Scratch.setDelegate(&Watcher);
  InstructionSet Hazards;
  for (MachineBasicBlock &MBB : Scratch)
    for (MachineInstr &MI : MBB) {
      if (Hazards.size() == Limit)
        break;
      unsigned Waits = Recognizer->PreEmitNoops(&MI);
      Recognizer->EmitNoops(Waits);
      Recognizer->EmitInstruction(&MI);
      if (Recognizer->atIssueLimit())
        Recognizer->AdvanceCycle();
      if (std::exchange(Watcher.Inserted, false) || Waits)
        Hazards.insert(Copy.originalOf(MI));
    }
  Scratch.resetDelegate(&Watcher);
  return Hazards;
}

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

/// Pins instructions until the pass adds no hazard to a copy. Returns how many
/// rewrites it then makes.
static unsigned pinUntilSafe(FunctionCopy &Copy, const MachineFunction &MF,
                             const RewritePass &Pass, PinningGate &Pins,
                             const RewriteContext &Context) {
  for (unsigned Reach : {1, 1, 1, 2, 4, 16, 256}) {
    MachineFunction &Scratch = Copy.refresh();
    TrialGate Trial(Pins, Copy);
    unsigned Rewrites = PassRunner(Scratch, Trial, Context).run(Pass);
    if (Rewrites == 0)
      return 0;
    // One hazard is enough to show that the original must be looked at too.
    bool IsFirst = Pins.Pinned.empty();
    InstructionSet Hazards = findHazards(Scratch, Copy, IsFirst ? 1 : SIZE_MAX);
    // A function that has a hazard already has yet to get its waits.
    if (Hazards.empty() ||
        (IsFirst && !findHazards(Copy.refresh(), Copy, 1).empty()))
      return Rewrites;
    pinSuspects(MF, Hazards, Trial.Rewritten, Reach, Pins.Pinned);
    if (Pins.Pinned.empty())
      break;
  }
  return 0;
}

bool runWithoutNewHazards(MachineFunction &MF, const RewritePass &Pass, Gate &G,
                          const RewriteContext &Context) {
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
