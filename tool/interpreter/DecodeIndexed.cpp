// Decodes the moves from and to a register that an index picks out of a tuple.

#include "passes/isa/Instructions.h"
#include "tool/interpreter/Decoders.h"

namespace mirfix {
namespace {

constexpr Slot M0 = physicalSlot(word::M0);

class IndexedDecoder {
public:
  IndexedDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  bool decode();

private:
  Slots read(unsigned Operand) { return B.read(MI.getOperand(Operand)); }
  int32_t firstWordOf(unsigned SubRegOperand) const {
    return subRegisterWords(MI.getOperand(SubRegOperand).getImm(),
                            *B.MF.getSubtarget().getRegisterInfo())
        .First;
  }
  void readFrom(const Slots &Tuple, Slot Index, int32_t Offset);
  void writeTo(const Slots &Tuple, Slot Index, int32_t Offset,
               const Slots &Value);
  void writeToCopy(Slot Index, int32_t Offset, unsigned ValueOperand);
  bool relative(bool IsWrite);

  StepBuilder &B;
  const MachineInstr &MI;
};

void IndexedDecoder::readFrom(const Slots &Tuple, Slot Index, int32_t Offset) {
  Slots Value = B.written(MI.getOperand(0));
  for (Slot &Word : Value) {
    Word = B.temporary(Word.IsVector);
    B.emit(step::Indexed{Tuple, Word.IsVector ? Index : B.asScalar(Index), Word,
                         Offset++, false});
  }
  B.write(MI.getOperand(0), Value);
}

void IndexedDecoder::writeTo(const Slots &Tuple, Slot Index, int32_t Offset,
                             const Slots &Value) {
  bool IsVector = Tuple[0].IsVector;
  for (Slot Word : Value)
    B.emit(step::Indexed{Tuple, IsVector ? Index : B.asScalar(Index),
                         IsVector ? Word : B.asScalar(Word), Offset++, true});
}

/// The result is operand 1 with one element replaced.
void IndexedDecoder::writeToCopy(Slot Index, int32_t Offset,
                                 unsigned ValueOperand) {
  Slots Tuple = B.written(MI.getOperand(0));
  B.copy(Tuple, read(1));
  writeTo(Tuple, Index, Offset, read(ValueOperand));
}

/// An explicit operand names where the index starts, and an implicit one the
/// tuple that it stays in.
bool IndexedDecoder::relative(bool IsWrite) {
  const MachineOperand &Start = MI.getOperand(IsWrite ? 0 : 1);
  if (!Start.isReg())
    return false;
  Slot First = B.written(Start)[0];
  // Under S_SET_GPR_IDX_ON, the rest of M0 says which operands are indexed.
  Slot Index = MI.hasUnmodeledSideEffects() ? B.extract(M0, 0, 8) : M0;
  for (const MachineOperand &MO : MI.implicit_operands()) {
    Slots Tuple = MO.isReg() ? B.written(MO) : Slots();
    size_t Offset = find(Tuple, First) - Tuple.begin();
    if (Offset == Tuple.size())
      continue;
    if (IsWrite)
      writeTo(Tuple, Index, Offset, read(1));
    else
      readFrom(Tuple, Index, Offset);
    return true;
  }
  return false;
}

bool IndexedDecoder::decode() {
  switch (Role Is = roleOf(MI.getOpcode())) {
  case Role::RelativeRead:
  case Role::RelativeWrite:
    return relative(Is == Role::RelativeWrite);
  case Role::IndexedRead:
    readFrom(read(1), read(2)[0], MI.getOperand(3).getImm());
    break;
  case Role::IndexedWrite:
    writeToCopy(read(2)[0], MI.getOperand(3).getImm(), 4);
    break;
  case Role::IndexedReadPseudo:
    readFrom(read(1), read(2)[0], firstWordOf(3));
    break;
  case Role::IndexedWritePseudo: {
    unsigned Last = MI.getDesc().getNumOperands() - 1;
    writeToCopy(Last == 3 ? M0 : read(3)[0], firstWordOf(Last), 2);
    break;
  }
  default:
    return false;
  }
  // What they expand to uses these.
  for (MCPhysReg Reg : MI.getDesc().implicit_defs())
    if (Reg != specialRegisters().Exec)
      B.undefine(B.slotsOf(Reg));
  return true;
}

/// Indexing changes what any vector instruction does, but is modelled only for
/// the moves that llc makes. Around anything else, its switches are events.
bool bracketsOnlyMoves(const MachineInstr &Switch) {
  bool Ends = roleOf(Switch.getOpcode()) == Role::IndexingOff;
  auto Next = [&](const MachineInstr *MI) {
    return Ends ? MI->getPrevNode() : MI->getNextNode();
  };
  for (const MachineInstr *MI = Next(&Switch); MI; MI = Next(MI)) {
    Role Is = roleOf(MI->getOpcode());
    if (Is == Role::IndexingOff ||
        traitsOf(*MI).Steers == Control::IndexRegisters)
      return (Is == Role::IndexingOff) != Ends;
    if (Is != Role::RelativeRead && Is != Role::RelativeWrite &&
        !hasFormat(MI->getDesc(), SALU) && !MI->isMetaInstruction() &&
        !MI->isBundle())
      return false;
  }
  return false;
}

} // namespace

bool decodeIndexed(StepBuilder &B, const MachineInstr &MI) {
  if (traitsOf(MI).Steers != Control::IndexRegisters &&
      roleOf(MI.getOpcode()) != Role::IndexingOff)
    return IndexedDecoder(B, MI).decode();
  if (!B.IsLaunch && !bracketsOnlyMoves(MI))
    decodeObservation(B, MI);
  if (MI.getNumExplicitOperands() == 2) {
    Slot Indexed = B.insert(M0, B.read(MI.getOperand(0))[0], 0, 8);
    B.copy(M0, B.insert(Indexed, B.read(MI.getOperand(1))[0], 12, 4));
  }
  return true;
}

} // namespace mirfix
