// Decodes the plain loads and stores, whose names spell out what they do. They
// are split into words and seen by address, so that neither the addressing mode
// nor the width of an access matters.

#include "passes/isa/Traits.h"
#include "tool/interpreter/Builder.h"
#include "tool/interpreter/Hash.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {
namespace {

/// What a name such as GLOBAL_LOAD_SBYTE_SADDR says.
struct AccessForm {
  StringRef Family;
  bool IsStore = false, IsSigned = false;
  /// DS_READ2 and DS_WRITE2 make two accesses.
  unsigned Count = 1;
  /// Of each word.
  unsigned Bytes = 4;
};

std::optional<AccessForm> parseForm(StringRef Name) {
  SmallVector<StringRef, 6> Parts;
  if (Name.consume_front("S_BUFFER"))
    Parts.push_back("S_BUFFER");
  Name.split(Parts, '_', -1, /*KeepEmpty=*/false);
  if (Parts.size() < 3 ||
      !is_contained(
          {"GLOBAL", "FLAT", "SCRATCH", "BUFFER", "DS", "S", "S_BUFFER"},
          Parts[0]) ||
      !is_contained({"LOAD", "STORE", "READ", "WRITE", "READ2", "WRITE2"},
                    Parts[1]))
    return std::nullopt;
  for (StringRef Mode : drop_begin(Parts, 3))
    if (!is_contained({"SADDR", "ST", "SVS", "OFFSET", "OFFEN", "IMM", "SGPR",
                       "ec", "gfx9"},
                      Mode))
      return std::nullopt;

  unsigned Bytes =
      StringSwitch<unsigned>(Parts[2])
          .Cases({"BYTE", "UBYTE", "SBYTE", "B8", "U8", "I8"}, 1)
          .Cases({"SHORT", "USHORT", "SSHORT", "B16", "U16", "I16"}, 2)
          .Cases({"B32", "B64", "B96", "B128"}, 4)
          .StartsWith("DWORD", 4)
          .Default(0);
  if (!Bytes)
    return std::nullopt;
  return AccessForm{
      .Family = Parts[0],
      .IsStore = Parts[1] == "STORE" || Parts[1].starts_with("WRITE"),
      .IsSigned = is_contained({"SBYTE", "SSHORT", "I8", "I16"}, Parts[2]),
      .Count = Parts[1].ends_with("2") ? 2U : 1U,
      .Bytes = Bytes};
}

class AccessDecoder {
public:
  AccessDecoder(Builder &B, const MachineInstr &MI, const AccessForm &Form)
      : B(B), MI(MI), Form(Form), IsVector(!hasFormat(MI.getDesc(), SMEM)),
        IsWide(is_contained({"GLOBAL", "FLAT", "S"}, Form.Family)) {}

  void decode();

private:
  void readOperands();
  void addToBase(ArrayRef<Slot> Term);
  SlotPair add(SlotPair Address, SlotPair Offset);
  AddressSpace space() const;
  void access(SlotPair Address, Slot Word);

