// Decodes the instructions that only move values: copies and their kin, and
// spills.

#include "tool/interpreter/Access.h"
#include "tool/interpreter/Decoders.h"

#include "llvm/CodeGen/MachineFrameInfo.h"

namespace mirfix {
namespace {

/// SelectionDAG's virtual copy of SCC is a lane mask. Any other is 0 or 1.
void decodeSccCopy(StepBuilder &B, const MachineOperand &Def,
                   const MachineOperand &Use) {
  auto IsMask = [&](const MachineOperand &MO) {
    return MO.getReg().isVirtual() &&
           !B.MF.getProperties().hasRegBankSelected();
  };
  SlotPair Value = B.asScalar(pairOf(B.read(Use)));
  if (Def.getReg() == specialRegisters().Scc) {
    if (IsMask(Use))
      Value = B.onPairs(Operation::And, {Value, B.exec()});
    Value = {B.isNonZero(Value)};
  } else if (IsMask(Def)) {
    Value = B.onPairs(Operation::Sub, {{}, {B.extract(Value.Lo, 0, 1)}});
  }
  B.write(Def, Value.words());
}

void decodeCopy(StepBuilder &B, const MachineInstr &MI) {
  const MachineOperand &Def = MI.getOperand(0), &Use = MI.getOperand(1);
  Register Scc = specialRegisters().Scc;
  if (Use.isReg() && (Def.getReg() == Scc) != (Use.getReg() == Scc))
    return decodeSccCopy(B, Def, Use);
  if (Use.isReg() && B.isTruth(Use.getReg()) &&
      B.is(Def.getReg(), RegisterKind::Condition) && B.read(Use)[0].IsVector)
    return B.writeValue(Def, B.read(Use));
  const MachineRegisterInfo &MRI = B.MF.getRegInfo();
  bool &ToScalar = B.Out.Listing.back().CopiesVectorToScalar;
  ToScalar = Use.isReg() && isVector(bankOf(Use.getReg(), MRI)) &&
             bankOf(Def.getReg(), MRI) == Bank::Scalar;
  B.Out.Stage.HasVectorCopies |= ToScalar;
  Slots Value = B.readFor(Def.getReg(), Use);
  if (Use.isReg() && B.halfOffset(Use) && !B.halfOffset(Def))
    Value[0] = B.insert(slot::Undefined, Value[0], 0, 16);
  B.write(Def, Value);
}

/// REG_SEQUENCE, INSERT_SUBREG and SUBREG_TO_REG: from operand First on, each
/// value is followed by the subregister that it fills.
void decodeTuple(StepBuilder &B, const MachineInstr &MI, Slots Words,
                 unsigned First) {
  const TargetRegisterInfo &TRI = *B.MF.getSubtarget().getRegisterInfo();
  Slots To = B.written(MI.getOperand(0));
  Words.resize(To.size(), slot::Undefined);
  for (unsigned I = First; I + 1 < MI.getNumExplicitOperands(); I += 2) {
    uint64_t Index = MI.getOperand(I + 1).getImm();
    if (!Index || Index >= TRI.getNumSubRegIndices() ||
        subRegisterWords(Index, TRI).end() > Words.size())
      return B.refuse("a subregister beyond its register");
    WordRange Part = subRegisterWords(Index, TRI);
    for (auto [Word, From] : zip(Part.words(), B.read(MI.getOperand(I))))
      Words[Word] = Part.Half ? B.insert(Words[Word], From,
                                         TRI.getSubRegIdxOffset(Index) % 32, 16)
                              : From;
  }
  B.copy(To, Words);
}

bool decodeTargetIndependent(StepBuilder &B, const MachineInstr &MI) {
  switch (MI.getOpcode()) {
  case TargetOpcode::COPY:
    decodeCopy(B, MI);
    return true;
  case TargetOpcode::REG_SEQUENCE:
    decodeTuple(B, MI, {}, 1);
    return true;
  case TargetOpcode::INSERT_SUBREG:
    decodeTuple(B, MI, B.read(MI.getOperand(1)), 2);
    return true;
  case TargetOpcode::SUBREG_TO_REG:
    decodeTuple(B, MI, {}, 2);
    return true;
  case TargetOpcode::IMPLICIT_DEF:
  case TargetOpcode::G_IMPLICIT_DEF:
    // A reserved VGPR holds spilled SGPRs, whichever lanes are active.
    if (Register Reg = MI.getOperand(0).getReg();
        Reg.isPhysical() && B.MF.getRegInfo().isReserved(Reg))
      B.setReach(Reach::All);
    if (B.halfOffset(MI.getOperand(0)))
      B.write(MI.getOperand(0), slot::Undefined);
    else
      B.undefine(B.written(MI.getOperand(0)));
    return true;
  case TargetOpcode::KILL:
    if (MI.getNumOperands() > 1 && MI.getOperand(0).isReg() &&
        MI.getOperand(0).isDef() && MI.getOperand(0).getReg().isVirtual())
      decodeCopy(B, MI);
    return true;
  default:
    return MI.isPosition() || MI.isLifetimeMarker() || MI.isPseudoProbe();
  }
}

void decodeSetInactive(StepBuilder &B, const MachineInstr &MI) {
  // si-wqm fills in the last operand with the EXEC from outside its region.
  const MachineOperand &Outer = MI.getOperand(5);
  const MachineInstr *Def =
      Outer.getReg().isVirtual()
          ? B.MF.getRegInfo().getUniqueVRegDef(Outer.getReg())
          : nullptr;
  bool IsFilledIn = !Outer.isUndef() && !(Def && Def->isImplicitDef());
  SlotPair Active = IsFilledIn ? B.readMask(Outer) : B.exec();
  B.setReach(Reach::All);
  B.write(MI.getOperand(0), B.selectLanes(Active, B.read(MI.getOperand(2))[0],
                                          B.read(MI.getOperand(4))[0]));
}

void decodeSwap(StepBuilder &B, const MachineInstr &MI) {
  Slots Saved = {B.temporary(true), B.temporary(true)};
  B.copy(Saved,
         Slots{B.read(MI.getOperand(2))[0], B.read(MI.getOperand(3))[0]});
  B.write(MI.getOperand(0), Saved[0]);
  B.write(MI.getOperand(1), Saved[1]);
}

void decodeSpill(StepBuilder &B, const MachineInstr &MI, Role Is) {
  const MachineOperand &Reg = MI.getOperand(0);
  bool IsVector = Is != Role::ScalarSpill;
  unsigned First = IsVector ? MI.getOperand(3).getImm() / 4 : 0;
  Slots Stack = B.written(Reg);
  B.setReach(Is == Role::WholeWaveSpill ? Reach::All : Reach::Active);
  // Any other object may also be reached through its address.
  if (const MachineOperand &Object = MI.getOperand(1);
      IsVector &&
      !B.MF.getFrameInfo().isSpillSlotObjectIndex(Object.getIndex())) {
    AccessPlace Place =
        AccessPlace{AddressSpace::Private, B.addressOf(Object), true, false}
            .plus(B, B.constantPair(4 * First));
    if (Reg.isDef())
      return B.write(Reg, loadBytes(B, MI, Place, 4 * Stack.size()));
    return storeBytes(B, MI, Place, 4 * Stack.size(), B.read(Reg));
  }

  for (auto [I, Word] : enumerate(Stack))
    Word = B.spillSlot(MI.getOperand(1).getIndex(), First + I, IsVector);
  if (Reg.isDef())
    B.write(Reg, Stack);
  else
    B.copy(Stack, B.read(Reg));
}

} // namespace

bool decodeTransfer(StepBuilder &B, const MachineInstr &MI) {
  if (!isTargetSpecificOpcode(MI.getOpcode()))
    return decodeTargetIndependent(B, MI);
  switch (Role Is = roleOf(MI.getOpcode())) {
  case Role::WholeQuads:
  case Role::WholeWaveCopy:
    B.setReach(Is == Role::WholeQuads ? Reach::WholeQuads : Reach::All);
    [[fallthrough]];
  case Role::StrictWholeWave:
  case Role::StrictWholeQuads:
  case Role::SoftWholeQuads:
    decodeCopy(B, MI);
    return true;
  case Role::SetInactive:
    decodeSetInactive(B, MI);
    return true;
  case Role::Swap:
    decodeSwap(B, MI);
    return true;
  case Role::LiveMask:
    B.write(MI.getOperand(0), slot::Live.words());
    return true;
  case Role::ScalarSpill:
  case Role::VectorSpill:
  case Role::WholeWaveSpill:
    if (!MI.getOperand(1).isFI())
      return false;
    decodeSpill(B, MI, Is);
    return true;
  default:
    return false;
  }
}

} // namespace mirfix
