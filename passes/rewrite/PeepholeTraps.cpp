#include "passes/rewrite/PeepholeTraps.h"

#include "passes/isa/Registers.h"
#include "passes/isa/Semantics.h"

namespace mirfix {

/// The addend of a multiply-add that must not get it from a move, or null.
static const MachineOperand *fragileAddend(unsigned Opcode,
                                           ArrayRef<MachineOperand> Operands,
                                           const MachineRegisterInfo &MRI,
                                           bool OnGfx9) {
  if (!hasFormat(opcodeTable().get(Opcode), VOP3))
    return nullptr;
  const Semantics *S = semanticsOf(Opcode);
  if (!S || !isFloat(S->Result) ||
      (S->Op != Operation::Fma && S->Op != Operation::Mad))
    return nullptr;
  auto IsTrouble = [&](const SourcePlace &Place) {
    const MachineOperand &Factor = Operands[Place.Operand];
    if (S->Result == ValueType::F64)
      return OnGfx9 && Factor.isReg() &&
             bankOf(Factor.getReg(), MRI) == Bank::Scalar;
    return Factor.isImm() && !isInlineConstant32(Factor.getImm());
  };
  return IsTrouble(S->Sources[0]) || IsTrouble(S->Sources[1])
             ? &Operands[S->Sources[2].Operand]
             : nullptr;
}

static bool isTrap(unsigned Opcode, ArrayRef<MachineOperand> Operands,
                   const MachineRegisterInfo &MRI, bool OnGfx9) {
  const MachineOperand *Addend = fragileAddend(Opcode, Operands, MRI, OnGfx9);
  if (!Addend || !Addend->isReg() || !Addend->getReg().isVirtual())
    return false;
  const MachineOperand *Def = MRI.getOneDef(Addend->getReg());
  return Def && traitsOf(*Def->getParent()).Move &&
         Def->getParent()->getOperand(1).isImm();
}

bool setsPeepholeTrap(const Draft &D, const MachineInstr &Old, bool OnGfx9) {
  const MachineRegisterInfo &MRI = Old.getMF()->getRegInfo();
  if (!traitsOf(D.Opcode).Move)
    return isTrap(D.Opcode, D.Operands, MRI, OnGfx9) &&
           !isTrap(Old.getOpcode(), operandsOf(Old), MRI, OnGfx9);

  Register Result = D.Operands[0].getReg();
  if (!Result.isVirtual() || !D.Operands[1].isImm() ||
      (traitsOf(Old).Move && Old.getOperand(1).isImm()))
    return false;
  return any_of(MRI.use_nodbg_operands(Result), [&](const MachineOperand &Use) {
    const MachineInstr &User = *Use.getParent();
    return fragileAddend(User.getOpcode(), operandsOf(User), MRI, OnGfx9) ==
           &Use;
  });
}

} // namespace mirfix
