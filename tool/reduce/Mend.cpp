// Each step follows one rule of the machine verifier, and leaves a function
// that already keeps the rule as it is.

#include "tool/reduce/Mend.h"

#include "tool/mir/VirtualLiveness.h"
#include "tool/reduce/reductions/Surgery.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

/// A new predecessor takes over the value of one that went.
static void mendPhi(MachineInstr &Phi) {
  MachineBasicBlock &MBB = *Phi.getParent();
  if (Phi.getNumOperands() == 1)
    return;
  MachineOperand Spare = Phi.getOperand(1);
  auto Missing = to_vector(MBB.predecessors());
  for (unsigned Index = Phi.getNumOperands() - 1; Index > 0; Index -= 2) {
    MachineBasicBlock *From = Phi.getOperand(Index).getMBB();
    if (MBB.isPredecessor(From)) {
      erase(Missing, From);
      continue;
    }
    Spare = Phi.getOperand(Index - 1);
    Phi.removeOperand(Index);
    Phi.removeOperand(Index - 1);
  }
  for (MachineBasicBlock *From : Missing)
    MachineInstrBuilder(*MBB.getParent(), Phi).add(Spare).addMBB(From);
  if (MBB.pred_empty())
    discard(Phi);
}

/// A call frame that spans blocks is rare, and is left to the verifier.
static void mendCallFrames(MachineFunction &MF) {
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  MachineInstr *Setup = nullptr;
  for (MachineInstr *MI : instructionsWhere(
           MF, [&](const MachineInstr &MI) { return TII.isFrameInstr(MI); })) {
    if (TII.isFrameSetup(*MI)) {
      if (Setup)
        discard(*Setup);
      Setup = MI;
    } else if (!std::exchange(Setup, nullptr)) {
      discard(*MI);
    }
  }
  if (Setup)
    discard(*Setup);
}

static void markUndef(MachineOperand &MO) {
  MO.setIsUndef();
  if (MO.isUse())
    MO.setIsKill(false);
}

/// Updates Live over an instruction or bundle. Missing gets each operand that
/// reads a register which Live tracks but does not hold.
template <typename RegisterSet>
static void stepOver(MachineInstr &MI, RegisterSet &Live,
                     function_ref<void(MachineOperand &)> Missing) {
  if (MI.isDebugInstr())
    return;
  auto Operands = make_filter_range(mi_bundle_ops(MI), [&](MachineOperand &MO) {
    return MO.isReg() && Live.tracks(MO.getReg());
  });
  for (MachineOperand &MO : Operands)
    if (!MI.isPHI() && MO.readsReg() && !Live.has(MO.getReg()))
      Missing(MO);
  for (MachineOperand &MO : Operands)
    if (MO.isDef() ? MO.isDead() : MO.isKill() && !MI.isPHI())
      Live.remove(MO.getReg());
  for (MachineOperand &MO : mi_bundle_ops(MI))
    if (MO.isRegMask())
      Live.clobber(MO.getRegMask());
  for (MachineOperand &MO : Operands)
    if (MO.isDef() && !MO.isDead())
      Live.add(MO.getReg());
}

namespace {

struct PhysicalRegisters {
  const MachineRegisterInfo &MRI;
  LiveRegUnits Units;

  bool tracks(Register R) const { return R.isPhysical() && !MRI.isReserved(R); }
  bool has(Register R) const { return !Units.available(R); }
  void add(Register R) { Units.addReg(R); }
  void remove(Register R) { Units.removeReg(R); }
  void clobber(const uint32_t *Mask) { Units.removeRegsNotPreserved(Mask); }
};

struct VirtualRegisters {
  /// Each one's bit. Those with no definition share bit 0, which is never set.
  const DenseMap<Register, unsigned> *BitOf;
  BitVector Bits;

  bool tracks(Register R) const { return BitOf->contains(R); }
  bool has(Register R) const { return Bits.test(BitOf->at(R)); }
  void add(Register R) { Bits.set(BitOf->at(R)); }
  void remove(Register R) { Bits.reset(BitOf->at(R)); }
  void clobber(const uint32_t *) {}
};

} // namespace

