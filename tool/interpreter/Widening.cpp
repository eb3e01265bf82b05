#include "tool/interpreter/Widening.h"
#include "passes/isa/GenericSemantics.h"
#include "passes/isa/Roles.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

DenseMap<const MachineInstr *, Reach> findWidened(const MachineFunction &MF) {
  SmallVector<std::pair<const MachineOperand *, Reach>> Work;
  DenseMap<const MachineInstr *, Reach> Widened;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      if (Role Is = roleOf(MI);
          is_contained(
              {Role::StrictWholeWave, Role::StrictWholeQuads, Role::WholeQuads},
              Is) &&
          !MF.getRegInfo().use_nodbg_empty(MI.getOperand(0).getReg()))
        Work.emplace_back(&MI.getOperand(firstArgumentOf(MI)),
                          Is == Role::StrictWholeWave ? Reach::All
                                                      : Reach::WholeQuads);
  while (!Work.empty()) {
    auto [Use, Lanes] = Work.pop_back_val();
    if (!Use->isReg() || !Use->getReg().isVirtual())
      continue;
    for (const MachineInstr &Def :
         MF.getRegInfo().def_instructions(Use->getReg())) {
      if (Widened[&Def] >= Lanes)
        continue;
      Widened[&Def] = Lanes;
      for (const MachineOperand &Next : Def.all_uses())
        if (roleOf(Def) != Role::SetInactive ||
            Next.getOperandNo() == (isGeneric(Def) ? 3U : 4U))
          Work.emplace_back(&Next, Lanes);
    }
  }
  return Widened;
}

} // namespace mirfix
