// A trap is a legal instruction and the definition of one of its operands,
// which one of llc 22's passes on SSA form turns into illegal code. Selection
// rarely makes them, so those passes have not been mended. We make none.

#ifndef MIRFIX_PASSES_REWRITE_TRAPS_H
#define MIRFIX_PASSES_REWRITE_TRAPS_H

#include "passes/analysis/Stage.h"
#include "passes/isa/Gpu.h"
#include "passes/rewrite/Plan.h"

namespace mirfix {

class TrapFinder {
public:
  TrapFinder(const MachineRegisterInfo &MRI, const Stage &Pipeline,
             ArrayRef<Gpu> Gpus, const Plan &Planned)
      : MRI(MRI), Pipeline(Pipeline), Gpus(Gpus), Planned(Planned) {}

  /// Whether the plan makes a trap of MI, or of a reader of MI's result.
  bool isSetAround(const MachineInstr &MI) const;
  /// Whether it makes one of a reader of the register.
  bool isSetForReadersOf(Register Reg, unsigned Depth = 0) const;

  /// Whether a PHI of the block would make one if it lost an input.
  bool isSetByLosingEdgeTo(const MachineBasicBlock &MBB) const;

private:
  bool feedsFloatKill(Register Reg, unsigned Depth = 0) const;
  bool isSetAt(const MachineInstr &User) const;
  bool isTrap(const MachineInstr &User, const Plan &In) const;
  bool isFragileMultiplyAdd(InstrView User, const Plan &In) const;
  bool copiesWideLiteral(InstrView User, const Plan &In) const;
  bool copiesSequenceOfParts(InstrView User, const Plan &In) const;
  bool readsSgprAndItsCopy(InstrView User, const Plan &In) const;
  bool killsOnConstant(InstrView User, const Plan &In) const;
  std::optional<InstrView> originOf(const MachineOperand &Use,
                                    const Plan &In) const;
  Bank bankOf(const MachineOperand &MO) const {
    return mirfix::bankOf(MO, MRI);
  }

  const MachineRegisterInfo &MRI;
  const Stage &Pipeline;
  ArrayRef<Gpu> Gpus;
  const Plan &Planned;
};

} // namespace mirfix

#endif
