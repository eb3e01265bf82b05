// Decodes the generic loads, stores and atomics, and casts between address
// spaces.

#include "passes/isa/GenericSemantics.h"

#include "tool/interpreter/Access.h"
#include "tool/interpreter/BitString.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/FunctionInfo.h"
#include "tool/interpreter/launch/AddressMap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/GlobalISel/Utils.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

namespace mirfix {
namespace {

using namespace TargetOpcode;

class GenericMemoryDecoder {
public:
  GenericMemoryDecoder(StepBuilder &B, const MachineInstr &MI) : B(B), MI(MI) {}

  bool decode();

private:
  LLT typeOf(unsigned Operand) const {
    return B.typeOf(MI.getOperand(Operand));
  }
  Slots value(unsigned Operand) { return B.readValue(MI.getOperand(Operand)); }
  LLT memoryType() const { return MI.memoperands().front()->getMemoryType(); }
  std::optional<AccessPlace> placeAt(unsigned Operand, bool IsPerLane = true);

  Slot highBitsOfShortPointers();

  bool load();
  bool loadToLds();
  bool store();
  bool atomic(const Signature &Update);
  SlotPair lanesThatOverlap(SlotPair First, SlotPair Second, unsigned Bytes);
  bool copyBytes();
  bool castAddress();

