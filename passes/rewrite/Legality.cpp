#include "passes/rewrite/Legality.h"

#include "passes/isa/Immediates.h"
#include "passes/rewrite/LaterPasses.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

Legality::Legality(MachineFunction &MF,
                   ArrayRef<const TargetSubtargetInfo *> AlsoFor)
    : MF(MF) {
  auto Add = [&](const TargetSubtargetInfo &Subtarget) {
    Targets.push_back(Subtarget.getInstrInfo());
    Gpus.emplace_back(Subtarget);
  };
  Add(MF.getSubtarget());
  for (const TargetSubtargetInfo *Subtarget : AlsoFor)
    Add(*Subtarget);
}

bool Legality::fitsOperands(const Draft &D, const TargetInstrInfo &TII,
                            ClassTrial &Classes) const {
  const MachineRegisterInfo &MRI = MF.getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  const MCInstrDesc &Desc = D.desc();
  for (auto [Index, Info] : enumerate(Desc.operands())) {
    const MachineOperand &MO = D.Operands[Index];
    const TargetRegisterClass *Wanted = TII.getRegClass(Desc, Index);
    if (!MO.isReg()) {
      bool Tied = Desc.getOperandConstraint(Index, MCOI::TIED_TO) >= 0;
      if (Tied || Info.OperandType == MCOI::OPERAND_REGISTER)
        return false;
      continue;
    }
    if (!Wanted) {
      if (isFixedLiteral(Info))
        return false;
      continue;
    }
    Register Reg = MO.getReg();
    if (!Reg.isVirtual()) {
      if (Reg && !Wanted->contains(Reg))
        return false;
      continue;
    }
    const TargetRegisterClass *Class = MRI.getRegClassOrNull(Reg);
    if (!Class)
      return false;
    if (!MO.getSubReg() && Wanted->hasSubClassEq(Class))
      continue;
    if (!Classes.narrow(Reg, MO.getSubReg()
                                 ? TRI.getMatchingSuperRegClass(Class, Wanted,
                                                                MO.getSubReg())
                                 : TRI.getCommonSubClass(Class, Wanted)))
      return false;
  }
  return true;
}

/// The commonest reason to refuse a draft, found without building it. LLVM's
/// verifier has the last word on those that pass.
bool Legality::overloadsConstantBus(const Draft &D) const {
  const MCInstrDesc &Desc = D.desc();
  auto HasNarrowBus = [&](const Gpu &G) {
    return G.constantBusLimit(D.Opcode) == 1 && !G.vop3TakesLiteral();
  };
  if (!hasFormat(Desc, VOP2 | VOP3) || !traitsOf(D.Opcode).RealAlu ||
      none_of(Gpus, HasNarrowBus))
    return false;
  const MachineOperand *OnBus = nullptr;
  for (auto [Index, Info] : enumerate(Desc.operands())) {
    const MachineOperand &MO = D.Operands[Index];
    bool Literal = MO.isImm() && sourceTypeOf(Info) == SourceType::Bits32 &&
                   !isInlineConstant32(MO.getImm());
    if (Literal && hasFormat(Desc, VOP3))
      return true;
    if (!Literal && !(MO.isReg() && MO.isUse() &&
                      bankOf(MO.getReg(), MF.getRegInfo()) == Bank::Scalar))
      continue;
    if (OnBus && MO.isReg() && OnBus->isReg() && OnBus->getReg().isVirtual() &&
        OnBus->getReg() != MO.getReg())
      return true;
    OnBus = &MO;
  }
  return false;
}

/// The hook wants an instruction that is in a block.
bool Legality::verifies(const Draft &D, MachineInstr &Old) const {
  auto Verify = [&](MachineInstr &Trial) {
    D.writeTo(Trial);
    StringRef Reason;
    return all_of(Targets, [&](const TargetInstrInfo *TII) {
      return TII->verifyInstruction(Trial, Reason);
    });
  };
  // Borrowing the old one is quicker, if its operands can stay where they are.
  if (D.hasShapeOf(Old)) {
    Draft Saved(Old);
    bool Legal = Verify(Old);
    Saved.writeTo(Old);
    return Legal;
  }
  MachineInstr *Trial =
      MF.CreateMachineInstr(D.desc(), DebugLoc(), /*NoImplicit=*/true);
  Old.getParent()->insert(Old.getIterator(), Trial);
  bool Legal = Verify(*Trial);
  Trial->eraseFromParent();
  return Legal;
}

