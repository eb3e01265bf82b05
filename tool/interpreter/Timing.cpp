#include "tool/interpreter/Timing.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "passes/isa/Registers.h"
#include "passes/isa/Roles.h"
#include "tool/interpreter/AccessRules.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {

/// Extra implicit operands carry liveness, unless the instruction is there to
/// use them. A callee waits for its own arguments.
static bool isTouched(const MachineOperand &MO) {
  const MachineInstr &MI = *MO.getParent();
  if (!MO.isReg() || !MO.getReg().isPhysical() ||
      (MO.isUse() && MO.isUndef() && !isFalselyUndef(MO)))
    return false;
  if (!MO.isImplicit() || isDeclared(MO))
    return true;
  return MO.isUse() && !MI.getDesc().isCall() &&
         (MI.getDesc().isReturn() || roleOf(MI.getOpcode()) == Role::Nop);
}

static uint8_t storesOf(const MachineInstr &MI) {
  const MCInstrDesc &Desc = MI.getDesc();
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  if (!Form || Form->Does == MemoryForm::Load || !Form->isPerLane() ||
      Form->Through == MemoryForm::Scratch)
    return 0;
  if (hasFormat(Desc, DS) || Form->Does == MemoryForm::LoadToLds)
    return LdsStores;
  return any_of(MI.memoperands(),
                [](const MachineMemOperand *Memory) {
                  return Memory->getAddrSpace() == AMDGPUAS::PRIVATE_ADDRESS;
                })
             ? 0
             : GlobalStores;
}

/// A real wait may be there for a load, and finish stores by the way. One that
/// comes right before a barrier or an atomic is meant to.
static bool isForOrdering(const MachineInstr &Wait) {
  if (isSoftWait(Wait.getOpcode()))
    return true;
  const MachineInstr *Next = Wait.getNextNode();
  while (Next &&
         is_contained({Role::Wait, Role::Nop}, roleOf(Next->getOpcode())))
    Next = Next->getNextNode();
  return Next &&
         (is_contained({Role::Barrier, Role::BarrierSignal},
                       roleOf(Next->getOpcode())) ||
          any_of(Next->memoperands(), [](const MachineMemOperand *Memory) {
            return Memory->isStore() &&
                   isReleaseOrStronger(Memory->getMergedOrdering());
          }));
}

Timing timingOf(const MachineInstr &MI, const Gpu &G) {
  Timing Found;
  if (MI.isBundle() || MI.isMetaInstruction(MachineInstr::IgnoreBundle))
    return Found;
  const MCInstrDesc &Desc = MI.getDesc();
  Role Is = roleOf(MI.getOpcode());
  for (const MachineOperand &MO : make_filter_range(MI.operands(), isTouched)) {
    WordRange Words = physicalWords(MO.getReg());
    Timing::Halves Part{uint16_t(2 * Words.First), uint16_t(2 * Words.end()),
                        Words.First >= word::Vgpr0 && Is != Role::ReadLane &&
                            Is != Role::WriteLane};
    if (Words.Half && Words.Count == 1)
      Part.End = (Part.First += isHighHalf(MO.getReg())) + 1;
    // The old value of a load's result is not read until the load finishes.
    if (MO.isDef() || !MO.isTied() || !Desc.mayLoad())
      (MO.isDef() ? Found.Writes : Found.Reads).push_back(Part);
  }
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  Found.Is = Desc.isCall()                                 ? Timing::Call
             : returnsToCaller(MI)                         ? Timing::Return
             : hasFormat(Desc, EXPORT)                     ? Timing::Export
             : Form && Form->Does == MemoryForm::LoadToLds ? Timing::LoadToLds
                                                           : Timing::Other;
  if (!traitsOf(MI).Pure || !traitsOf(MI).RealAlu) {
    Found.Waits = waitCountsOf(MI, G);
    Found.Takes = latencyOf(MI, G);
    Found.Stores = storesOf(MI);
  }
  if (Found.Waits && Is == Role::Wait && isForOrdering(MI)) {
    const WaitCounts &Left = *Found.Waits;
    Found.Orders =
        (Left[counterOn(G.generation(), Counter::Store)] ? 0 : GlobalStores) |
        (Left[Counter::Ds] ? 0 : LdsStores);
  }
  return Found;
}

} // namespace mirfix