  StepBuilder &B;
  const MachineInstr &MI;
};

Slot GenericMemoryDecoder::highBitsOfShortPointers() {
  uint32_t High = 0;
  to_integer(FunctionInfo(B.MF).field("highBitsOf32BitAddress"), High);
  return B.constant(High);
}

std::optional<AccessPlace> GenericMemoryDecoder::placeAt(unsigned Operand,
                                                         bool IsPerLane) {
  SlotPair Address = pairOf(value(Operand));
  auto Place = [&](AddressSpace Space) {
    return AccessPlace{Space, Address, IsPerLane,
                       Space == AddressSpace::Global};
  };
  switch (typeOf(Operand).getAddressSpace()) {
  case AMDGPUAS::CONSTANT_ADDRESS_32BIT:
    Address.Hi = highBitsOfShortPointers();
    [[fallthrough]];
  case AMDGPUAS::FLAT_ADDRESS:
  case AMDGPUAS::GLOBAL_ADDRESS:
  case AMDGPUAS::CONSTANT_ADDRESS:
    return Place(AddressSpace::Global);
  case AMDGPUAS::REGION_ADDRESS:
    if (B.IsLaunch)
      return std::nullopt;
    Address.Hi = B.constant(1);
    [[fallthrough]];
  case AMDGPUAS::LOCAL_ADDRESS:
    return Place(AddressSpace::Local);
  case AMDGPUAS::PRIVATE_ADDRESS:
    return Place(AddressSpace::Private);
  default:
    return std::nullopt;
  }
}

bool GenericMemoryDecoder::load() {
  std::optional<AccessPlace> From =
      placeAt(1, B.written(MI.getOperand(0))[0].IsVector);
  LLT Type = typeOf(0);
  unsigned Loaded = memoryType().getSizeInBits(), Size = Type.getSizeInBits();
  std::optional<HalfLoad> Half = halfLoadOf(MI.getOpcode());
  if (!From || (Type.isVector() && Loaded < Size && !Half))
    return false;
  Slots Words = loadBytes(B, MI, *From, divideCeil(Loaded, 8));
  bool IsSigned = MI.getOpcode() == G_SEXTLOAD || (Half && Half->IsSigned);
  BitString Value(B);
  Value.append(Words, std::min(Loaded, Size));
  if (Size > Loaded)
    Value.fill(IsSigned ? B.extract(Words.back(), (Loaded - 1) % 32, 1, true)
                        : slot::Zero,
               Size - Loaded);
  Words = Value.words();
  if (Half)
    Words = {B.insert(value(2)[0], Words[0], Half->IsHigh ? 16 : 0, 16)};
  B.writeValue(MI.getOperand(0), Words);
  return true;
}

bool GenericMemoryDecoder::loadToLds() {
  std::optional<AccessPlace> From = placeAt(1);
  if (!From)
    return false;
  int64_t Offset = MI.getOperand(4).getImm();
  storeToLds(B, MI,
             B.onWords(Operation::Add, {value(2)[0], B.constant(Offset)}),
             loadBytes(B, MI, From->plus(B, B.constantPair(Offset)),
                       MI.getOperand(3).getImm()));
  return true;
}

bool GenericMemoryDecoder::store() {
  std::optional<AccessPlace> To = placeAt(1);
  unsigned Stored = memoryType().getSizeInBits(),
           Size = typeOf(0).getSizeInBits();
  if (!To || Stored > Size || (typeOf(0).isVector() && Stored != Size))
    return false;
  BitString Value(B);
  Value.append(value(0), Stored);
  Value.fill(slot::Zero, -Stored % 8);
  storeBytes(B, MI, *To, divideCeil(Stored, 8), Value.words());
  return true;
}

bool GenericMemoryDecoder::atomic(const Signature &Update) {
  unsigned First = MI.getNumExplicitDefs(), Size = bitWidth(Update.Result);
  std::optional<AccessPlace> At = placeAt(First);
  if (!At)
    return false;
  Slots Data = value(First + 1), Expected;
  if (genericRoleOf(MI.getOpcode()) == GenericRole::CompareSwap)
    Expected = sliceBits(B, Data, Size, Size);
  else if (Update.Op == Operation::CompareSwap)
    Expected = std::exchange(Data, value(First + 2));
  SlotPair Old =
      updateAtomically(B, MI, *At, Update, pairOf(Data), pairOf(Expected));
  B.writeValue(MI.getOperand(0), Old.words());
  if (First == 2) {
    SlotPair Same = B.compare(Update.Result, Equal, Old, pairOf(Expected));
    B.writeValue(MI.getOperand(1), B.truthsOf(Same));
  }
  return true;
}

/// The two ranges of a memcpy must be the same or apart.
SlotPair GenericMemoryDecoder::lanesThatOverlap(SlotPair First, SlotPair Second,
                                                unsigned Bytes) {
  auto IsJustAbove = [&](SlotPair High, SlotPair Low) {
    SlotPair Gap =
        B.onPairs(Operation::Sub,
                  {B.onPairs(Operation::Sub, {High, Low}), B.constantPair(1)});
    return B.compare(ValueType::U64, Less, Gap, B.constantPair(Bytes - 1),
                     /*ForcesLanes=*/true);
  };
  return B.onPairs(Operation::Or,
                   {IsJustAbove(First, Second), IsJustAbove(Second, First)});
}

/// llc turns those that are long or of unknown length into loops before this.
bool GenericMemoryDecoder::copyBytes() {
  constexpr uint64_t MostBytes = 4096;
  std::optional<ValueAndVReg> Length = getIConstantVRegValWithLookThrough(
      MI.getOperand(2).getReg(), B.MF.getRegInfo());
  bool Fills = MI.getOpcode() == G_MEMSET;
  std::optional<AccessPlace> To = placeAt(0), From = Fills ? To : placeAt(1);
  if (!To || !From || !Length || Length->Value.ugt(MostBytes))
    return false;
  unsigned Bytes = Length->Value.getZExtValue();
  Slots Words =
      Fills ? Slots(divideCeil(Bytes, 4),
                    B.onWords(Operation::Mul, {B.extract(value(1)[0], 0, 8),
                                               B.constant(0x01010101)}))
            : loadBytes(B, MI, *From, Bytes);
  if (!Fills && MI.getOpcode() != G_MEMMOVE && To->Space == From->Space) {
    SlotPair Overlapping = lanesThatOverlap(To->Address, From->Address, Bytes);
    for (Slot &Word : Words)
      Word = B.selectLanes(Overlapping, slot::Undefined, Word);
  }
  storeBytes(B, MI, *To, Bytes, Words);
  return true;
}

/// The null pointer of LDS and of scratch is -1.
bool GenericMemoryDecoder::castAddress() {
  LLT To = typeOf(0), From = typeOf(MI.getNumExplicitOperands() - 1);
  Slots Words = value(MI.getNumExplicitOperands() - 1);
  if (To.getSizeInBits() == From.getSizeInBits()) {
    B.writeValue(MI.getOperand(0), Words);
    return true;
  }
  bool Widens = To.getSizeInBits() == 64;
  unsigned Segment = (Widens ? From : To).getScalarType().getAddressSpace();
  if (Segment == AMDGPUAS::CONSTANT_ADDRESS_32BIT && !To.isVector()) {
    B.writeValue(MI.getOperand(0), {Words[0], highBitsOfShortPointers()});
    return true;
  }
  if (To.isVector() ||
      !is_contained<unsigned>(
          {AMDGPUAS::LOCAL_ADDRESS, AMDGPUAS::PRIVATE_ADDRESS}, Segment))
    return false;
  // The intrinsic promises that it is not null.
  Slot Null = intrinsicOf(MI) ? slot::Undefined
              : Widens        ? slot::Zero
                              : B.constant(~0U);
  SlotPair IsValid = B.lanesWhere(Widens ? B.onWords(Operation::Not, Words[0])
                                         : B.onWords(Operation::Or, Words));

  Slots Cast = {B.selectLanes(IsValid, Words[0], Null)};
  if (Widens)
    Cast.push_back(B.selectLanes(IsValid,
                                 B.constant(Segment == AMDGPUAS::LOCAL_ADDRESS
                                                ? aperture::Local
                                                : aperture::Private),
                                 Null));
  B.writeValue(MI.getOperand(0), Cast);
  return true;
}

bool GenericMemoryDecoder::decode() {
  unsigned Opcode = MI.getOpcode();
  if (Opcode == G_ADDRSPACE_CAST ||
      intrinsicOf(MI) == Intrinsic::amdgcn_addrspacecast_nonnull)
    return castAddress();
  if (MI.memoperands_empty())
    return false;
  if (is_contained<unsigned>({G_LOAD, G_ZEXTLOAD, G_SEXTLOAD}, Opcode) ||
      halfLoadOf(Opcode))
    return load();
  if (Opcode == G_STORE)
    return store();
  if (is_contained<Intrinsic::ID>(
          {Intrinsic::amdgcn_global_load_lds, Intrinsic::amdgcn_load_to_lds},
          intrinsicOf(MI)))
    return loadToLds();
  if (is_contained<unsigned>({G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET},
                             Opcode))
    return copyBytes();
  std::optional<Signature> Update = MI.getNumExplicitDefs()
                                        ? genericAtomicOf(Opcode, typeOf(0))
                                        : std::nullopt;
  return Update && atomic(*Update);
}

} // namespace

bool decodeGenericMemory(StepBuilder &B, const MachineInstr &MI) {
  return GenericMemoryDecoder(B, MI).decode();
}

} // namespace mirfix
