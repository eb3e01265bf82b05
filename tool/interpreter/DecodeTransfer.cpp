// Decodes the instructions that only move values: copies and their kin, spills,
// and moves between lanes.

#include "tool/interpreter/Builder.h"

#include "llvm/ADT/StringSwitch.h"

namespace mirfix {
namespace {

/// Before allocation, a copy of SCC is a lane mask. After it, it is 0 or 1.
void decodeSccCopy(Builder &B, const MachineOperand &Def,
                   const MachineOperand &Use) {
  static const Primitive Select("S_CSELECT_B64"), And("S_AND_B64"),
      Differs("S_CMP_LG_U64");
  SlotPair Value = pairOf(B.read(Use));
  Value = {B.asScalar(Value.Lo), B.asScalar(Value.Hi)};
  if (Def.getReg() == specialRegisters().Scc) {
    if (Use.getReg().isVirtual())
      Value = B.apply(And, {Value, B.exec()});
    Value = B.apply(Differs, {Value, {}});
  } else if (Def.getReg().isVirtual()) {
    Value = B.apply(Select, {B.constantPair(-1), {}}, Value);
  }
  assign(B, B.written(Def), {Value.Lo, Value.Hi}, B.isLaneBits(Def.getReg()));
}

void decodeCopy(Builder &B, const MachineInstr &MI) {
  const MachineOperand &Def = MI.getOperand(0), &Use = MI.getOperand(1);
  Register Scc = specialRegisters().Scc;
  if (Use.isReg() && (Def.getReg() == Scc) != (Use.getReg() == Scc))
    return decodeSccCopy(B, Def, Use);
  Slots To = B.written(Def), From = B.read(Use);
  if (std::optional<unsigned> Offset = B.halfOffset(Def))
    From = {B.insertHalf(To[0], From[0], *Offset)};
  assign(B, To, From, B.isLaneBits(Def.getReg()));
}

/// REG_SEQUENCE, INSERT_SUBREG and SUBREG_TO_REG: from operand First on, each
/// value is followed by the subregister that it fills.
void decodeTuple(Builder &B, const MachineInstr &MI, Slots Words,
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
      Words[Word] = Part.Half ? B.insertHalf(Words[Word], From,
                                             TRI.getSubRegIdxOffset(Index) % 32)
                              : From;
  }
  B.copy(To, Words);
}

bool decodeGeneric(Builder &B, const MachineInstr &MI) {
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

Slot readWord(Builder &B, const MachineInstr &MI, unsigned Operand) {
  return B.read(MI.getOperand(Operand))[0];
}

/// The steps that cross lanes write no constant and no lane of their source.
template <typename Step, typename... Rest>
void crossLanes(Builder &B, const MachineInstr &MI, Rest... Operands) {
  Slots To = B.written(MI.getOperand(0));
  Slot Result = B.temporary(To[0].IsVector);
  B.emit(Step{Result, Operands...});
  B.copy(To, Result);
}

void decodeReadLane(Builder &B, const MachineInstr &MI) {
  crossLanes<step::ReadLane>(B, MI, readWord(B, MI, 1), readWord(B, MI, 2));
}

void decodeReadFirstLane(Builder &B, const MachineInstr &MI) {
  crossLanes<step::ReadFirstLane>(B, MI, readWord(B, MI, 1));
}

void decodeWriteLane(Builder &B, const MachineInstr &MI) {
  Slot To = B.written(MI.getOperand(0))[0];
  B.copy(To, readWord(B, MI, 3),
         MI.getOperand(3).isUndef() ? Reach::Active : Reach::All);
  B.emit(step::WriteLane{To, readWord(B, MI, 1), readWord(B, MI, 2)});
}

void decodeBackwardPermute(Builder &B, const MachineInstr &MI) {
  static const Primitive Add("V_ADD_U32_e64");
  Slot Address = B.apply(Add, {{readWord(B, MI, 1)}, {readWord(B, MI, 3)}}).Lo;
  crossLanes<step::ReadLane>(B, MI, readWord(B, MI, 2),
                             B.extract(Address, 2, 6));
}

/// V_MBCNT_LO and V_MBCNT_HI count the bits of a mask below each lane's own.
template <unsigned FirstLane>
void decodeCountBelow(Builder &B, const MachineInstr &MI) {
  static const Primitive And("V_AND_B32_e64"), Count("V_BCNT_U32_B32_e64");
  Slot Below = B.perLaneConstant([](unsigned Lane) {
    return maskTrailingOnes<uint64_t>(Lane) >> FirstLane;
  });
  SlotPair Bits = B.apply(And, {{readWord(B, MI, 1)}, {Below}});
  B.copy(B.written(MI.getOperand(0)),
         B.apply(Count, {Bits, {readWord(B, MI, 2)}}).Lo);
}

void decodeSetInactive(Builder &B, const MachineInstr &MI) {
  static const Primitive Select("V_CNDMASK_B32_e64");
  // si-wqm fills in the last operand with the EXEC from outside its region.
  const MachineOperand &Outer = MI.getOperand(5);
  const MachineInstr *Def =
      Outer.getReg().isVirtual()
          ? B.MF.getRegInfo().getUniqueVRegDef(Outer.getReg())
          : nullptr;
  bool IsFilledIn = !Outer.isUndef() && !(Def && Def->isImplicitDef());
  step::Compute Step{.Does = Select.Does,
                     .Result = pairOf(B.written(MI.getOperand(0))),
                     .FlagIn = IsFilledIn ? B.readMask(Outer) : B.exec()};
  Step.Sources[0].From = {readWord(B, MI, 2)};
  Step.Sources[1].From = {readWord(B, MI, 4)};
  B.emit(Step, Reach::All);
}

void decodeSwap(Builder &B, const MachineInstr &MI) {
  B.copy({B.written(MI.getOperand(0))[0], B.written(MI.getOperand(1))[0]},
         ArrayRef<Slot>{readWord(B, MI, 2), readWord(B, MI, 3)});
}

template <Reach Lanes> void decodeWideCopy(Builder &B, const MachineInstr &MI) {
  B.copy(B.written(MI.getOperand(0)), B.read(MI.getOperand(1)), Lanes);
}

void decodeLiveMask(Builder &B, const MachineInstr &MI) {
  B.copy(B.written(MI.getOperand(0)), {slot::LiveLo, slot::LiveHi});
}

void decodeSpill(Builder &B, const MachineInstr &MI) {
  StringRef Name = opcodeTable().getName(MI.getOpcode());
  const MachineOperand &Reg = MI.getOperand(0);
  Slots Words = Reg.isDef() ? B.written(Reg) : B.read(Reg), Stack;
  bool IsVector = !Name.starts_with("SI_SPILL_S");
  unsigned First = IsVector ? MI.getOperand(3).getImm() / 4 : 0;
  for (unsigned I = 0; I < Words.size(); ++I)
    Stack.push_back(
        B.spillSlot(MI.getOperand(1).getIndex(), First + I, IsVector));
  if (!Reg.isDef())
    std::swap(Words, Stack);
  B.copy(Words, Stack, Name.contains("WWM") ? Reach::All : Reach::Active);
}

} // namespace

void assign(Builder &B, ArrayRef<Slot> To, ArrayRef<Slot> From,
            bool IsLaneBits) {
  if (!IsLaneBits)
    return B.copy(To, From);
  if (From[0].IsVector)
    return B.refuse("a copy from a VGPR to a vreg_1");
  for (auto [Word, Value, Exec] :
       zip(To, From, std::array{B.exec().Lo, B.exec().Hi}))
    B.copy(Word, B.blend(Exec, Value, Word));
}

bool decodeTransfer(Builder &B, const MachineInstr &MI) {
  if (!isTargetSpecificOpcode(MI.getOpcode()))
    return decodeGeneric(B, MI);
  bool HasFrameIndex = MI.getNumOperands() > 1 && MI.getOperand(1).isFI();
  auto *Decode =
      StringSwitch<void (*)(Builder &, const MachineInstr &)>(
          opcodeTable().getName(MI.getOpcode()))
          .Cases({"V_READLANE_B32", "SI_RESTORE_S32_FROM_VGPR"}, decodeReadLane)
          .Cases({"V_WRITELANE_B32", "SI_SPILL_S32_TO_VGPR"}, decodeWriteLane)
          .Case("V_READFIRSTLANE_B32", decodeReadFirstLane)
          .Case("DS_BPERMUTE_B32", decodeBackwardPermute)
          .StartsWith("V_MBCNT_LO_U32_B32_e", decodeCountBelow<0>)
          .StartsWith("V_MBCNT_HI_U32_B32_e", decodeCountBelow<32>)
          .Case("V_SET_INACTIVE_B32", decodeSetInactive)
          .Case("V_SWAP_B32", decodeSwap)
          .Cases({"STRICT_WWM", "STRICT_WQM", "SOFT_WQM"}, decodeCopy)
          .Case("WQM", decodeWideCopy<Reach::WholeQuads>)
          .Case("WWM_COPY", decodeWideCopy<Reach::All>)
          .Cases({"SI_PS_LIVE", "SI_LIVE_MASK"}, decodeLiveMask)
          .StartsWith("SI_SPILL_", HasFrameIndex ? decodeSpill : nullptr)
          .Default(nullptr);
  if (Decode)
    Decode(B, MI);
  return Decode != nullptr;
}

} // namespace mirfix
