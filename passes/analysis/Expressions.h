// Finds an earlier instruction that computes the same from the same values.

#ifndef MIRFIX_PASSES_ANALYSIS_EXPRESSIONS_H
#define MIRFIX_PASSES_ANALYSIS_EXPRESSIONS_H

#include "passes/analysis/Values.h"

namespace mirfix {

class Expressions {
public:
  Expressions(const MachineRegisterInfo &MRI, const ProgramOrder &Order,
              const Definitions &Defs, Lanes &Exec, Values &Held)
      : MRI(MRI), Order(Order), Defs(Defs), Exec(Exec), Held(Held) {}

  /// Calls Reuse with an instruction that dominates P and gave the same results
  /// in all lanes that are active at P. If there is none, or Reuse returns
  /// false, P is remembered in its place. Call it in program order.
  void reuseOrRemember(Point P, function_ref<bool(Point Earlier)> Reuse);

  /// Gets ready for another walk.
  void clear() { LatestByHash.clear(); }

private:
  using Key = SmallVector<uint64_t, 24>;
  bool describe(Point P, Key &K);
  bool describeRegister(const MachineOperand &MO, Point P, Key &K);
  bool dependsOnExec(const MachineInstr &MI) const;
  bool gaveSame(Point Earlier, Point P, const Key &K);

  const MachineRegisterInfo &MRI;
  const ProgramOrder &Order;
  const Definitions &Defs;
  Lanes &Exec;
  Values &Held;
  DenseMap<uint64_t, Point> LatestByHash;
  /// Numbers the symbols and frame indices that operands name.
  DenseMap<MachineOperand, unsigned> Symbols;
};

} // namespace mirfix

#endif
