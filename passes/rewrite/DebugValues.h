// Finds the debug values that show a result, and mends them when it goes away.

#ifndef MIRFIX_PASSES_REWRITE_DEBUGVALUES_H
#define MIRFIX_PASSES_REWRITE_DEBUGVALUES_H

#include "passes/analysis/Definitions.h"

namespace mirfix {

class DebugValues {
public:
  DebugValues(MachineRegisterInfo &MRI, const ProgramOrder &Order,
              const Definitions &Defs)
      : MRI(MRI), Order(Order), Defs(Defs) {}

  /// The debug operands that show this result of the instruction at P.
  SmallVector<MachineOperand *, 2> usesOf(Point P,
                                          const MachineOperand &Result);

  /// Points a debug operand at what Definition copied, if that is safe to say,
  /// and else at nothing.
  void salvage(MachineOperand &Use, const MachineInstr &Definition) const;

private:
  MachineRegisterInfo &MRI;
  const ProgramOrder &Order;
  const Definitions &Defs;
  /// The debug operands for each instruction's results, found on first use. A
  /// register that is assigned once does not need this.
  std::optional<DenseMap<Point, SmallVector<MachineOperand *, 1>>> ByWriter;
};

} // namespace mirfix

#endif
