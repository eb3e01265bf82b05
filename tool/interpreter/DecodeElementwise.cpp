// Decodes the opcodes and intrinsics that apply one operation to many packed
// elements: the conversions of small floats, and the quad sums of distances.

#include "passes/isa/GenericSemantics.h"
#include "passes/isa/SmallFloats.h"
#include "tool/interpreter/BitString.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

/// An instruction's operands, wherever its encoding has them.
struct Operands {
  /// The sources, then the seed and the scale.
  SmallVector<Slots, 4> Values;
  SmallVector<uint8_t, 4> Modifiers;
  /// The immediates that are neither sources nor modifiers.
  SmallVector<int64_t, 8> Controls;
  /// What the parts of the result that it does not write will hold.
  Slot Old = slot::Undefined;
  /// The part that it reads and the one that it writes, counted in parts.
  unsigned SourcePart = 0, ResultPart = 0;
};

Operands collectOperands(StepBuilder &B, const MachineInstr &MI) {
  Operands Found;
  uint8_t Modifiers = 0;
  for (const MachineOperand &MO :
       drop_begin(MI.explicit_operands(), firstArgumentOf(MI))) {
    const MCOperandInfo *Info =
        isGeneric(MI) ? nullptr : &MI.getDesc().operands()[MO.getOperandNo()];
    if (Info && isSourceModifiers(*Info)) {
      Modifiers = MO.getImm();
    } else if (!MO.isImm() || (Info && Info->RegClass >= 0)) {
      // A register of 16 bits names its half itself.
      if (MO.isReg() && B.halfOffset(MO))
        Modifiers &= ~modifier::OpSel;
      Found.Values.push_back(B.read(MO));
      Found.Modifiers.push_back(std::exchange(Modifiers, 0));
    } else {
      Found.Controls.push_back(MO.getImm());
    }
  }
  return Found;
}

class ConversionDecoder {
public:
  ConversionDecoder(StepBuilder &B, const MachineInstr &MI,
                    const ElementConversion &Form)
      : B(B), MI(MI), Form(Form), In(collectOperands(B, MI)) {}

  void decode();

private:
  void sortIntrinsicOperands();
  void findSelectors();
  Slots convertAll();

  StepBuilder &B;
  const MachineInstr &MI;
  const ElementConversion Form;
  Operands In;
};

/// The selectors come last. The old value comes before them in the oldest
/// intrinsics, and first in the rest.
void ConversionDecoder::sortIntrinsicOperands() {
  auto TakePart = [&, Rest = ArrayRef(In.Controls)](unsigned Bits) mutable {
    return unsigned(Rest.consume_front()) % (32 / Bits);
  };
  if (Form.readsPart())
    In.SourcePart = TakePart(Form.Count * Form.sourceWidth());
  if (!Form.writesPart())
    return;
  In.ResultPart = TakePart(Form.Count * Form.resultWidth());
  auto *Old = Form.HasScale || Form.resultWidth() == 16 ? In.Values.begin()
                                                        : &In.Values.back();
  In.Old = Old->front();
  In.Values.erase(Old);
}

/// The hardware has them in op_sel, whose four bits LLVM spreads over the
/// modifiers. Some encodings have an operand of their own instead.
void ConversionDecoder::findSelectors() {
  auto Bit = [&](unsigned Source, unsigned Modifier) -> unsigned {
    return Source < In.Modifiers.size() && In.Modifiers[Source] & Modifier;
  };
  using namespace modifier;
  unsigned Reads = Form.Count * Form.sourceWidth();
  if (hasFormat(MI.getDesc(), SDWA)) {
    uint8_t Selector = In.Controls.back();
    In.SourcePart = Selector < Modifiers::Half0    ? Selector * 8 / Reads
                    : Selector == Modifiers::Half1 ? 16 / Reads
                                                   : 0;
  } else if (Form.readsPart()) {
    In.SourcePart = hasByteSelector(MI.getOpcode())
                        ? In.Controls.back() & 3
                        : Bit(0, OpSel) + (Reads == 8 ? 2 * Bit(1, OpSel) : 0);
  }
  if (!Form.writesPart())
    return;
  In.Old = In.Values.back().front();
  if (hasByteSelector(MI.getOpcode()))
    In.ResultPart = In.Controls.back() & 3;
  else if (Form.Count * Form.resultWidth() == 8)
    In.ResultPart = Bit(2, OpSel) + 2 * Bit(0, ResultOpSel);
  else if (!B.halfOffset(MI.getOperand(0)))
    In.ResultPart = Bit(0, ResultOpSel);
}

