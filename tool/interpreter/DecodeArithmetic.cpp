// Decodes the instructions that have Semantics. Packed, SDWA, DPP and op_sel
// forms become steps that pick out the parts, around the plain operation.

#include "passes/isa/Traits.h"
#include "tool/interpreter/Builder.h"
#include "tool/interpreter/Dpp.h"

namespace mirfix {
namespace {

enum SdwaUnused { Pad, SignExtend, Preserve };

/// The bits that an SDWA selector picks: four bytes, two halves or all.
struct Selection {
  explicit Selection(unsigned Selector)
      : Offset(Selector < 4    ? Selector * 8
               : Selector == 5 ? 16
                               : 0),
        Width(Selector < 4   ? 8
              : Selector < 6 ? 16
                             : 32) {}
  unsigned Offset, Width;
};

class ArithmeticDecoder {
public:
  ArithmeticDecoder(Builder &B, const MachineInstr &MI, const Semantics &S)
      : B(B), MI(MI), S(S) {}

  bool isModelled() const;
  void decodePlain();
  void decodePacked();
  void decodeDpp();

private:
  unsigned immediate(int8_t Operand) const {
    return Operand == NoOperand ? 0 : MI.getOperand(Operand).getImm();
  }
  unsigned modifiers(unsigned Source) const {
    return immediate(S.Sources[Source].Modifiers);
  }
  bool comparesWithItself() const;
  SlotPair wholeSource(unsigned Source);
  step::Compute::Source source(unsigned Source);
  SlotPair flag(FlagPlace Place, bool IsInput);
  Slot placeResult(Slot Value);
  Slot insertSelected(Slot Value);

