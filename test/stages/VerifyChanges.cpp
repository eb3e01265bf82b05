#include "test/stages/VerifyChanges.h"

#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineFunctionPass.h"

namespace mirfix {

static hash_code hashOf(const MachineOperand &MO,
                        const MachineRegisterInfo &MRI) {
  if (!MO.isReg())
    return MO.isRegMask() ? hash_value(MO.getRegMask()) : hash_value(MO);
  Register Reg = MO.getReg();
  return hash_combine(
      MO, MO.isKill(), MO.isDead(), MO.isUndef(), MO.isImplicit(), MO.isTied(),
      Reg.isVirtual() ? MRI.getRegClassOrRegBank(Reg).getOpaqueValue()
                      : nullptr);
}

static hash_code hashOf(const MachineFunction &MF) {
  const MachineFunctionProperties &Form = MF.getProperties();
  hash_code Hash = hash_combine(MF.getName(), Form.hasIsSSA(), Form.hasNoPHIs(),
                                Form.hasNoVRegs(), Form.hasTiedOpsRewritten(),
                                Form.hasLegalized(), Form.hasRegBankSelected(),
                                Form.hasSelected());
  for (const MachineBasicBlock &MBB : MF) {
    Hash = hash_combine(Hash, &MBB, hash_combine_range(MBB.successors()));
    for (const auto &LiveIn : MBB.liveins_dbg())
      Hash = hash_combine(Hash, LiveIn.PhysReg, LiveIn.LaneMask.getAsInteger());
    for (const MachineInstr &MI : MBB.instrs()) {
      Hash = hash_combine(Hash, MI.getOpcode(), MI.getFlags());
      for (const MachineOperand &MO : MI.operands())
        Hash = hash_combine(Hash, hashOf(MO, MF.getRegInfo()));
    }
  }
  return Hash;
}

namespace {

class VerifyChanges : public MachineFunctionPass {
public:
  explicit VerifyChanges(size_t &Verified)
      : MachineFunctionPass(ID), Verified(Verified) {}

private:
  void getAnalysisUsage(AnalysisUsage &Usage) const override {
    Usage.addUsedIfAvailable<LiveStacksWrapperLegacy>();
    Usage.addUsedIfAvailable<LiveVariablesWrapperPass>();
    Usage.addUsedIfAvailable<SlotIndexesWrapperPass>();
    Usage.addUsedIfAvailable<LiveIntervalsWrapperPass>();
    Usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(Usage);
  }

  bool runOnMachineFunction(MachineFunction &MF) override {
    size_t Now = hash_combine(
        hashOf(MF), getAnalysisIfAvailable<LiveVariablesWrapperPass>(),
        getAnalysisIfAvailable<LiveIntervalsWrapperPass>());
    if (std::exchange(Verified, Now) != Now &&
        !MF.getProperties().hasFailsVerification())
      MF.verify(this, nullptr, &errs());
    return false;
  }

  static inline char ID;
  size_t &Verified;
};

} // namespace

Pass *createVerifyChangesPass(size_t &Verified) {
  return new VerifyChanges(Verified);
}

} // namespace mirfix