/// Whether D only reads other VGPRs than Old. Then its classes say it all.
static bool onlySwapsVgprs(const Draft &D, const MachineInstr &Old) {
  const MachineRegisterInfo &MRI = Old.getMF()->getRegInfo();
  auto IsVgpr = [&](const MachineOperand &MO) {
    return bankOf(MO, MRI) == Bank::Vgpr;
  };
  auto Alike = [&](const MachineOperand &New, const MachineOperand &Was) {
    return isSameRegister(New, Was) || (IsVgpr(New) && IsVgpr(Was)) ||
           (New.isImm() && Was.isImm() && New.getImm() == Was.getImm());
  };
  return D.Opcode == Old.getOpcode() && traitsOf(Old).RealAlu &&
         Old.getNumExplicitDefs() == 1 && traitsOf(Old).ReadsOwnLanes &&
         !hasFormat(Old.getDesc(), VOP3P | SDWA) &&
         equal(D.Operands, Old.operands(), Alike);
}

/// Whether the constant bus is read by two parts of one register. The verifier
/// counts those as one read, but they are two once registers are allocated.
static bool readsTwoParts(const Draft &D, const MachineRegisterInfo &MRI) {
  auto IsScalarUse = [&](const MachineOperand &MO) {
    return MO.isReg() && MO.isUse() && MO.getReg().isVirtual() &&
           bankOf(MO.getReg(), MRI) == Bank::Scalar;
  };
  for (const MachineOperand &A : make_filter_range(D.Operands, IsScalarUse))
    for (const MachineOperand &B : D.Operands)
      if (B.isReg() && B.getReg() == A.getReg() && B.isUse() &&
          B.getSubReg() != A.getSubReg())
        return true;
  return false;
}

/// Whether a literal stands in a 64-bit operand and in a narrower one. The
/// verifier counts that as one read of the constant bus, the assembler as two.
static bool hasLiteralInTwoSizes(const Draft &D) {
  bool Wide = false, Narrow = false;
  for (auto [MO, Info] : zip(D.Operands, D.desc().operands())) {
    SourceType Type = sourceTypeOf(Info);
    if (MO.isImm() && Type != SourceType::None &&
        needsLiteral(Type, MO.getImm()))
      (isWide(Type) ? Wide : Narrow) = true;
  }
  return Wide && Narrow;
}

/// Before gfx8 that constant is a literal. It does not fit a 64-bit operand
/// then, and the other checks would not count it.
static bool addsInversePi(const Draft &D, const MachineInstr &Old) {
  auto Holds = [](const MachineOperand &MO) {
    return MO.isImm() && isInversePi(MO.getImm());
  };
  return count_if(D.Operands, Holds) > count_if(Old.operands(), Holds);
}

bool Legality::allows(const Draft &D, Point P, Analyses &Facts,
                      ClassTrial &Classes) const {
  MachineInstr &Old = *Facts.Order.at(P);
  auto HasOpcode = [&](const Gpu &G) { return G.mayCreate(D.Opcode); };
  if ((D.Opcode != Old.getOpcode() && !all_of(Gpus, HasOpcode)) ||
      !suitsLaterPasses(D, P, Facts))
    return false;
  if (!all_of(Gpus, std::mem_fn(&Gpu::hasInlineInversePi)) &&
      addsInversePi(D, Old))
    return false;
  auto IsTied = [](const MachineOperand &MO) {
    return MO.isReg() && MO.isTied();
  };
  if (any_of(Old.implicit_operands(), IsTied) && !D.hasShapeOf(Old))
    return false;
  if (!isTargetSpecificOpcode(D.Opcode))
    return D.Opcode != TargetOpcode::COPY ||
           mayCopy(D.Operands[0].getReg(), D.Operands[1].getReg(),
                   MF.getRegInfo());
  if (hasFormat(D.desc(), VALU) &&
      (overloadsConstantBus(D) || readsTwoParts(D, MF.getRegInfo()) ||
       hasLiteralInTwoSizes(D)))
    return false;

  size_t Before = Classes.size();
  if (all_of(Targets,
             [&](const TargetInstrInfo *TII) {
               return fitsOperands(D, *TII, Classes);
             }) &&
      ((Classes.size() == 0 && onlySwapsVgprs(D, Old)) || verifies(D, Old)))
    return true;
  Classes.undoAfter(Before);
  return false;
}

} // namespace mirfix