  Builder &B;
  const MachineInstr &MI;
  const AccessForm &Form;
  /// Whether each lane has its own address, and whether that has 64 bits.
  const bool IsVector, IsWide;
  SlotPair Base;
  Slots Data;
  SmallVector<int64_t, 2> Offsets;
  /// The cache policy and the like.
  uint64_t Controls = 0;
};

SlotPair AccessDecoder::add(SlotPair Address, SlotPair Offset) {
  static const Primitive Adds[2][2] = {
      {Primitive("S_ADD_U32"), Primitive("S_ADD_U64_PSEUDO")},
      {Primitive("V_ADD_U32_e64"), Primitive("V_ADD_U64_PSEUDO")}};
  SlotPair Sum = B.apply(Adds[IsVector][IsWide], {Address, Offset});
  return IsWide ? Sum : SlotPair{Sum.Lo, Address.Hi};
}

void AccessDecoder::addToBase(ArrayRef<Slot> Term) {
  if (Term.size() <= 2) {
    Base = add(Base, pairOf(Term));
    return;
  }
  // Each buffer descriptor gets a region of its own.
  step::Guess Region{.Results = {Base.Hi = B.temporary(Term[0].IsVector)}};
  for (auto [I, Word] : enumerate(Term))
    Region.Inputs.push_back({Word, Lo_32(mix(0, I))});
  B.emit(std::move(Region));
}

void AccessDecoder::readOperands() {
  const MCInstrDesc &Desc = MI.getDesc();
  unsigned FirstData =
      Form.IsStore && is_contained({"GLOBAL", "FLAT", "DS"}, Form.Family);
  unsigned NumData = Form.IsStore ? Form.Count : 1;
  bool HasOffset = !opcodeTable().getName(MI.getOpcode()).ends_with("_SGPR");
  for (unsigned I = 0; I < Desc.getNumOperands(); ++I) {
    const MachineOperand &MO = MI.getOperand(I);
    if (I - FirstData < NumData)
      append_range(Data, Form.IsStore ? B.read(MO) : B.written(MO));
    else if (Desc.operands()[I].RegClass >= 0 || !MO.isImm())
      addToBase(B.read(MO));
    else if (HasOffset && Offsets.size() < Form.Count)
      Offsets.push_back(MO.getImm());
    else
      Controls = Controls << 16 ^ MO.getImm();
  }
  Offsets.resize(Form.Count);
  // M0 limits the addresses of old DS instructions. All ones is no limit.
  static const Primitive Not("S_NOT_B32");
  if (Desc.hasImplicitUseOfPhysReg(specialRegisters().M0))
    Base.Hi = B.apply(Not, {pairOf(B.slotsOf(specialRegisters().M0))}).Lo;
}

AddressSpace AccessDecoder::space() const {
  if (Form.Family == "DS")
    return AddressSpace::Local;
  bool IsPrivate =
      any_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
        return Memory->getAddrSpace() == AMDGPUAS::PRIVATE_ADDRESS;
      });
  return Form.Family == "SCRATCH" || (Form.Family == "BUFFER" && IsPrivate)
             ? AddressSpace::Private
             : AddressSpace::Global;
}

void AccessDecoder::access(SlotPair Address, Slot Word) {
  if (Form.IsStore && Form.Bytes < 4)
    Word = B.extract(Word, 0, Form.Bytes * 8);
  if (Form.IsStore || MI.hasOrderedMemoryRef()) {
    uint64_t Key =
        mix(mix(hashOf(Form.Family), Controls), Form.Bytes * 2 + Form.IsStore);
    step::Event Seen{IsVector ? step::Event::NeedsLanes : step::Event::Plain,
                     0,
                     Key,
                     {{"address", {Address.Lo, Address.Hi}}}};
    if (Address.Hi == slot::Zero)
      Seen.Operands[0].Value.pop_back();
    if (Form.IsStore)
      Seen.Operands.push_back({"data", {Word}});
    B.emit(std::move(Seen));
  }
  AddressSpace Space = space();
  auto Bytes = static_cast<uint8_t>(Form.Bytes);
  if (Form.IsStore)
    return B.emit(step::Access{true, Space, Bytes, Address, Word});
  if (Space == AddressSpace::Global && readsConstantMemory(MI))
    Space = AddressSpace::Constant;
  Slot Loaded = B.temporary(IsVector);
  B.emit(step::Access{false, Space, Bytes, Address, Loaded});
  B.copy(Word,
         Form.IsSigned ? B.extract(Loaded, 0, Form.Bytes * 8, true) : Loaded);
}

void AccessDecoder::decode() {
  readOperands();
  unsigned WordsEach = Data.size() / Form.Count;
  // The two offsets of DS_READ2 count elements.
  unsigned Scale = Form.Count == 2 ? WordsEach * 4 : 1;
  for (unsigned I = 0; I < WordsEach * Form.Count; ++I) {
    int64_t Offset = Offsets[I / WordsEach] * Scale + I % WordsEach * 4;
    access(Offset ? add(Base, B.constantPair(Offset)) : Base, Data[I]);
  }
}

} // namespace

bool readsConstantMemory(const MachineInstr &MI) {
  return !MI.memoperands_empty() &&
         all_of(MI.memoperands(), [](const MachineMemOperand *Memory) {
           return Memory->isInvariant() ||
                  AMDGPU::isConstantAddressSpace(Memory->getAddrSpace());
         });
}

bool decodeMemory(Builder &B, const MachineInstr &MI) {
  if (!MI.getDesc().mayLoad() && !MI.getDesc().mayStore())
    return false;
  std::optional<AccessForm> Form =
      parseForm(opcodeTable().getName(MI.getOpcode()));
  if (Form)
    AccessDecoder(B, MI, *Form).decode();
  return Form.has_value();
}

} // namespace mirfix
