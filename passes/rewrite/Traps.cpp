#include "passes/rewrite/Traps.h"

#include "passes/isa/Immediates.h"
#include "passes/isa/Opcodes.h"

namespace mirfix {

/// machine-cse reads through copies before peephole-opt runs. Following only so
/// many keeps the time linear.
constexpr unsigned MaxCopies = 4;

static bool movesImmediate(InstrView I) {
  return traitsOf(I.Opcode).Move && I.Operands[1].isImm();
}

static bool movesWideLiteral(std::optional<InstrView> I) {
  return I && I->Opcode == commonOpcodes().WideScalarMove &&
         movesImmediate(*I) && !isSafeImmediate64(I->Operands[1].getImm());
}

/// The multiply-adds that peephole-opt folds a constant into.
static bool findIsFoldedMultiplyAdd(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  return Name.ends_with("_e64") &&
         startsWithAny(Name, {"V_MAD_F", "V_MAC_F", "V_FMA_F", "V_FMAC_F"});
}

/// The definition, seen through copies within one bank.
std::optional<InstrView> TrapFinder::originOf(const MachineOperand &Use,
                                              const Plan &In) const {
  std::optional<InstrView> Origin = In.definitionOf(Use, MRI);
  for (unsigned Copies = 0; Copies < MaxCopies; ++Copies) {
    if (!Origin || Origin->Opcode != TargetOpcode::COPY ||
        bankOf(Origin->Operands[0]) != bankOf(Origin->Operands[1]))
      break;
    Origin = In.definitionOf(Origin->Operands[1], MRI);
  }
  return Origin;
}

/// If the addend comes from a move of an immediate, peephole-opt makes V_FMAAK
/// or V_MADAK, even if a factor is a literal already. To free a constant bus of
/// one, it first puts in a factor's 64-bit constant, which it takes for inline.
bool TrapFinder::isFragileMultiplyAdd(InstrView User, const Plan &In) const {
  SmallVector<unsigned, 4> Sources =
      sourceOperands(opcodeTable().get(User.Opcode));
  assert(Sources.size() == 3);
  std::optional<InstrView> Addend = originOf(User.Operands[Sources[2]], In);
  if (!Addend || !movesImmediate(*Addend))
    return false;
  // The two have no room for modifiers, so it leaves those instructions.
  for (auto [Index, MO] : enumerate(User.Operands))
    if (MO.isImm() && MO.getImm() != 0 && !is_contained(Sources, Index))
      return false;
  bool HasNarrowBus = any_of(
      Gpus, [&](const Gpu &G) { return G.constantBusLimit(User.Opcode) < 2; });
  return any_of(drop_end(Sources), [&](unsigned Index) {
    const MachineOperand &Factor = User.Operands[Index];
    if (Factor.isImm())
      return !isInlineConstant32(Factor.getImm());
    return HasNarrowBus && movesWideLiteral(originOf(Factor, In));
  });
}

/// peephole-opt turns a copy of S_MOV_B64_IMM_PSEUDO into an S_MOV_B64, whose
/// literal has only 32 bits. Tail duplication makes such copies of a PHI.
bool TrapFinder::copiesWideLiteral(InstrView User, const Plan &In) const {
  return bankOf(User.Operands[0]) == Bank::Scalar &&
         any_of(drop_begin(User.Operands), [&](const MachineOperand &MO) {
           return MO.isReg() && !MO.getSubReg() &&
                  movesWideLiteral(In.definitionOf(MO, MRI));
         });
}

/// si-fix-sgpr-copies builds a scalar tuple that is copied to vector registers
/// there directly. It gives each part a new register, but leaves the operand's
/// subregister index in place.
bool TrapFinder::copiesSequenceOfParts(InstrView User, const Plan &In) const {
  const MachineOperand &Result = User.Operands[0], &Tuple = User.Operands[1];
  if (!Pipeline.mayFixSgprCopies() || !Result.getReg().isVirtual() ||
      !isVector(bankOf(Result)) || bankOf(Tuple) != Bank::Scalar ||
      Tuple.getSubReg())
    return false;
  std::optional<InstrView> Sequence = In.definitionOf(Tuple, MRI);
  return Sequence && Sequence->Opcode == TargetOpcode::REG_SEQUENCE &&
         any_of(Sequence->Operands, [](const MachineOperand &MO) {
           return MO.isReg() && MO.getSubReg();
         });
}

/// si-fix-sgpr-copies makes the copy an SGPR if the instruction could read the
/// original in its place. That would be one read of the constant bus, and this
/// is two.
bool TrapFinder::readsSgprAndItsCopy(InstrView User, const Plan &In) const {
  if (!Pipeline.mayFixSgprCopies() ||
      !hasFormat(opcodeTable().get(User.Opcode), VALU))
    return false;
  auto IsCopyOf = [&](const MachineOperand &Use, Register Sgpr) {
    std::optional<InstrView> Copy = In.definitionOf(Use, MRI);
    return Copy && Copy->Opcode == TargetOpcode::COPY &&
           isVector(bankOf(Use)) && In.registerOf(Copy->Operands[1]) == Sgpr;
  };
  return any_of(User.Operands, [&](const MachineOperand &Scalar) {
    return Scalar.isReg() && Scalar.isUse() && Scalar.getReg().isVirtual() &&
           bankOf(Scalar) == Bank::Scalar &&
           any_of(User.Operands, [&](const MachineOperand &Use) {
             return IsCopyOf(Use, In.registerOf(Scalar));
           });
  });
}

/// si-fold-operands puts the constant into the kill, whose lowering needs a
/// register there.
bool TrapFinder::killsOnConstant(InstrView User, const Plan &In) const {
  std::optional<InstrView> Source = originOf(User.Operands[0], In);
  if (Source && Source->Opcode == TargetOpcode::COPY)
    Source = originOf(Source->Operands[1], In);
  return Source && movesImmediate(*Source);
}

bool TrapFinder::feedsFloatKill(Register Reg, unsigned Depth) const {
  return Reg.isVirtual() &&
         any_of(MRI.use_nodbg_instructions(Reg), [&](const MachineInstr &User) {
           return traitsOf(User).Steers == Control::KillFloat ||
                  ((User.isCopy() || User.isPHI()) && Depth < MaxCopies &&
                   feedsFloatKill(User.getOperand(0).getReg(), Depth + 1));
         });
}

/// The input that is left may be a constant.
bool TrapFinder::isSetByLosingEdgeTo(const MachineBasicBlock &MBB) const {
  return Pipeline.mayOptimizeSsa() &&
         any_of(MBB.phis(), [&](const MachineInstr &Phi) {
           return feedsFloatKill(Phi.getOperand(0).getReg());
         });
}

bool TrapFinder::isTrap(const MachineInstr &User, const Plan &In) const {
  InstrView View = In.view(User);
  switch (View.Opcode) {
  case TargetOpcode::COPY:
    return copiesWideLiteral(View, In) || copiesSequenceOfParts(View, In);
  case TargetOpcode::PHI:
    return copiesWideLiteral(View, In);
  default:
    if (traitsOf(View.Opcode).Steers == Control::KillFloat)
      return killsOnConstant(View, In);
    return readsSgprAndItsCopy(View, In) ||
           (remembered<findIsFoldedMultiplyAdd>(View.Opcode) &&
            isFragileMultiplyAdd(View, In));
  }
}

bool TrapFinder::isSetAt(const MachineInstr &User) const {
  return isTrap(User, Planned) && !isTrap(User, Plan());
}

bool TrapFinder::isSetForReadersOf(Register Reg, unsigned Depth) const {
  return Pipeline.mayOptimizeSsa() && Reg.isVirtual() &&
         any_of(MRI.use_nodbg_instructions(Reg), [&](const MachineInstr &User) {
           return isSetAt(User) ||
                  (User.isCopy() && Depth < MaxCopies &&
                   isSetForReadersOf(User.getOperand(0).getReg(), Depth + 1));
         });
}

bool TrapFinder::isSetAround(const MachineInstr &MI) const {
  if (!Pipeline.mayOptimizeSsa())
    return false;
  InstrView New = Planned.view(MI);
  bool MayConcernReaders =
      traitsOf(New.Opcode).Move || New.Opcode == TargetOpcode::REG_SEQUENCE;
  return isSetAt(MI) ||
         (MayConcernReaders && isSetForReadersOf(New.Operands[0].getReg()));
}

} // namespace mirfix
