#include "passes/rewrite/HazardFinders.h"

#include "passes/isa/AluWaits.h"

#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/ScheduleHazardRecognizer.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"

namespace mirfix {

namespace {
struct InsertionWatcher : MachineFunction::Delegate {
  explicit InsertionWatcher(MachineFunction &MF) : MF(MF) {
    MF.setDelegate(this);
  }
  ~InsertionWatcher() override { MF.resetDelegate(this); }
  void MF_HandleInsertion(MachineInstr &MI) override { Inserted.insert(&MI); }
  void MF_HandleRemoval(MachineInstr &) override {}

  MachineFunction &MF;
  InstructionSet Inserted;
};

/// Runs a pass that needs no analysis. A pass manager would run it only on the
/// functions of a module, which a copy is not.
struct DirectPass : MachineFunctionPass {
  static void run(MachineFunctionPass &Pass, MachineFunction &MF) {
    (Pass.*&DirectPass::runOnMachineFunction)(MF);
  }
};
} // namespace

static InstructionSet findByRecognizer(MachineFunction &Scratch,
                                       const FunctionCopy &Copy, size_t Limit) {
  std::unique_ptr<ScheduleHazardRecognizer> Recognizer(
      Scratch.getSubtarget().getInstrInfo()->CreateTargetPostRAHazardRecognizer(
          Scratch));
  InsertionWatcher Watcher(Scratch);
  InstructionSet Hazards;
  for (MachineBasicBlock &MBB : Scratch)
    for (MachineInstr &MI : MBB) {
      if (Hazards.size() == Limit)
        break;
      const MachineInstr *Original =
          Watcher.Inserted.contains(&MI) ? nullptr : Copy.originalOf(MI);
      size_t InsertedBefore = Watcher.Inserted.size();
      unsigned Waits = Recognizer->PreEmitNoops(&MI);
      Recognizer->EmitNoops(Waits);
      Recognizer->EmitInstruction(&MI);
      if (Recognizer->atIssueLimit())
        Recognizer->AdvanceCycle();
      if (Waits || Watcher.Inserted.size() != InsertedBefore ||
          (Original && waitsLonger(MI, *Original)))
        Hazards.insert(Original);
    }
  return Hazards;
}

static InstructionSet findSgprReadHazards(MachineFunction &Scratch,
                                          const FunctionCopy &Copy, size_t) {
  static const PassInfo *const Info =
      PassRegistry::getPassRegistry()->getPassInfo(
          StringRef("amdgpu-wait-sgpr-hazards"));
  if (!Info)
    reportFatalInternalError("LLVM has no pass amdgpu-wait-sgpr-hazards");
  std::unique_ptr<Pass> Mend(Info->createPass());
  InsertionWatcher Watcher(Scratch);
  DirectPass::run(static_cast<MachineFunctionPass &>(*Mend), Scratch);

  // The wait, new or longer, stands before the instruction that needs it.
  InstructionSet Hazards;
  bool FollowsWait = false;
  for (const MachineBasicBlock &MBB : Scratch)
    for (const MachineInstr &MI : MBB.instrs()) {
      const MachineInstr *Original = Copy.originalOf(MI);
      if (Watcher.Inserted.contains(&MI) || waitsLonger(MI, *Original))
        FollowsWait = true;
      else if (std::exchange(FollowsWait, false))
        Hazards.insert(Original);
    }
  return Hazards;
}

ArrayRef<HazardFinder> hazardFindersFor(const Gpu &Target) {
  static constexpr HazardFinder Finders[] = {findByRecognizer,
                                             findSgprReadHazards};
  return ArrayRef(Finders).drop_back(Target.hasSgprReadHazards() ? 0 : 1);
}

} // namespace mirfix
