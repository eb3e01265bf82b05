#include "test/unit/validate/StageFaults.h"

#include "passes/isa/Counters.h"
#include "passes/isa/Instructions.h"
#include "passes/isa/MemoryForms.h"
#include "passes/isa/Registers.h"
#include "passes/isa/Roles.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {
namespace {

using Visitor = function_ref<void()>;

auto following(const MachineInstr &MI) {
  return make_range(std::next(MI.getIterator()), MI.getParent()->instr_end());
}

void remove(MachineInstr &MI, Visitor Visit) {
  MachineBasicBlock &MBB = *MI.getParent();
  auto Next = std::next(MI.getIterator());
  MI.removeFromParent();
  Visit();
  MBB.insert(Next, &MI);
}

void withImmediate(MachineOperand &MO, int64_t Value, Visitor Visit) {
  int64_t Old = MO.getImm();
  MO.setImm(Value);
  Visit();
  MO.setImm(Old);
}

/// A function starts with a wait on each counter, whatever its arguments are.
bool isWait(const MachineInstr &MI) {
  auto IsWait = [](const MachineInstr &Each) {
    return roleOf(Each.getOpcode()) == Role::Wait;
  };
  const MachineBasicBlock &MBB = *MI.getParent();
  return IsWait(MI) && !MI.isBundled() &&
         waitCountsOf(MI, Gpu(MI.getMF()->getSubtarget())) &&
         !(MBB.isEntryBlock() &&
           std::all_of(MBB.instr_begin(), MI.getIterator(), IsWait));
}

/// Lets one more instruction be unfinished on each counter that it waits for.
void weaken(MachineInstr &MI, Visitor Visit) {
  MachineOperand &Counts = MI.getOperand(MI.getNumExplicitOperands() - 1);
  int64_t Bits = Counts.getImm();
  unsigned Generation = Gpu(MI.getMF()->getSubtarget()).generation();
  auto Raise = [&](unsigned Offset, unsigned Width) {
    if (~Bits >> Offset & maskTrailingOnes<unsigned>(Width))
      Bits += 1 << Offset;
  };
  if (opcodeName(MI) == "S_WAITCNT") {
    Raise(Generation == 11 ? 10 : 0, Generation == 11 ? 6 : 4);
    Raise(Generation == 11 ? 4 : 8, Generation >= 10 ? 6 : 4);
  } else {
    Bits += opcodeName(MI).ends_with("CNT_DSCNT") ? 0x101 : 1;
  }
  withImmediate(Counts, Bits, Visit);
}

std::optional<int> otherSpillSlot(const MachineInstr &MI) {
  const MachineFrameInfo &Frame = MI.getMF()->getFrameInfo();
  int Own = MI.getOperand(1).getIndex(), End = Frame.getObjectIndexEnd();
  for (int Index = (Own + 1) % End; Index != Own; Index = (Index + 1) % End)
    if (Frame.isSpillSlotObjectIndex(Index) &&
        Frame.getObjectSize(Index) == Frame.getObjectSize(Own) &&
        Frame.getStackID(Index) == Frame.getStackID(Own))
      return Index;
  return std::nullopt;
}

bool isReload(const MachineInstr &MI) {
  return is_contained({Role::VectorSpill, Role::ScalarSpill},
                      roleOf(MI.getOpcode())) &&
         MI.getOperand(0).isDef() && MI.getOperand(1).isFI() &&
         otherSpillSlot(MI);
}

void reloadOtherSlot(MachineInstr &MI, Visitor Visit) {
  int Own = MI.getOperand(1).getIndex();
  MI.getOperand(1).setIndex(otherSpillSlot(MI).value_or(Own));
  Visit();
  MI.getOperand(1).setIndex(Own);
}

bool loadsFromFrame(const MachineInstr &MI) {
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  return Form && Form->Does == MemoryForm::Load &&
         MI.getMF()->getFrameInfo().getStackSize() && MI.hasOneMemOperand() &&
         MI.memoperands()[0]->getAddrSpace() == AMDGPUAS::PRIVATE_ADDRESS;
}

/// The offset is the first immediate that can't be a register.
void shiftOffset(MachineInstr &MI, Visitor Visit) {
  for (auto [MO, Info] : zip(MI.operands(), MI.getDesc().operands()))
    if (MO.isImm() && Info.RegClass < 0)
      return withImmediate(MO, MO.getImm() + 4, Visit);
}

/// The next barrier, if no other access comes first.
const MachineInstr *barrierAfter(const MachineInstr &MI) {
  for (const MachineInstr &Next : following(MI)) {
    if (roleOf(Next.getOpcode()) == Role::Barrier)
      return &Next;
    if (memoryFormOf(Next.getOpcode()))
      break;
  }
  return nullptr;
}

bool storesBeforeBarrier(const MachineInstr &MI) {
  return MI.getMF()->getRegInfo().isSSA() &&
         !MI.getMF()->getProperties().hasNoVRegs() && MI.mayStore() &&
         !MI.hasOrderedMemoryRef() && barrierAfter(MI);
}

void moveAcrossBarrier(MachineInstr &MI, Visitor Visit) {
  auto *Barrier = const_cast<MachineInstr *>(barrierAfter(MI));
  MachineInstr *Next = MI.getNextNode();
  MI.moveBefore(Barrier->getNextNode());
  Visit();
  MI.moveBefore(Next);
}

bool restoresCalleeSaved(const MachineInstr &MI) {
  const MachineFunction &MF = *MI.getMF();
  if (!MI.getParent()->isReturnBlock() ||
      !returnsToCaller(MI.getParent()->instr_back()) ||
      !MF.getFrameInfo().getStackSize() || MI.isBundled() ||
      MI.getNumExplicitDefs() != 1 ||
      !(loadsFromFrame(MI) || roleOf(MI.getOpcode()) == Role::ReadLane))
    return false;
  Register Reg = MI.getOperand(0).getReg();
  const TargetRegisterInfo *TRI = MF.getSubtarget().getRegisterInfo();
  return TRI->isCalleeSavedPhysReg(Reg, MF) &&
         none_of(following(MI), [&](const MachineInstr &Next) {
           return Next.modifiesRegister(Reg, TRI);
         });
}

/// One whose lanes something goes on to use, before the next write to EXEC.
bool restoresExec(const MachineInstr &MI) {
  const TargetRegisterInfo *TRI = MI.getMF()->getSubtarget().getRegisterInfo();
  auto WritesExec = [&](const MachineInstr &Each) {
    return Each.modifiesRegister(specialRegisters().Exec, TRI);
  };
  if (MI.isBundled() ||
      (traitsOf(MI).Steers != Control::EndCf &&
       !(opcodeName(MI).starts_with("S_OR_B") && WritesExec(MI))))
    return false;
  for (const MachineInstr &Next : following(MI)) {
    if (WritesExec(Next))
      break;
    if (hasFormat(Next.getDesc(), VALU | FLAT | DS | MUBUF) ||
        returnsToCaller(Next))
      return true;
  }
  return false;
}

} // namespace

ArrayRef<PlantedFault> stageFaults() {
  static const PlantedFault All[] = {
      {"A dropped wait", isWait, remove},
      {"A weakened wait", isWait, weaken},
      {"A wrong spill slot", isReload, reloadOtherSlot},
      {"A wrong frame offset", loadsFromFrame, shiftOffset},
      {"A store moved across a barrier", storesBeforeBarrier,
       moveAcrossBarrier},
      {"A callee-saved register left unrestored", restoresCalleeSaved, remove},
      {"A lost restore of EXEC", restoresExec, remove}};
  return All;
}

} // namespace mirfix