/// The verifier takes a block's live-ins on trust.
static void mendPhysicalUses(MachineBasicBlock &MBB) {
  const MachineRegisterInfo &MRI = MBB.getParent()->getRegInfo();
  PhysicalRegisters Live{MRI, LiveRegUnits(*MRI.getTargetRegisterInfo())};
  Live.Units.addLiveIns(MBB);
  for (MachineInstr &MI : MBB)
    stepOver(MI, Live, markUndef);
}

/// Visits the reads of virtual registers that lack a value on some path.
static void forEachUnreachedUse(MachineFunction &MF,
                                function_ref<void(MachineOperand &)> Missing) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  if (MRI.getNumVirtRegs() == 0 || MF.empty())
    return;
  // Each block has a bit for each register that is tracked, so these must be
  // few.
  DenseMap<Register, unsigned> BitOf;
  VirtualRegisters Defined{&BitOf, BitVector(1)};
  BitVector Doubtful = findDoubtfulRegisters(MF);
  for (unsigned Index : Doubtful.set_bits()) {
    Register Reg = Register::index2VirtReg(Index);
    BitOf[Reg] = MRI.def_empty(Reg) ? 0 : Defined.Bits.size();
    if (!MRI.def_empty(Reg))
      Defined.Bits.push_back(true);
  }
  if (BitOf.empty())
    return;

  std::vector<VirtualRegisters> LiveOut(MF.getNumBlockIDs(), Defined);
  auto Walk = [&](MachineBasicBlock &MBB,
                  function_ref<void(MachineOperand &)> Visit) {
    VirtualRegisters Live = Defined;
    if (MBB.isEntryBlock())
      Live.Bits.reset();
    for (const MachineBasicBlock *Before : MBB.predecessors())
      Live.Bits &= LiveOut[Before->getNumber()].Bits;
    for (MachineInstr &MI : MBB)
      stepOver(MI, Live, Visit);
    return Live;
  };

  ReversePostOrderTraversal<MachineFunction *> Order(&MF);
  for (bool Changed = true; std::exchange(Changed, false);) {
    for (MachineBasicBlock *MBB : Order) {
      VirtualRegisters Live = Walk(*MBB, [](MachineOperand &) {});
      Changed |= Live.Bits != LiveOut[MBB->getNumber()].Bits;
      LiveOut[MBB->getNumber()] = std::move(Live);
    }
  }

  for (MachineBasicBlock &MBB : MF) {
    Walk(MBB, Missing);
    for (MachineInstr &Phi : MBB.phis()) {
      for (MachineOperand &MO : Phi.all_uses()) {
        int From = Phi.getOperand(MO.getOperandNo() + 1).getMBB()->getNumber();
        if (MO.readsReg() && Defined.tracks(MO.getReg()) &&
            !LiveOut[From].has(MO.getReg()))
          Missing(MO);
      }
    }
  }
}

static DenseSet<Register> unreachedRegisters(MachineFunction &MF) {
  DenseSet<Register> Found;
  forEachUnreachedUse(MF, [&](auto &MO) { Found.insert(MO.getReg()); });
  return Found;
}

Mender::Mender(MachineFunction &MF) : MF(MF) {
  if (!MF.getRegInfo().tracksLiveness())
    NeverDefined = unreachedRegisters(MF);
}

void Mender::mendVirtualUses() {
  // The value may only have been killed too early.
  for (Register Reg : unreachedRegisters(MF))
    if (!NeverDefined.contains(Reg))
      MF.getRegInfo().clearKillFlags(Reg);
  forEachUnreachedUse(MF, [&](MachineOperand &MO) {
    if (!NeverDefined.contains(MO.getReg()))
      markUndef(MO);
  });
}

void Mender::mend() {
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &Phi : make_early_inc_range(MBB.phis()))
      mendPhi(Phi);
  mendCallFrames(MF);
  mendVirtualUses();
  if (MF.getRegInfo().tracksLiveness())
    for_each(MF, mendPhysicalUses);
}

} // namespace mirfix
