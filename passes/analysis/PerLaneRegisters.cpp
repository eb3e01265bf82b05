#include "passes/analysis/PerLaneRegisters.h"

#include "passes/isa/Instructions.h"

namespace mirfix {

/// Whether MI copies a vector register to a scalar one. A moved constant does
/// not count, since it is the same in every lane.
static bool copiesVectorToScalar(const MachineInstr &MI,
                                 const MachineRegisterInfo &MRI) {
  if (isTargetSpecificOpcode(MI.getOpcode()) || !traitsOf(MI).Pure ||
      bankOf(MI.getOperand(0).getReg(), MRI) != Bank::Scalar)
    return false;
  return any_of(MI.all_uses(), [&](const MachineOperand &Use) {
    Register Reg = Use.getReg();
    if (!isVector(bankOf(Reg, MRI)))
      return false;
    const MachineOperand *Only = Reg.isVirtual() ? MRI.getOneDef(Reg) : nullptr;
    return !Only || !traitsOf(*Only->getParent()).Move ||
           !Only->getParent()->getOperand(1).isImm();
  });
}

PerLaneRegisters::PerLaneRegisters(const MachineFunction &MF)
    : MRI(MF.getRegInfo()) {
  if (MRI.getNumVirtRegs() == 0)
    return;
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB)
      if (copiesVectorToScalar(MI, MRI))
        add(MI);
  while (!Pending.empty())
    addScalarResults(*Pending.pop_back_val());

  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  for (unsigned Index : seq(MRI.getNumVirtRegs()))
    if (Register Reg = Register::index2VirtReg(Index);
        !TRI.getVRegFlagsOfReg(Reg, MF).empty())
      add(Reg);
}

void PerLaneRegisters::add(const MachineInstr &MI) {
  if (Instructions.insert(&MI).second)
    Pending.push_back(&MI);
}

void PerLaneRegisters::add(Register Reg) {
  if (Registers.insert(Reg).second)
    for (const MachineInstr &MI : MRI.reg_nodbg_instructions(Reg))
      add(MI);
}

void PerLaneRegisters::addScalarResults(const MachineInstr &MI) {
  // What a vector instruction puts in an SGPR is one value for the wave.
  if (hasFormat(MI.getDesc(), VALU))
    return;
  MCRegister Scc = specialRegisters().Scc;
  for (const MachineOperand &Result : MI.all_defs()) {
    Register Reg = Result.getReg();
    if (Reg.isVirtual() && bankOf(Reg, MRI) == Bank::Scalar)
      add(Reg);
    if (Reg != Scc)
      continue;
    for (const MachineInstr *Next = MI.getNextNode(); Next;
         Next = Next->getNextNode()) {
      if (Next->readsRegister(Scc, nullptr))
        add(*Next);
      if (Next->definesRegister(Scc, nullptr))
        break;
    }
  }
}

} // namespace mirfix
