// Decodes the machine instructions that have a MemoryForm.

#include "passes/isa/MemoryForms.h"
#include "tool/interpreter/Access.h"
#include "tool/interpreter/Decoders.h"

namespace mirfix {
namespace {

class MemoryDecoder {
public:
  MemoryDecoder(StepBuilder &B, const MachineInstr &MI, const MemoryForm &Form);

  void load();
  void store();
  void atomic();
  void loadToLds();
  /// The bit `gds` sends a DS instruction to another memory.
  bool usesGds() const {
    return Form.Through == MemoryForm::Local && OtherImmediates;
  }

private:
  AccessPlace base();
  AccessPlace bufferBase();
  AccessPlace placeOf(const AccessPlace &Base, unsigned Access, unsigned Bytes);

  StepBuilder &B;
  const MachineInstr &MI;
  const MemoryForm &Form;
  /// The operands that add up to the address. Those of a buffer instruction are
  /// any vector address, the descriptor and any scalar offset.
  SmallVector<Slots, 3> Terms;
  Slots Data;
  /// What a load to half a register leaves in the other half.
  Slot Old = slot::Undefined;
  SmallVector<int64_t, 2> Offsets;
  /// The cache policy and the like.
  uint32_t OtherImmediates = 0, NumOthers = 0;
};

MemoryDecoder::MemoryDecoder(StepBuilder &B, const MachineInstr &MI,
                             const MemoryForm &Form)
    : B(B), MI(MI), Form(Form) {
  const MCInstrDesc &Desc = MI.getDesc();
  unsigned FirstData = Desc.getNumDefs() + Form.hasAddressFirst();
  for (unsigned I = Desc.getNumDefs(); I < Desc.getNumOperands(); ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    bool IsValue = Desc.operands()[I].RegClass >= 0 || !MO.isImm();
    // All the registers of a DS instruction after its address are data.
    bool IsData =
        (Form.Does == MemoryForm::Store || Form.Does == MemoryForm::Atomic) &&
        (Form.Through == MemoryForm::Local ? IsValue && I >= FirstData
                                           : I == FirstData);
    if (IsData)
      append_range(Data, B.read(MO));
    else if (IsValue && Desc.getOperandConstraint(I, MCOI::TIED_TO) == 0)
      Old = B.read(MO)[0];
    else if (IsValue)
      Terms.push_back(B.read(MO));
    else if (Form.HasImmediateOffset && Offsets.size() < Form.NumAccesses)
      Offsets.push_back(MO.getImm());
    else
      OtherImmediates ^= MO.getImm() << 16 * NumOthers++;
  }
  Offsets.resize(Form.NumAccesses);
  // Selection writes these unsigned fields as signed numbers.
  if (Form.Through == MemoryForm::Local)
    for (int64_t &Offset : Offsets)
      Offset &= lowBitMask(16 / Form.NumAccesses);
  if (!Form.isPerLane())
    Offsets[0] *= B.Target.scalarOffsetUnit();
}

AccessPlace MemoryDecoder::bufferBase() {
  const Slots *Descriptor =
      find_if(Terms, [](const Slots &Term) { return Term.size() == 4; });
  BufferAddress At{.Immediate = uint32_t(std::exchange(Offsets[0], 0)),
                   .IsPointer = Form.Holds == MemoryForm::Pointer,
                   .IsPerLane = Form.isPerLane()};
  if (Descriptor == Terms.end())
    return placeInBuffer(B, MI, At);
  At.Descriptor = *Descriptor;
  if (Descriptor != Terms.begin())
    At.Vector = pairOf(Terms[0]);
  if (Form.Holds == MemoryForm::Index ||
      Form.Holds == MemoryForm::IndexAndOffset)
    At.Index = std::exchange(At.Vector, {At.Vector.Hi}).Lo;
  // prologepilog replaces the scalar offset along with a frame index.
  if (Descriptor + 1 != Terms.end() && !MI.getOperand(1).isFI())
    At.Scalar = Descriptor[1][0];
  return placeInBuffer(B, MI, At);
}

AccessPlace MemoryDecoder::base() {
  using enum MemoryForm::Unit;
  AccessPlace Place{Form.Through == Local     ? AddressSpace::Local
                    : Form.Through == Scratch ? AddressSpace::Private
                                              : AddressSpace::Global,
                    {},
                    Form.isPerLane(),
                    is_contained({Global, Flat, Scalar}, Form.Through)};
  if (Form.Through == Buffer || Form.Through == ScalarBuffer)
    Place = bufferBase();
  else
    for (const Slots &Term : Terms)
      Place = Place.plus(B, pairOf(Term));
  // M0 limits the addresses of old DS instructions. All ones is no limit.
  if (usesGds())
    Place.Address.Hi = B.constant(1);
  else if (Form.Through == Local &&
           MI.getDesc().hasImplicitUseOfPhysReg(specialRegisters().M0))
    Place.Address.Hi =
        B.onWords(Operation::Not, B.slotsOf(specialRegisters().M0));
  Place.Policy = Form.Through == Local ? 0 : OtherImmediates;
  return Place;
}

AccessPlace MemoryDecoder::placeOf(const AccessPlace &Base, unsigned Access,
                                   unsigned Bytes) {
  unsigned Scale = Form.NumAccesses == 2 ? Bytes * Form.OffsetScale : 1;
  return Base.plus(B, B.constantPair(Offsets[Access] * Scale));
}

void MemoryDecoder::load() {
  const MachineOperand &Def = MI.getOperand(0);
  unsigned Bytes = B.written(Def).size() / Form.NumAccesses * Form.Bytes;
  AccessPlace Base = base();
  Slots Words;
  for (unsigned I = 0; I < Form.NumAccesses; ++I)
    append_range(Words, loadBytes(B, MI, placeOf(Base, I, Bytes), Bytes));
  if (Form.IsSigned)
    Words[0] = B.extract(Words[0], 0, Form.Bytes * 8, /*Signed=*/true);
  if (Form.Fills != MemoryForm::WholeWord)
    Words[0] = B.insert(Old, Words[0],
                        Form.Fills == MemoryForm::HighHalf ? 16 : 0, 16);
  B.write(Def, Words);
}

void MemoryDecoder::store() {
  if (Form.Fills == MemoryForm::HighHalf)
    Data[0] = B.extract(Data[0], 16, 16);
  unsigned Words = Data.size() / Form.NumAccesses, Bytes = Words * Form.Bytes;
  AccessPlace Base = base();
  for (unsigned I = 0; I < Form.NumAccesses; ++I)
    storeBytes(B, MI, placeOf(Base, I, Bytes), Bytes,
               ArrayRef(Data).slice(I * Words, Words));
}

void MemoryDecoder::atomic() {
  ArrayRef<Slot> New = Data, Expected;
  if (Form.Update.Op == Operation::CompareSwap) {
    Expected = New.take_back(New.size() / 2);
    New = New.take_front(New.size() / 2);
  }
  if (Form.ComparesFirst)
    std::swap(New, Expected);
  SlotPair Old = updateAtomically(B, MI, placeOf(base(), 0, 0), Form.Update,
                                  pairOf(New), pairOf(Expected));
  if (MI.getNumExplicitDefs())
    B.write(MI.getOperand(0), Old.words());
}

/// The immediate offset counts on both sides.
void MemoryDecoder::loadToLds() {
  Slot Base = B.onWords(Operation::Add, {B.slotsOf(specialRegisters().M0)[0],
                                         B.constant(Offsets[0])});
  Slots Words =
      loadBytes(B, MI, placeOf(base(), 0, 0), Form.NumWords * Form.Bytes);
  Words[0] = B.extract(Words[0], 0, Form.Bytes * 8, Form.IsSigned);
  storeToLds(B, MI, Base, Words);
}

} // namespace

bool decodeMemory(StepBuilder &B, const MachineInstr &MI) {
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  if (!Form)
    return false;
  MemoryDecoder Decoder(B, MI, *Form);
  if (B.IsLaunch && Decoder.usesGds())
    return false;
  if (Form->Does == MemoryForm::Load)
    Decoder.load();
  else if (Form->Does == MemoryForm::Store)
    Decoder.store();
  else if (Form->Does == MemoryForm::Atomic)
    Decoder.atomic();
  else
    Decoder.loadToLds();
  return true;
}

} // namespace mirfix