  Builder &B;
  const MachineInstr &MI;
  const Semantics &S;
};

bool ArithmeticDecoder::isModelled() const {
  // An extra read of M0 marks a move that is indexed by it.
  for (const MachineOperand &MO : MI.implicit_operands())
    if (MO.isReg() && MO.isUse() && MO.getReg() == specialRegisters().M0)
      return false;
  for (unsigned I = 0; I < S.NumSources; ++I) {
    ValueType Type = S.Sources[I].Type;
    unsigned Known = modifier::SignExtend;
    if (isFloat(Type) || S.Op == Operation::Select)
      Known |= modifier::Neg | modifier::Abs;
    if (S.IsPacked)
      Known |= modifier::OpSel | modifier::OpSelHi;
    else if (bitWidth(Type) == 16)
      Known |= modifier::OpSel;
    if (modifiers(I) & ~Known)
      return false;
  }
  return !immediate(S.Clamp) || isFloat(S.Result) || bitWidth(S.Result) < 64;
}

/// The outcome is then the same for any integer, even an undefined one.
bool ArithmeticDecoder::comparesWithItself() const {
  if (S.Op != Operation::Compare || isFloat(S.Sources[0].Type) ||
      hasFormat(MI.getDesc(), SDWA | DPP) || modifiers(0) != modifiers(1))
    return false;
  const MachineOperand &Left = MI.getOperand(S.Sources[0].Operand);
  return Left.isReg() &&
         Left.isIdenticalTo(MI.getOperand(S.Sources[1].Operand));
}

SlotPair ArithmeticDecoder::wholeSource(unsigned Source) {
  if (comparesWithItself())
    return B.constantPair(0);
  const MachineOperand &MO = MI.getOperand(S.Sources[Source].Operand);
  if (MO.isImm()) {
    uint64_t Encoded = immediateBits(S, Source, MO.getImm());
    if (certainImmediateBits(S, Source, MO.getImm()))
      return B.constantPair(Encoded);
    SlotPair Where{B.newSlot(false), B.newSlot(false)};
    B.Out.WideLiterals.push_back({Where, uint64_t(MO.getImm()), Encoded});
    return Where;
  }
  SlotPair Value = pairOf(B.read(MO));
  return S.IsVector ? Value
                    : SlotPair{B.asScalar(Value.Lo), B.asScalar(Value.Hi)};
}

step::Compute::Source ArithmeticDecoder::source(unsigned Source) {
  SlotPair Value = wholeSource(Source);
  unsigned Bits = modifiers(Source);
  if (S.Sources[Source].Selector != NoOperand) {
    Selection Part(immediate(S.Sources[Source].Selector));
    if (Part.Width < 32)
      Value = {B.extract(Value.Lo, Part.Offset, Part.Width,
                         Bits & modifier::SignExtend)};
  } else if (Bits & modifier::OpSel) {
    Value = {B.extract(Value.Lo, 16, 16)};
  }
  return {Value, (Bits & modifier::Abs) != 0, (Bits & modifier::Neg) != 0};
}

SlotPair ArithmeticDecoder::flag(FlagPlace Place, bool IsInput) {
  if (!Place)
    return {};
  if (Place.Where == FlagPlace::Explicit) {
    const MachineOperand &MO = MI.getOperand(Place.Operand);
    return IsInput ? B.readMask(MO) : pairOf(B.written(MO));
  }
  return Place.Where == FlagPlace::SCC ? SlotPair{slot::Scc} : B.vcc();
}

Slot ArithmeticDecoder::insertSelected(Slot Value) {
  static const Primitive Shift("V_LSHLREV_B32_e64"), Insert("V_BFI_B32_e64");
  Selection Part(immediate(S.ResultSelector));
  unsigned Unused = immediate(S.ResultSelector + 1);
  Slot Field = B.extract(Value, 0, Part.Width, Unused == SignExtend);
  SlotPair Moved = B.apply(Shift, {{Field}, {B.constant(Part.Offset)}});
  if (Unused != Preserve || !MI.getOperand(0).isTied())
    return Moved.Lo;
  SlotPair Mask{
      B.constant(maskTrailingOnes<uint32_t>(Part.Width) << Part.Offset)};
  SlotPair Old = pairOf(B.read(MI.getOperand(MI.findTiedOperandIdx(0))));
  return B.apply(Insert, {Mask, Moved, Old}).Lo;
}

/// The whole word, for a result that fills only a part of it.
Slot ArithmeticDecoder::placeResult(Slot Value) {
  static const Primitive Pack("V_PACK_B32_F16_e64");
  if (S.ResultSelector != NoOperand &&
      Selection(immediate(S.ResultSelector)).Width < 32)
    return insertSelected(Value);
  // gfx9 clears the other half. Later GPUs leave it, and LLVM does not say what
  // it held.
  bool Clears = B.MF.getSubtarget().getCPU().starts_with("gfx9");
  return Clears || bitWidth(S.Result) != 16
             ? Value
             : B.apply(Pack, {{Value}, {slot::Undefined}}).Lo;
}

void ArithmeticDecoder::decodePlain() {
  Slots To;
  if (S.Result != ValueType::None)
    To = B.written(MI.getOperand(0));
  if (S.Op == Operation::Mov) {
    SlotPair Value = wholeSource(0);
    return B.copy(To, {Value.Lo, Value.Hi});
  }

  step::Compute Step{.Does = &S,
                     .Result = pairOf(To),
                     .FlagIn = flag(S.FlagIn, true),
                     .FlagOut = flag(S.FlagOut, false),
                     .Clamp = immediate(S.Clamp) != 0,
                     .Omod = static_cast<uint8_t>(immediate(S.Omod))};
  for (unsigned I = 0; I < S.NumSources; ++I)
    Step.Sources[I] = source(I);
  if (S.WritesExec && !S.FlagOut)
    Step.FlagOut = B.exec();
  bool IsIndirect =
      !To.empty() && (S.ResultSelector != NoOperand ||
                      bitWidth(S.Result) == 16 || To[0].IsVector != S.IsVector);
  if (IsIndirect)
    Step.Result = B.temporaryPair(S.IsVector);
  B.emit(Step);
  if (IsIndirect)
    B.copy(To, {placeResult(Step.Result.Lo), Step.Result.Hi});
  if (S.WritesExec)
    B.copy(B.exec(), Step.FlagOut);
  if (S.ClobbersFlag)
    B.copy(Step.FlagOut, {slot::Undefined, slot::Undefined});
}

void ArithmeticDecoder::decodePacked() {
  static const Primitive Pack("V_PACK_B32_F16_e64");
  bool IsWide = bitWidth(S.Result) == 32;
  auto Half = [&](unsigned Source, unsigned Selector) {
    SlotPair Whole = wholeSource(Source);
    if (!(modifiers(Source) & Selector))
      return Whole.Lo;
    return IsWide ? Whole.Hi : B.extract(Whole.Lo, 16, 16);
  };
  Slots To = B.written(MI.getOperand(0));
  // V_PK_MOV_B32 takes one half from each source.
  if (S.Op == Operation::Mov)
    return B.copy(To, {Half(0, modifier::OpSel), Half(1, modifier::OpSel)});

  Slots Halves;
  for (bool High : {false, true}) {
    step::Compute Step{.Does = &S,
                       .Result = {B.temporary(true)},
                       .Clamp = immediate(S.Clamp) != 0};
    for (unsigned I = 0; I < S.NumSources; ++I)
      Step.Sources[I] = {
          .From = {Half(I, High ? modifier::OpSelHi : modifier::OpSel)},
          .Neg =
              (modifiers(I) & (High ? modifier::NegHi : modifier::Neg)) != 0};
    B.emit(Step);
    Halves.push_back(Step.Result.Lo);
  }
  if (!IsWide)
    Halves = {B.apply(Pack, {{Halves[0]}, {Halves[1]}}).Lo};
  B.copy(To, Halves);
}

void ArithmeticDecoder::decodeDpp() {
  static const Primitive Select("V_CNDMASK_B32_e64");
  unsigned Control = immediate(S.DppControl);
  uint64_t HasSource = 0, Writes = 0;
  Slot Lanes = B.perLaneConstant([&](unsigned Lane) {
    std::optional<unsigned> From = dppSourceLane(Control, Lane);
    bool ReadsZero = immediate(S.DppControl + 3);
    HasSource |= uint64_t(From.has_value()) << Lane;
    if ((From || ReadsZero) && dppWrites(immediate(S.DppControl + 1),
                                         immediate(S.DppControl + 2), Lane))
      Writes |= uint64_t(1) << Lane;
    return From.value_or(Lane);
  });

  step::Compute Step{.Does = &S,
                     .Result = {B.temporary(true)},
                     .FlagIn = flag(S.FlagIn, true)};
  for (unsigned I = 0; I < S.NumSources; ++I)
    Step.Sources[I] = source(I);
  bool IsReversed =
      S.NumSources == 2 && S.Sources[1].Operand < S.Sources[0].Operand;
  SlotPair &First = Step.Sources[IsReversed].From;
  Slot Moved = B.temporary(true);
  B.emit(step::ReadLane{Moved, First.Lo, Lanes});
  First = B.apply(Select, {{Moved}, {}}, B.constantPair(HasSource));
  B.emit(Step);
  SlotPair Old = pairOf(B.read(MI.getOperand(1)));
  B.copy(B.written(MI.getOperand(0)),
         B.apply(Select, {Step.Result, Old}, B.constantPair(Writes)).Lo);
}

} // namespace

bool decodeArithmetic(Builder &B, const MachineInstr &MI) {
  const Semantics *S = semanticsOf(MI.getOpcode());
  if (!S)
    return false;
  ArithmeticDecoder Decoder(B, MI, *S);
  if (!Decoder.isModelled())
    return false;
  if (S->IsPacked)
    Decoder.decodePacked();
  else if (S->DppControl != NoOperand)
    Decoder.decodeDpp();
  else
    Decoder.decodePlain();
  return true;
}

} // namespace mirfix
