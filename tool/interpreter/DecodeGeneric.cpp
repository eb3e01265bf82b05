// Decodes the generic instructions that compute or rearrange values.

#include "passes/isa/GenericSemantics.h"
#include "tool/interpreter/BitString.h"
#include "tool/interpreter/Decoders.h"

#include "llvm/IR/Constants.h"

namespace mirfix {
namespace {

using namespace TargetOpcode;

class GenericDecoder {
public:
  GenericDecoder(StepBuilder &B, const MachineInstr &MI)
      : B(B), MI(MI), Result(B) {}

  bool rearrange();
  bool compute();

private:
  LLT typeOf(unsigned Operand) const {
    const MachineOperand &MO = MI.getOperand(Operand);
    return MO.isReg() ? B.typeOf(MO) : LLT::scalar(32);
  }
  unsigned sizeOf(unsigned Operand) const {
    return typeOf(Operand).getSizeInBits();
  }
  unsigned elementSizeOf(unsigned Operand) const {
    return typeOf(Operand).getScalarSizeInBits();
  }
  unsigned countOf(unsigned Operand) const {
    return sizeOf(Operand) / elementSizeOf(Operand);
  }
  Slots value(unsigned Operand);
  /// A scalar stands for each element.
  Slots element(unsigned Operand, unsigned Index) {
    if (!typeOf(Operand).isVector())
      return value(Operand);
    unsigned Size = elementSizeOf(Operand);
    return sliceBits(B, value(Operand), Index * Size, Size);
  }

  void constant(const APInt &Bits);
  void select();
  void shuffle();
  void indexElement(bool Inserts);
  void operate(GenericOperation G, unsigned Def);

