// Gives the users of an instruction a simpler value: one of its operands, a
// constant, or an IMPLICIT_DEF.

#include "passes/isa/Names.h"
#include "passes/isa/Registers.h"
#include "tool/reduce/reductions/Reductions.h"
#include "tool/reduce/reductions/Surgery.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/IR/Constants.h"

namespace mirfix {

static const MachineRegisterInfo &registersOf(const MachineOperand &MO) {
  return MO.getParent()->getMF()->getRegInfo();
}

static uint64_t widthOf(const MachineOperand &MO) {
  const MachineRegisterInfo &MRI = registersOf(MO);
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  if (MO.getSubReg())
    return TRI.getSubRegIdxSize(MO.getSubReg());
  if (MO.getReg().isPhysical())
    return 32 * physicalWords(MO.getReg()).Count;
  return TRI.getRegSizeInBits(MO.getReg(), MRI);
}

/// Whether it computes a whole register as its first operand, for some user.
static bool hasUsedResult(const MachineInstr &MI) {
  if (MI.getNumExplicitDefs() == 0 || MI.isTerminator() || MI.isBundled())
    return false;
  const MachineOperand &Result = MI.getOperand(0);
  return !Result.getSubReg() &&
         !registersOf(Result).use_nodbg_empty(Result.getReg());
}

static SmallVector<MachineOperand *> registerInputs(MachineInstr &MI) {
  SmallVector<MachineOperand *> Inputs;
  for (MachineOperand &MO : MI.explicit_uses())
    if (MO.isReg() && MO.getReg() && MO.readsReg())
      Inputs.push_back(&MO);
  return Inputs;
}

static bool canStandFor(const MachineOperand &New, const MachineOperand &Old) {
  const MachineRegisterInfo &MRI = registersOf(Old);
  return New.getReg() != Old.getReg() &&
         New.getReg().isVirtual() == Old.getReg().isVirtual() &&
         MRI.getType(New.getReg()) == MRI.getType(Old.getReg()) &&
         widthOf(New) == widthOf(Old);
}

/// Deletes the instruction, and has the users of its result read New.
static void replaceResult(MachineInstr &MI, const MachineOperand &New) {
  MachineRegisterInfo &MRI = MI.getMF()->getRegInfo();
  const TargetRegisterInfo &TRI = *MRI.getTargetRegisterInfo();
  Register Old = MI.getOperand(0).getReg();

  SmallVector<MachineOperand *> Reads;
  if (Old.isVirtual() && MRI.hasOneDef(Old)) {
    append_range(Reads, make_pointer_range(MRI.use_operands(Old)));
  } else {
    for (MachineInstr *User = MI.getNextNode(); User;
         User = User->getNextNode()) {
      for (MachineOperand &MO : User->all_uses())
        if (MO.getReg() == Old)
          Reads.push_back(&MO);
      if (User->modifiesRegister(Old, &TRI))
        break;
    }
  }

  for (MachineOperand *MO : Reads) {
    if (Old.isVirtual())
      MO->substVirtReg(New.getReg(), New.getSubReg(), TRI);
    else
      MO->setReg(New.getReg());
    MO->setIsKill(false);
  }
  discard(MI);
}

void forwardOperands(MachineFunction &MF, Oracle &O) {
  std::vector<MachineOperand *> Inputs;
  for (MachineInstr *MI : instructionsWhere(MF, hasUsedResult))
    for (MachineOperand *Input : registerInputs(*MI))
      if (canStandFor(*Input, MI->getOperand(0)))
        Inputs.push_back(Input);
  for (MachineOperand *Input : O.choose(Inputs))
    if (MachineInstr &MI = *Input->getParent(); MI.getParent())
      replaceResult(MI, *Input);
}

/// The opcode that can set this result to a constant, if there is one.
static std::optional<unsigned> moveFor(const MachineOperand &Result) {
  const MachineRegisterInfo &MRI = registersOf(Result);
  if (isGeneric(Result.getReg(), MRI)) {
    if (!MRI.getType(Result.getReg()).isScalar())
      return std::nullopt;
    return TargetOpcode::G_CONSTANT;
  }
  Bank B = bankOf(Result.getReg(), MRI);
  uint64_t Width = widthOf(Result);
  if (B == Bank::Scalar && (Width == 32 || Width == 64))
    return opcodeNamed(Width == 32 ? "S_MOV_B32" : "S_MOV_B64");
  if (B == Bank::Vgpr && (Width == 32 || Width == 64))
    return opcodeNamed(Width == 32 ? "V_MOV_B32_e32" : "V_MOV_B64_PSEUDO");
  return std::nullopt;
}

/// A constant saves a line only if another instruction loses its last user.
static bool isLastUse(const MachineOperand *Input) {
  const MachineRegisterInfo &MRI = registersOf(*Input);
  return !MRI.def_empty(Input->getReg()) &&
         MRI.hasOneNonDBGUser(Input->getReg());
}

void makeConstants(MachineFunction &MF, Oracle &O) {
  InstrList Candidates = instructionsWhere(MF, hasUsedResult);
  erase_if(Candidates, [](MachineInstr *MI) {
    return !moveFor(MI->getOperand(0)) ||
           none_of(registerInputs(*MI), isLastUse);
  });
  // The move for a PHI goes after all the PHIs, of which there may be many.
  MachineInstr *LastForPhi = nullptr;
  for (MachineInstr *MI : O.choose(Candidates)) {
    MachineBasicBlock &MBB = *MI->getParent();
    const MachineOperand &Result = MI->getOperand(0);
    MachineBasicBlock::iterator Where = MI;
    if (MI->isPHI())
      Where = LastForPhi && LastForPhi->getParent() == &MBB
                  ? LastForPhi
                  : MBB.getFirstNonPHI();
    MachineInstrBuilder Move =
        insertBefore(MBB, Where, *moveFor(Result)).addDef(Result.getReg());
    if (MI->isPHI())
      LastForPhi = Move;
    if (Move->isPreISelOpcode())
      Move.addCImm(ConstantInt::get(MF.getFunction().getContext(),
                                    APInt::getZero(widthOf(Result))));
    else
      Move.addImm(0);
    discard(*MI);
  }
}

/// A stand-in that defines one value has a plainer spelling.
void makeImplicitDefs(MachineFunction &MF, Oracle &O) {
  for (MachineInstr *MI : O.choose(instructionsWhere(MF, [](const auto &MI) {
         return isStandIn(MI) && MI.getNumOperands() == 2 &&
                MI.getOperand(0).isImm() && MI.getOperand(1).isReg() &&
                MI.getOperand(1).isDef();
       }))) {
    const MachineOperand &Value = MI->getOperand(1);
    insertBefore(*MI->getParent(), MI, TargetOpcode::IMPLICIT_DEF)
        .addDef(Value.getReg(), getUndefRegState(Value.isUndef()),
                Value.getSubReg());
    discard(*MI);
  }
}

/// GlobalISel needs a definition for each value, but one of each type will do.
void shareImplicitDefs(MachineFunction &MF, Oracle &O) {
  SmallVector<const MachineOperand *> Earlier;
  for (MachineInstr *MI : instructionsWhere(MF, [](const MachineInstr &MI) {
         return MI.getOpcode() == TargetOpcode::G_IMPLICIT_DEF;
       })) {
    const MachineOperand &Result = MI->getOperand(0);
    auto *Same = find_if(Earlier, [&](const MachineOperand *Value) {
      return canStandFor(*Value, Result);
    });
    if (Same == Earlier.end())
      Earlier.push_back(&Result);
    else if (O.agrees())
      replaceResult(*MI, **Same);
  }
}

} // namespace mirfix
