#include "passes/analysis/Stage.h"

#include "passes/analysis/CountedInstructions.h"
#include "passes/isa/Instructions.h"

namespace mirfix {

/// Whether MI is one of the writes to EXEC that si-lower-control-flow makes.
static bool setsExecFromRegister(const MachineInstr &MI) {
  return isLaneMaskTerminator(MI) ||
         (traitsOf(MI).Move && MI.getOperand(1).isReg() &&
          MI.getOperand(0).getReg().isPhysical() &&
          physicalWords(MI.getOperand(0).getReg()).First == word::ExecLo);
}

static bool isUnused(const MachineInstr &MI) {
  return all_of(MI.all_defs(), [&](const MachineOperand &Def) {
    return Def.getReg().isVirtual() &&
           MI.getMF()->getRegInfo().use_nodbg_empty(Def.getReg());
  });
}

Stage::Stage(const MachineFunction &MF, ArrayRef<std::string> NamedPasses)
    : MF(MF), NamedPasses(NamedPasses), PerLane(MF),
      Branches(isLate() ? measureBranchRange(MF) : BranchRange::Ample) {
  auto Computes = [](const MachineInstr &MI) { return traitsOf(MI).Pure; };
  for (const MachineBasicBlock &MBB : MF) {
    for (const MachineInstr &MI : MBB) {
      LoweredControlFlow |= setsExecFromRegister(MI);
      HasUnusedImplicitDef |= MI.isImplicitDef() && isUnused(MI);
    }
    // llc puts only loads before the padding. The analyses would take anything
    // else there for known in the code behind it.
    HasSecondEntry |= isPadding(MBB) && any_of(MF.front(), Computes);
  }
  if (isLate())
    Counted = findCountedInstructions(MF);
}

/// Whether the pass runs with the SGPRs allocated and other registers not.
static bool isAmongAllocationRounds(StringRef Pass) {
  return is_contained({"greedy", "regallocbasic", "regallocfast",
                       "virtregrewriter", "stack-slot-coloring",
                       "si-lower-sgpr-spills", "si-pre-allocate-wwm-regs",
                       "si-lower-wwm-copies", "amdgpu-reserve-wwm-regs",
                       "amdgpu-nsa-reassign", "amdgpu-rewrite-agpr-copy-mfma"},
                      Pass.split(',').first);
}

static bool hasVirtualSgpr(const MachineRegisterInfo &MRI) {
  return any_of(seq(MRI.getNumVirtRegs()), [&](unsigned Index) {
    Register Reg = Register::index2VirtReg(Index);
    return !MRI.reg_nodbg_empty(Reg) && bankOf(Reg, MRI) == Bank::Scalar;
  });
}

/// Only an allocator marks a register `renamable`.
static bool hasAllocatedRegister(const MachineFunction &MF) {
  for (const MachineBasicBlock &MBB : MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineOperand &MO : MI.operands())
        if (MO.isReg() && MO.getReg().isPhysical() && MO.isRenamable())
          return true;
  return false;
}

bool Stage::willAllocateSgprs() const {
  // The parser takes any function with single definitions to be in SSA form.
  if (!AllocatesSgprs)
    AllocatesSgprs =
        hasVirtualSgpr(MF.getRegInfo()) ||
        (mayOptimizeSsa() && none_of(NamedPasses, isAmongAllocationRounds) &&
         !hasAllocatedRegister(MF));
  return *AllocatesSgprs;
}

/// Whether MI only moves values about, and is given none.
static bool isUndefined(const MachineInstr &MI) {
  return !isTargetSpecificOpcode(MI.getOpcode()) && traitsOf(MI).Pure &&
         none_of(MI.explicit_uses(), [](const MachineOperand &MO) {
           return MO.isReg() && MO.readsReg();
         });
}

/// processimpdefs removes a copy of `undef` only if it gets there from an
/// IMPLICIT_DEF. One that stays becomes a KILL, which si-post-ra-bundler
/// deletes behind a load although it defines a register.
static bool leadsToUndefinedCopy(const MachineInstr &MI,
                                 const MachineRegisterInfo &MRI) {
  return isUndefined(MI) && MI.getOperand(0).getReg().isVirtual() &&
         any_of(MRI.use_nodbg_instructions(MI.getOperand(0).getReg()),
                isUndefined);
}

/// Two loads become a bundle if what lies between them emits no code. If an
/// unused IMPLICIT_DEF is there, as it still is at -O0, and its register is
/// written again and read, the bundle takes that read for one from outside.
bool Stage::keepsLoadsApart(const MachineInstr &MI) const {
  constexpr unsigned MaxDistance = 64;
  if (!HasUnusedImplicitDef || MI.mayLoad() || isUnused(MI))
    return false;
  bool FoundUnused = false;
  auto LeadsToLoad = [&](auto Next) {
    const MachineInstr *At = Next(&MI);
    for (unsigned Steps = 0; At && Steps < MaxDistance; At = Next(At)) {
      if (isTargetSpecificOpcode(At->getOpcode()))
        return At->mayLoad();
      FoundUnused |= At->isImplicitDef() && isUnused(*At);
      Steps += !At->isDebugInstr();
    }
    return false;
  };
  return LeadsToLoad([](auto *At) { return At->getPrevNode(); }) &&
         LeadsToLoad([](auto *At) { return At->getNextNode(); }) && FoundUnused;
}

bool Stage::needsReaders(Register Reg) const {
  if (!HasUnusedImplicitDef || !Reg.isVirtual())
    return false;
  const MachineOperand *Def = MF.getRegInfo().getOneDef(Reg);
  return Def && keepsLoadsApart(*Def->getParent());
}

bool Stage::isPinned(const MachineInstr &MI) const {
  return PerLane.touches(MI) || keepsLoadsApart(MI) || Counted.contains(&MI) ||
         (mayOptimizeSsa() && leadsToUndefinedCopy(MI, MF.getRegInfo()));
}

bool Stage::mayDisturb(const MachineInstr &MI, WordRange Words) const {
  // prologepilog may work out a stack address with scalar arithmetic.
  if (Words.contains(word::Scc) &&
      any_of(MI.operands(), [](const MachineOperand &MO) { return MO.isFI(); }))
    return true;
  if (!mayOptimizeSsa())
    return false;
  // si-i1-copies merges a `vreg_1` with its value from earlier iterations.
  auto IsUnloweredMask = [&](const MachineOperand &MO) {
    return MO.getReg().isVirtual() &&
           bankOf(MO.getReg(), MF.getRegInfo()) == Bank::Unknown;
  };
  return MI.getDesc().usesCustomInsertionHook() ||
         MI.getDesc().isPreISelOpcode() || isPinned(MI) ||
         any_of(MI.all_defs(), IsUnloweredMask);
}

} // namespace mirfix
