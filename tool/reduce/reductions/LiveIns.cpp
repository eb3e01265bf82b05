// Gives a reduced function real inputs again. A value that comes from nowhere
// makes a poor test, because a pass may assume anything about it.

#include "passes/isa/Opcodes.h"
#include "passes/isa/Registers.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/reduce/reductions/Surgery.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"

namespace mirfix {

/// A physical register of the same kind that the function does not use.
static MCRegister findFreeRegister(const MachineFunction &MF, Register Like) {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  uint64_t Bits = TRI.getRegSizeInBits(Like, MRI);
  Bank B = bankOf(Like, MRI);
  if (isGeneric(Like, MRI)) {
    const RegisterBank *Own = MRI.getRegBankOrNull(Like);
    B = Own && Own->getName() == StringRef("SGPR") ? Bank::Scalar : Bank::Vgpr;
  }
  if (B == Bank::Unknown || Bits % 32 != 0)
    return {};
  unsigned First = B == Bank::Scalar ? word::Sgpr0
                   : B == Bank::Agpr ? word::Agpr0
                                     : word::Vgpr0;
  uint16_t Count = Bits / 32;
  // Some GPUs want even VGPR tuples.
  for (unsigned Word = First; Word < First + word::ReturnAddress;
       Word += std::min<unsigned>(Count, 2)) {
    MCRegister Reg = physicalRegister({Word, Count});
    if (Reg && !MRI.isReserved(Reg) &&
        !MRI.isPhysRegUsed(Reg, /*SkipRegMaskTest=*/true))
      return Reg;
  }
  return {};
}

/// Defines the register by a copy at the function's start.
static bool copyFromLiveIn(MachineFunction &MF, Register Reg) {
  MCRegister Source = findFreeRegister(MF, Reg);
  if (!Source)
    return false;
  MachineBasicBlock &Entry = MF.front();
  Entry.addLiveIn(Source);
  auto Where = find_if_not(Entry, [](const MachineInstr &MI) {
    return MI.isCopy() && MI.getOperand(1).getReg().isPhysical();
  });
  insertBefore(Entry, Where, TargetOpcode::COPY).addDef(Reg).addReg(Source);
  return true;
}

static bool isMadeUp(const MachineOperand &Def) {
  return Def.isReg() && Def.isDef() && !Def.getSubReg() &&
         isStandIn(*Def.getParent());
}

static void readVirtual(MachineFunction &MF, Register Reg, Oracle &O) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  MachineOperand *Def = MRI.getOneDef(Reg);
  if (MRI.use_nodbg_empty(Reg) ||
      !(MRI.def_empty(Reg) || (Def && isMadeUp(*Def))) || !O.agrees() ||
      !copyFromLiveIn(MF, Reg))
    return;
  for (MachineOperand &Use : MRI.use_operands(Reg)) {
    Use.setIsUndef(false);
    Use.setIsKill(false);
  }
  if (!Def)
    return;
  MachineInstr &StandIn = *Def->getParent();
  if (Def->isImplicit() && StandIn.getNumOperands() > 2)
    StandIn.removeOperand(Def->getOperandNo());
  else
    discard(StandIn);
}

/// In the first block, a physical register can simply be live-in.
static void readPhysical(MachineBasicBlock &Entry, Oracle &O) {
  const MachineRegisterInfo &MRI = Entry.getParent()->getRegInfo();
  auto IsPlain = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.getReg().isPhysical() &&
           !MRI.isReserved(MO.getReg());
  };
  auto MakeLiveIn = [&](Register Reg) {
    if (!Entry.isLiveIn(Reg))
      Entry.addLiveIn(Reg);
  };
  LiveRegUnits Known(*MRI.getTargetRegisterInfo());
  for (const auto &LiveIn : Entry.liveins_dbg())
    Known.addReg(LiveIn.PhysReg);
  for (MachineInstr &MI : make_early_inc_range(Entry)) {
    for (MachineOperand &MO : MI.all_uses())
      if (IsPlain(MO) && (MO.isUndef() || Known.available(MO.getReg())) &&
          O.agrees()) {
        MO.setIsUndef(false);
        MakeLiveIn(MO.getReg());
      }
    Known.accumulate(MI);
    if (isStandIn(MI) && MI.all_uses().empty() && !MI.all_defs().empty() &&
        all_of(MI.all_defs(), IsPlain) && O.agrees()) {
      for (const MachineOperand &MO : MI.all_defs())
        MakeLiveIn(MO.getReg());
      discard(MI);
    }
  }
}

void readLiveIns(MachineFunction &MF, Oracle &O) {
  if (MF.empty() || !MF.front().pred_empty())
    return;
  for (unsigned Index : seq(MF.getRegInfo().getNumVirtRegs()))
    readVirtual(MF, Register::index2VirtReg(Index), O);
  readPhysical(MF.front(), O);
}

/// For a value that no live-in can replace, such as the mask that ends a loop.
void defineByStandIns(MachineFunction &MF, Oracle &O) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  DenseSet<Register> Asked;
  for (MachineBasicBlock &MBB : MF)
    for (MachineInstr &MI : MBB)
      for (const MachineOperand &MO : MI.all_uses()) {
        Register Reg = MO.getReg();
        if (MI.isPHI() || !Reg.isVirtual() || !MRI.def_empty(Reg) ||
            !Asked.insert(Reg).second || !O.agrees())
          continue;
        insertBefore(MBB, MI.isTerminator() ? MBB.getFirstTerminator() : MI,
                     commonOpcodes().Nop)
            .addImm(0)
            .addReg(Reg, RegState::ImplicitDefine);
        for (MachineOperand &Use : MRI.use_operands(Reg))
          Use.setIsUndef(false);
      }
}

/// One input of each kind is often enough.
void shareLiveIns(MachineFunction &MF, Oracle &O) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  SmallVector<Register> Earlier;
  for (MachineInstr *Copy : instructionsWhere(MF, [&](const MachineInstr &MI) {
         return MI.isFullCopy() && MI.getParent()->isEntryBlock() &&
                MI.getOperand(0).getReg().isVirtual() &&
                MRI.hasOneDef(MI.getOperand(0).getReg()) &&
                MI.getOperand(1).getReg().isPhysical();
       })) {
    Register Reg = Copy->getOperand(0).getReg();
    const Register *Same = find_if(Earlier, [&](Register Other) {
      return MRI.getRegClassOrRegBank(Other) == MRI.getRegClassOrRegBank(Reg) &&
             MRI.getType(Other) == MRI.getType(Reg);
    });
    if (Same == Earlier.end()) {
      Earlier.push_back(Reg);
    } else if (O.agrees()) {
      MF.front().removeLiveIn(Copy->getOperand(1).getReg());
      discard(*Copy);
      MRI.replaceRegWith(Reg, *Same);
      MRI.clearKillFlags(*Same);
    }
  }
}

/// Without it, the verifier does not check that a value is defined.
EditList trackLiveness(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (const FunctionText &Function : File.functions())
    if (const Field *Name = Function.field("name");
        Name && !Function.field("tracksRegLiveness") && O.agrees())
      Edits.push_back(
          File.replace(Name->Text.take_back(0),
                       "tracksRegLiveness: true" + File.newline().str()));
  return Edits;
}

} // namespace mirfix