Slots ConversionDecoder::convertAll() {
  constexpr uint32_t One = 0x3f800000;
  unsigned From = Form.sourceWidth(), To = Form.resultWidth();
  Slot Seed = Form.HasSeed ? In.Values[Form.NumSources][0] : slot::Zero;
  Slot Scale = Form.HasScale ? In.Values[Form.NumSources + Form.HasSeed][0]
                             : B.constant(One);
  const Semantics &S = semanticsOf(Form.signature());
  BitString Result(B);
  for (unsigned I = 0; I < Form.Count; ++I) {
    unsigned Source = I % Form.NumSources;
    Modifiers With;
    if (Form.Op == Operation::Narrow) {
      // In a pair of halves, the bit for abs negates the upper one.
      With.OfSource[0] = In.Modifiers[Source] &
                         (modifier::Neg | modifier::Abs | modifier::OpSel);
      if (From == 16 && Form.Count == 2)
        With.OfSource[0] = In.Modifiers[0] >> I & modifier::Neg;
    }
    unsigned Offset = (In.SourcePart * Form.Count + I / Form.NumSources) * From;
    SmallVector<SlotPair, 3> Sources = {
        {With.OfSource[0] & modifier::OpSel
             ? In.Values[Source][0]
             : sliceBits(B, In.Values[Source], Offset, From)[0]},
        {Scale}};
    if (Form.HasSeed)
      Sources.push_back({std::exchange(
          Seed, B.onWords(Operation::NextRandom, ArrayRef(Seed)))});
    Result.append(B.compute(Computation::get(S, With), Sources).Value, To);
  }
  if (!Form.writesPart())
    return Result.words();
  unsigned Width = Form.Count * To;
  return {B.insert(In.Old, Result.words()[0], In.ResultPart * Width, Width)};
}

void ConversionDecoder::decode() {
  std::optional<DppMove> Dpp;
  Slots Skipped;
  if (hasFormat(MI.getDesc(), DPP)) {
    ArrayRef<int64_t> Controls = ArrayRef(In.Controls).take_back(4);
    Dpp.emplace(B, Controls[0], Controls[1], Controls[2], Controls[3]);
    In.Controls.pop_back_n(4);
    Skipped = In.Values.front();
    In.Values.erase(In.Values.begin());
    In.Modifiers.erase(In.Modifiers.begin());
    In.Values[0][0] = Dpp->move(In.Values[0][0]);
  }
  if (isGeneric(MI))
    sortIntrinsicOperands();
  else
    findSelectors();
  Slots Result = convertAll();
  if (Dpp && Form.writesPart())
    Skipped = {In.Old};
  for (auto [Word, Old] : zip(Result, Skipped))
    Word = B.selectLanes(Dpp->writtenLanes(), Word, Old);
  B.write(MI.getOperand(0), Result);
  // The manuals leave open which bits of the seed count for a denormal.
  if (Form.HasSeed)
    B.markInexact(MI, hashOf(opcodeNameFor(MI)));
}

/// Each of four sums takes the first source one byte further on.
void decodeQuadSad(StepBuilder &B, const MachineInstr &MI, QuadSad Form) {
  using enum ValueType;
  Operands In = collectOperands(B, MI);
  bool Clamps = !In.Controls.empty() && In.Controls.front();
  const Computation &Does = Computation::get(
      semanticsOf({Form.Op, integerType(Form.SumWidth), {U8, U8, U32}}),
      {.Clamp = Clamps});
  BitString Result(B);
  for (unsigned I = 0; I < 4; ++I) {
    Slot Sum = sliceBits(B, In.Values[2], I * Form.SumWidth, Form.SumWidth)[0];
    Result.append(B.compute(Does, {{sliceBits(B, In.Values[0], 8 * I, 32)[0]},
                                   {In.Values[1][0]},
                                   {B.extract(Sum, 0, Form.SumWidth)}})
                      .Value,
                  Form.SumWidth);
  }
  B.write(MI.getOperand(0), Result.words());
}

} // namespace

bool decodeElementwise(StepBuilder &B, const MachineInstr &MI) {
  if (!intrinsicOf(MI) && !(hasFormat(MI.getDesc(), VALU) && MI.isPseudo()))
    return false;
  if (std::optional<QuadSad> Form = quadSadNamed(opcodeNameFor(MI)))
    decodeQuadSad(B, MI, *Form);
  else if (auto Conversion = elementConversionOf(MI, B.Target))
    ConversionDecoder(B, MI, *Conversion).decode();
  else
    return false;
  return true;
}

} // namespace mirfix
