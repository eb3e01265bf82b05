// Decodes the machine instructions that have a MemoryForm.

#include "passes/isa/MemoryForms.h"
#include "tool/interpreter/Access.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {
namespace {

class MemoryDecoder {
public:
  MemoryDecoder(StepBuilder &B, const MachineInstr &MI, const MemoryForm &Form);

  void load();
  void store();
  void atomic();
  /// The bit `gds` sends a DS instruction to another memory.
  bool usesGds() const {
    return Form.Through == MemoryForm::Local && OtherImmediates;
  }

private:
  AddressSpace space() const;
  AccessPlace base();
  AccessPlace arbitraryBufferBase(AccessPlace Place);
  AccessPlace realBufferBase();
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
  uint64_t OtherImmediates = 0;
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
    bool IsData = Form.Does != MemoryForm::Load &&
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
      OtherImmediates = OtherImmediates << 16 ^ MO.getImm();
  }
  Offsets.resize(Form.NumAccesses);
  if (!Form.isPerLane())
    Offsets[0] *= B.Target.scalarOffsetUnit();
}

AddressSpace MemoryDecoder::space() const {
  if (Form.Through == MemoryForm::Local)
    return AddressSpace::Local;
  bool IsPrivate =
      any_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
        return Memory->getAddrSpace() == AMDGPUAS::PRIVATE_ADDRESS;
      });
  return Form.Through == MemoryForm::Scratch ||
                 (Form.Through == MemoryForm::Buffer && IsPrivate)
             ? AddressSpace::Private
             : AddressSpace::Global;
}

/// A descriptor is arbitrary bits here, so each gets a region of its own, and
/// so does each index into it.
AccessPlace MemoryDecoder::arbitraryBufferBase(AccessPlace Place) {
  step::Uninterpreted Region{.IsAddress = true};
  bool IsVector = false;
  for (auto [I, Term] : enumerate(Terms)) {
    ArrayRef<Slot> Words = Term;
    bool IsSpecial = I == 0 && Form.Holds != MemoryForm::Offset;
    if (Words.size() == 1
            ? !IsSpecial
            : Form.Holds == MemoryForm::IndexAndOffset && IsSpecial)
      Place = Place.plus(B, {Words.consume_back()});
    for (Slot Word : Words) {
      Region.Inputs.push_back({Word, Lo_32(mix(0, Region.Inputs.size()))});
      IsVector |= Word.IsVector;
    }
  }
  Region.Results = {Place.Address.Hi = B.temporary(IsVector)};
  B.emit(std::move(Region));
  return Place;
}

/// A flat address for what the descriptor says. Scratch is the only buffer that
/// is swizzled, which gives each lane an address space of its own, and makes
/// the scalar offset count the bytes of all lanes. The range is checked for an
/// access's first byte.
AccessPlace MemoryDecoder::realBufferBase() {
  using enum Operation;
  const Slots *Descriptor =
      find_if(Terms, [](const Slots &Term) { return Term.size() == 4; });
  if (Descriptor == Terms.end())
    return {AddressSpace::Global,
            {slot::Undefined, slot::Undefined},
            Form.isPerLane(),
            true,
            0};
  ArrayRef<Slot> Words = *Descriptor;
  SlotPair Vector = Descriptor == Terms.begin() ? SlotPair() : pairOf(Terms[0]);
  Slot Scalar = Descriptor + 1 == Terms.end() ? slot::Zero : Descriptor[1][0];
  bool HasIndex = Form.Holds == MemoryForm::Index ||
                  Form.Holds == MemoryForm::IndexAndOffset;
  Slot Offset = B.onWords(Add, {HasIndex                            ? Vector.Hi
                                : Form.Holds == MemoryForm::Pointer ? slot::Zero
                                                                    : Vector.Lo,
                                B.constant(std::exchange(Offsets[0], 0))});
  SlotPair Start = Form.Holds == MemoryForm::Pointer ? Vector : SlotPair();
  if (HasIndex)
    Start = B.onPairs(Mul, {{Vector.Lo},
                            {B.extract(Words[1], descriptor::StrideOffset,
                                       descriptor::StrideWidth)}});
  SlotPair Address = B.onPairs(
      Add,
      {B.onPairs(Add3,
                 {{Words[0], B.extract(Words[1], 0, 16)}, Start, {Offset}}),
       {Scalar}});

  // All ones if X is below Y.
  auto IfBelow = [&](Slot X, Slot Y) {
    return B.onWords(
        Sub, {slot::Zero,
              B.onWords(Min, {B.onWords(SubOrZero, {Y, X}), B.constant(1)})});
  };
  if (Form.Holds != MemoryForm::Pointer) {
    Slot Checked = HasIndex           ? Vector.Lo
                   : Form.isPerLane() ? Offset
                                      : B.onWords(Add, {Offset, Scalar});
    Address.Hi = B.onWords(Bfi, {IfBelow(Checked, Words[2]), Address.Hi,
                                 B.constant(aperture::Nothing)});
  }
  Slot IsScratch =
      B.extract(Words[3], Log2_32(descriptor::AddsLaneId), 1, /*Signed=*/true);
  Slot InScratch = B.onWords(
      Add,
      {Offset,
       B.onWords(LShr, {Scalar, B.constant(Log2_32(B.Target.waveSize()))})});
  return {
      AddressSpace::Global,
      {B.onWords(Bfi, {IsScratch, InScratch, Address.Lo}),
       B.onWords(Bfi, {IsScratch, B.constant(aperture::Private), Address.Hi})},
      Form.isPerLane(),
      true,
      0};
}

AccessPlace MemoryDecoder::base() {
  using enum MemoryForm::Unit;
  AccessPlace Place{space(),
                    {},
                    Form.isPerLane(),
                    is_contained({Global, Flat, Scalar}, Form.Through),
                    mix(Form.Through, OtherImmediates)};
  if (Form.Through == Buffer || Form.Through == ScalarBuffer)
    return B.Launch ? realBufferBase() : arbitraryBufferBase(Place);
  for (const Slots &Term : Terms)
    Place = Place.plus(B, pairOf(Term));
  // M0 limits the addresses of old DS instructions. All ones is no limit.
  if (MI.getDesc().hasImplicitUseOfPhysReg(specialRegisters().M0))
    Place.Address.Hi =
        B.onWords(Operation::Not, B.slotsOf(specialRegisters().M0));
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
    storeBytes(B, placeOf(Base, I, Bytes), Bytes,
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
  SlotPair Old = updateAtomically(B, placeOf(base(), 0, 0), Form.Update,
                                  pairOf(New), pairOf(Expected));
  if (MI.getNumExplicitDefs())
    B.write(MI.getOperand(0), {Old.Lo, Old.Hi});
}

} // namespace

bool decodeMemory(StepBuilder &B, const MachineInstr &MI) {
  const MemoryForm *Form = memoryFormOf(MI.getOpcode());
  if (!Form || (Form->Does == MemoryForm::Atomic && !B.Launch))
    return false;
  MemoryDecoder Decoder(B, MI, *Form);
  if (B.Launch && Decoder.usesGds())
    return false;
  if (Form->Does == MemoryForm::Load)
    Decoder.load();
  else if (Form->Does == MemoryForm::Store)
    Decoder.store();
  else
    Decoder.atomic();
  return true;
}

} // namespace mirfix
