#include "test/stages/VerifyChanges.h"

#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/LiveStacks.h"
#include "llvm/CodeGen/LiveVariables.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"

namespace mirfix {

static uint64_t summarise(const MachineOperand &MO,
                          const MachineRegisterInfo &MRI) {
  if (MO.isImm())
    return MO.getImm();
  if (!MO.isReg())
    return MO.isRegMask() ? hash_value(MO.getRegMask()) : hash_value(MO);
  Register Reg = MO.getReg();
  uint64_t Summary = uint64_t(Reg.id()) << 16 | MO.getSubReg();
  for (bool Flag : {MO.isDef(), MO.isKill(), MO.isDead(), MO.isUndef(),
                    MO.isImplicit(), MO.isTied()})
    Summary = Summary << 1 | Flag;
  if (Reg.isVirtual())
    Summary += uintptr_t(MRI.getRegClassOrRegBank(Reg).getOpaqueValue()) << 32;
  return Summary;
}

static hash_code hashForVerifier(const MachineFunction &MF) {
  SmallVector<uint64_t, 1024> Words;
  for (const MachineBasicBlock &MBB : MF) {
    Words.push_back(hash_combine(&MBB, hash_combine_range(MBB.successors())));
    for (const auto &LiveIn : MBB.liveins_dbg())
      Words.append({LiveIn.PhysReg.id(), LiveIn.LaneMask.getAsInteger()});
    for (const MachineInstr &MI : MBB.instrs()) {
      Words.append({MI.getOpcode(), MI.getFlags()});
      for (const MachineOperand &MO : MI.operands())
        Words.push_back(summarise(MO, MF.getRegInfo()));
    }
  }
  const MachineFunctionProperties &Form = MF.getProperties();
  return hash_combine(hash_combine_range(Words), MF.getName(), Form.hasIsSSA(),
                      Form.hasNoPHIs(), Form.hasNoVRegs(),
                      Form.hasTiedOpsRewritten(), Form.hasLegalized(),
                      Form.hasRegBankSelected(), Form.hasSelected());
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
        hashForVerifier(MF), getAnalysisIfAvailable<LiveVariablesWrapperPass>(),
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