  StepBuilder &B;
  const MachineInstr &MI;
  BitString Result;
};

/// The lanes must agree on what they give to an intrinsic of the scalar unit.
Slots GenericDecoder::value(unsigned Operand) {
  Slots Words = B.readValue(MI.getOperand(Operand));
  if (Intrinsic::ID Which = intrinsicOf(MI);
      Which && Intrinsic::getBaseName(Which).starts_with("llvm.amdgcn.s."))
    for (Slot &Word : Words)
      Word = B.asScalar(Word);
  return Words;
}

void GenericDecoder::constant(const APInt &Bits) {
  for (unsigned At = 0; At < Bits.getBitWidth(); At += 32) {
    unsigned Width = std::min(32U, Bits.getBitWidth() - At);
    Result.append(B.constant(Bits.extractBitsAsZExtValue(Width, At)), Width);
  }
}

void GenericDecoder::select() {
  unsigned Count = countOf(1), Size = sizeOf(0) / Count;
  for (unsigned I = 0; I < Count; ++I) {
    Slot Mask = B.extract(element(1, I)[0], 0, 1, /*Signed=*/true);
    Slots Chosen = sliceBits(B, value(2), I * Size, Size);
    for (auto [Word, Other] :
         zip(Chosen, sliceBits(B, value(3), I * Size, Size)))
      Word = B.onWords(Operation::Bfi, {Mask, Word, Other});
    Result.append(Chosen, Size);
  }
}

void GenericDecoder::shuffle() {
  int Count = countOf(1);
  for (int From : MI.getOperand(3).getShuffleMask())
    if (From < 0)
      Result.fill(slot::Undefined, elementSizeOf(0));
    else
      Result.append(element(1 + From / Count, From % Count), elementSizeOf(0));
}

/// Each word of an element is picked from, or put among, the same words of all.
void GenericDecoder::indexElement(bool Inserts) {
  unsigned Size = elementSizeOf(1), IndexAt = Inserts ? 3 : 2;
  Slot Index = B.extract(value(IndexAt)[0], 0, std::min(sizeOf(IndexAt), 32U));
  std::vector<Slots> Elements;
  Elements.reserve(countOf(1));
  for (unsigned I = 0; I < countOf(1); ++I)
    Elements.push_back(element(1, I));
  Slots Value = Inserts ? value(2) : Elements[0];
  for (unsigned Word = 0; Word < divideCeil(Size, 32); ++Word) {
    Slots Column;
    for (Slots &Element : Elements) {
      if (Inserts)
        Element[Word] = B.copied(Element[Word], /*IsVector=*/true);
      Column.push_back(Element[Word]);
    }
    if (!Inserts)
      Value[Word] = B.temporary(true);
    B.emit(step::Indexed{Column, Index, Value[Word], 0, Inserts});
  }
  for (const Slots &Element : Inserts ? Elements : std::vector{Value})
    Result.append(Element, Size);
}

bool GenericDecoder::rearrange() {
  switch (MI.getOpcode()) {
  case G_CONSTANT:
    constant(MI.getOperand(1).getCImm()->getValue());
    break;
  case G_FCONSTANT:
    constant(MI.getOperand(1).getFPImm()->getValueAPF().bitcastToAPInt());
    break;
  case G_FRAME_INDEX:
  case G_GLOBAL_VALUE: {
    // llc makes such a thing of a call to an unknown intrinsic.
    if (!MI.getOperand(1).isFI() && !MI.getOperand(1).isGlobal() &&
        !MI.getOperand(1).isSymbol())
      B.refuse("a G_GLOBAL_VALUE that names no symbol");
    SlotPair Address = B.addressOf(MI.getOperand(1));
    Result.append(Address, sizeOf(0));
    break;
  }
  case G_BITCAST:
  case G_FREEZE:
  case G_ASSERT_SEXT:
  case G_ASSERT_ZEXT:
  case G_ASSERT_ALIGN:
  case G_CONSTANT_FOLD_BARRIER:
    Result.append(value(1), sizeOf(0));
    break;
  case G_MERGE_VALUES:
  case G_BUILD_VECTOR:
  case G_BUILD_VECTOR_TRUNC:
  case G_CONCAT_VECTORS:
    for (unsigned I = 1, End = MI.getNumExplicitOperands(); I < End; ++I)
      Result.append(value(I), sizeOf(0) / (End - 1));
    break;
  case G_UNMERGE_VALUES:
    for (unsigned I = 0, End = MI.getNumExplicitDefs(); I < End; ++I)
      B.writeValue(MI.getOperand(I),
                   sliceBits(B, value(End), I * sizeOf(0), sizeOf(0)));
    return true;
  case G_EXTRACT:
    Result.append(sliceBits(B, value(1), MI.getOperand(2).getImm(), sizeOf(0)),
                  sizeOf(0));
    break;
  case G_INSERT: {
    unsigned Begin = MI.getOperand(3).getImm(), End = Begin + sizeOf(2);
    Result.append(value(1), Begin);
    Result.append(value(2), sizeOf(2));
    Result.append(sliceBits(B, value(1), End, sizeOf(0) - End),
                  sizeOf(0) - End);
    break;
  }
  case G_ANYEXT:
    // A launch gives the zeros that keep later arithmetic exact.
    if (B.IsLaunch)
      return false;
    for (unsigned I = 0; I < countOf(0); ++I) {
      Result.append(element(1, I), elementSizeOf(1));
      Result.fill(slot::Undefined, elementSizeOf(0) - elementSizeOf(1));
    }
    break;
  case G_SELECT:
    select();
    break;
  case G_SHUFFLE_VECTOR:
    shuffle();
    break;
  case G_EXTRACT_VECTOR_ELT:
  case G_INSERT_VECTOR_ELT:
    indexElement(MI.getOpcode() == G_INSERT_VECTOR_ELT);
    break;
  default:
    return false;
  }
  B.writeValue(MI.getOperand(0), Result.words());
  return true;
}

void GenericDecoder::operate(GenericOperation G, unsigned Def) {
  G.With.GpuTraits = modifiersFor(B.Target).GpuTraits;
  const Semantics &S = semanticsOf(G.Does);
  const Computation &Does = Computation::get(S, G.With);
  bool GivesValue = S.Result != ValueType::None;
  BitString Values(B), Flags(B);
  // llvm.amdgcn.icmp and fcmp give a bit for each lane.
  bool GivesMask = S.Op == Operation::Compare && intrinsicOf(MI);
  for (unsigned I = 0, Count = G.IsWhole ? 1 : countOf(Def); I < Count; ++I) {
    SmallVector<SlotPair, 3> Sources;
    Slot Truth = G.FlagIn == NoOperand
                     ? slot::Zero
                     : B.extract(element(G.FlagIn, I)[0], 0, 1);
    bool IsPerLane = Truth.IsVector || GivesMask;
    for (int8_t Operand : ArrayRef(G.Sources).take_front(S.NumSources)) {
      if (S.Op == Operation::Mad && Sources.size() == 2 &&
          sizeOf(Operand) < sizeOf(Def))
        B.refuse("an addend that is narrower than its sum");
      Sources.push_back(
          pairOf(G.IsWhole ? value(Operand) : element(Operand, I)));
      IsPerLane |= Sources.back().Lo.IsVector || Sources.back().Hi.IsVector;
    }
    auto [Value, Flag] =
        B.compute(Does, Sources, IsPerLane,
                  IsPerLane && G.FlagIn != NoOperand ? B.lanesWhere(Truth)
                                                     : SlotPair{Truth});
    if (GivesValue)
      Values.append(Value, S.resultWidth());
    if (GivesMask)
      Flags.append(Flag, sizeOf(0));
    else if (S.FlagOut || !GivesValue)
      Flags.append(SlotPair{IsPerLane ? B.truthsOf(Flag) : Flag.Lo},
                   elementSizeOf(GivesValue));
  }
  if (GivesValue)
    B.writeValue(MI.getOperand(Def), Values.words());
  if (!Flags.words().empty())
    B.writeValue(MI.getOperand(GivesValue), Flags.words());
}

bool GenericDecoder::compute() {
  std::optional<GenericOperation> G = genericOperationOf(MI);
  if (!G)
    return false;
  if (!G->IsWide)
    operate(*G, 0);
  else if (!decodeWideOperation(B, MI, *G))
    return false;
  if (std::optional<GenericOperation> Second = genericOperationOf(MI, 1))
    operate(*Second, 1);
  return true;
}

} // namespace

bool decodeGeneric(StepBuilder &B, const MachineInstr &MI) {
  if (!isGeneric(MI))
    return false;
  GenericDecoder Decoder(B, MI);
  return Decoder.rearrange() || Decoder.compute() ||
         decodeGenericMemory(B, MI) || decodeGenericBuffer(B, MI) ||
         decodeGenericWave(B, MI);
}

} // namespace mirfix
