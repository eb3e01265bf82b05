// Whether a draft is a legal instruction on every GPU that the file is for, and
// at every stage that the function may be at.

#ifndef MIRFIX_PASSES_REWRITE_LEGALITY_H
#define MIRFIX_PASSES_REWRITE_LEGALITY_H

#include "passes/analysis/Analyses.h"
#include "passes/isa/Gpu.h"
#include "passes/rewrite/ClassTrial.h"
#include "passes/rewrite/Draft.h"

namespace mirfix {

class Legality {
public:
  Legality(MachineFunction &MF, ArrayRef<const TargetSubtargetInfo *> AlsoFor);

  /// Whether D may take the place of the instruction at P. It may narrow
  /// classes to get there.
  bool allows(const Draft &D, Point P, Analyses &Facts,
              ClassTrial &Classes) const;

  ArrayRef<Gpu> gpus() const { return Gpus; }

private:
  bool fitsOperands(const Draft &D, const TargetInstrInfo &TII,
                    ClassTrial &Classes) const;
  bool overloadsConstantBus(const Draft &D) const;
  bool verifies(const Draft &D, MachineInstr &Old) const;

  MachineFunction &MF;
  SmallVector<const TargetInstrInfo *, 2> Targets;
  SmallVector<Gpu, 2> Gpus;
};

} // namespace mirfix

#endif
