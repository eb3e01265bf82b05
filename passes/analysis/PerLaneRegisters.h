// The virtual registers whose lanes behave otherwise than their class says.
//
// Until si-fix-sgpr-copies has run, an SGPR that is copied from a VGPR holds a
// value for each lane, and so does all that scalar instructions make of it. The
// pass counts those instructions to choose between moving them to the vector
// unit and reading the first lane, and it moves only the forms that selection
// makes. Later, a VGPR with the flag WWM_REG is copied in all lanes, active or
// not.

#ifndef MIRFIX_PASSES_ANALYSIS_PERLANEREGISTERS_H
#define MIRFIX_PASSES_ANALYSIS_PERLANEREGISTERS_H

#include "passes/isa/Registers.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

class PerLaneRegisters {
public:
  explicit PerLaneRegisters(const MachineFunction &MF);

  bool contains(Register Reg) const { return Registers.contains(Reg); }

  /// Whether MI writes or reads one of them, or an SCC that was made from one.
  bool touches(const MachineInstr &MI) const {
    return Instructions.contains(&MI);
  }

private:
  void add(const MachineInstr &MI);
  void add(Register Reg);
  void addScalarResults(const MachineInstr &MI);

  const MachineRegisterInfo &MRI;
  DenseSet<Register> Registers;
  DenseSet<const MachineInstr *> Instructions;
  /// The instructions whose results have yet to be added.
  SmallVector<const MachineInstr *> Pending;
};

} // namespace mirfix

#endif
