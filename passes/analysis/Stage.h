// Where in llc's pipeline a function may be: what has been fixed, and what may
// still be done to it. A user can start llc again on our result, so a rewrite
// must leave intact what the remaining passes rely on.
//
// A file does not name its stage. The function's properties and instructions
// and the file's RUN lines are evidence, and each answer here holds for every
// stage that fits the evidence.

#ifndef MIRFIX_PASSES_ANALYSIS_STAGE_H
#define MIRFIX_PASSES_ANALYSIS_STAGE_H

#include "passes/analysis/BranchRange.h"
#include "passes/analysis/PerLaneRegisters.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

class Stage {
public:
  /// NamedPasses are those at which the file's RUN lines start llc.
  Stage(const MachineFunction &MF, ArrayRef<std::string> NamedPasses);

  /// Whether pseudo-instructions may have been expanded, and waits inserted.
  static bool isLate(const MachineFunction &MF) {
    return MF.getProperties().hasNoVRegs();
  }
  bool isLate() const { return isLate(MF); }

  /// Whether peephole-opt, machine-cse and si-fold-operands may still run.
  bool mayOptimizeSsa() const {
    return MF.getProperties().hasIsSSA() && !isLate();
  }
  /// Whether si-fix-sgpr-copies may still run. It skips what GlobalISel has
  /// selected.
  bool mayFixSgprCopies() const {
    return mayOptimizeSsa() && !MF.getProperties().hasSelected();
  }
  /// Whether si-optimize-exec-masking may find a sequence to shorten.
  bool hasLoweredControlFlow() const { return LoweredControlFlow; }

  /// Whether a new virtual SGPR is sure to get a physical one. SGPRs are
  /// allocated first, in a round of their own.
  bool willAllocateSgprs() const;

  /// Whether the instruction must stay as it is, and where it is.
  bool isPinned(const MachineInstr &MI) const;
  /// Whether the register must keep the readers that it has.
  bool needsReaders(Register Reg) const;
  /// Whether the register may be given new readers.
  bool mayRead(Register Reg) const { return !PerLane.contains(Reg); }

  /// Whether lowering MI may overwrite these physical words, or split the block
  /// without listing them as live-ins, although MI declares no such thing.
  bool mayDisturb(const MachineInstr &MI, WordRange Words) const;

  /// Whether the block must stay although no edge leads to it. Firmware that
  /// preloads a kernel's arguments enters the kernel behind such padding.
  bool isPadding(const MachineBasicBlock &MBB) const {
    return isLate() && MBB.pred_empty() && !MBB.isEntryBlock() &&
           MBB.getAlignment() > 1;
  }

  /// Whether an instruction may take more bytes than it does.
  bool mayGrow() const { return Branches == BranchRange::Ample; }
  /// Whether any rewrite at all is safe.
  bool mayChange() const {
    return Branches != BranchRange::Exhausted && !HasSecondEntry;
  }

private:
  bool keepsLoadsApart(const MachineInstr &MI) const;

  const MachineFunction &MF;
  ArrayRef<std::string> NamedPasses;
  PerLaneRegisters PerLane;
  DenseSet<const MachineInstr *> Counted;
  BranchRange Branches;
  bool LoweredControlFlow = false, HasSecondEntry = false,
       HasUnusedImplicitDef = false;
  mutable std::optional<bool> AllocatesSgprs;
};

} // namespace mirfix

#endif
