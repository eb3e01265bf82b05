#include "passes/isa/Computation.h"

#include "passes/isa/Gpu.h"
#include "passes/isa/Operations.h"
#include "passes/isa/Traits.h"

#include "llvm/CodeGen/MachineInstr.h"

namespace mirfix {
namespace {

bool hasFloats(const Semantics &S) {
  bool MovesBits = S.Op >= Operation::Mov && S.Op <= Operation::CopySign;
  return !MovesBits && (isFloat(S.Result) || isFloat(S.Sources[0].Type));
}

/// Whether the source is a word of elements, of which the type is that of one.
bool holdsElements(const Semantics &S, unsigned Source) {
  return Source < 2 && S.Op == Operation::Dot;
}

unsigned offsetOf(uint8_t Selector) {
  return Selector < Modifiers::Half0 ? Selector * 8
                                     : (Selector == Modifiers::Half1) * 16;
}

unsigned widthOf(uint8_t Selector) {
  return Selector < Modifiers::Half0   ? 8
         : Selector < Modifiers::Whole ? 16
                                       : 32;
}

Term withSign(Term Value, ValueType Type, bool Abs, bool Neg) {
  if (Abs)
    Value = Value & ~signBit(Type);
  return Neg ? Value ^ signBit(Type) : Value;
}

class Composer {
public:
  Composer(const Semantics &S, const Modifiers &With, FloatMode Mode)
      : S(S), With(With),
        Mode(With.GpuTraits & Modifiers::LacksIeeeBits
                 ? Mode.with(FloatMode::Dx10Clamp, FloatMode::Ieee)
                 : Mode) {}

  Formula build();

private:
  bool has(unsigned Source, unsigned Modifier) const {
    return With.OfSource[Source] & Modifier;
  }
  Term word(unsigned Source, bool High = false) {
    return B.input(input::sourceWord(Source, High));
  }
  Term packedHalf(unsigned Source, bool ForHighResult);
  Term mixedSource(unsigned Source);
  Term source(unsigned Source);
  OperationResult operate(function_ref<Term(unsigned)> SourceAt);
  Term packedResult();
  Term placed(Term Value);

  const Semantics &S;
  const Modifiers &With;
  const FloatMode Mode;
  FormulaBuilder B;
};

Term Composer::packedHalf(unsigned Source, bool ForHighResult) {
  using namespace modifier;
  ValueType Type = S.Sources[Source].Type;
  bool High = has(Source, ForHighResult ? OpSelHi : OpSel);
  Term Half = bitWidth(Type) == 32 ? word(Source, High)
                                   : word(Source) >> (High ? 16 : 0);
  return withSign(Half, Type, false, has(Source, ForHighResult ? NegHi : Neg));
}

Term Composer::mixedSource(unsigned Source) {
  using namespace modifier;
  if (!has(Source, OpSelHi))
    return word(Source);
  return B.apply({.From = ValueType::F16,
                  .To = ValueType::F32,
                  .Is = FloatFunction::Convert,
                  .FlushesInputs = Mode.flushesInputs(ValueType::F16)},
                 word(Source) >> (has(Source, OpSel) ? 16 : 0));
}

Term Composer::source(unsigned Source) {
  using namespace modifier;
  ValueType Type = S.Sources[Source].Type;
  if (holdsElements(S, Source) && S.SelectsElements)
    return packHalves(packedHalf(Source, false), packedHalf(Source, true));

  Term Value = word(Source);
  if (uint8_t Part = With.SourceSelectors[Source]; Part != Modifiers::Whole)
    Value = elementAt(Value, offsetOf(Part),
                      integerType(widthOf(Part), has(Source, SignExtend)));
  else if (S.has(MixedPrecision))
    Value = mixedSource(Source);
  else if (bitWidth(Type) > 32)
    Value = joinWords(Value, word(Source, true));
  else if (bitWidth(Type) == 16 && has(Source, OpSel) &&
           !holdsElements(S, Source))
    Value = Value >> 16;
  if (S.has(NegMeansSigned))
    return Value;
  return withSign(Value, Type, has(Source, Abs), has(Source, Neg));
}

OperationResult Composer::operate(function_ref<Term(unsigned)> SourceAt) {
  OperationInputs In{S, With, Mode};
  for (unsigned I = 0; I < S.NumSources; ++I)
    In.Sources[I] = SourceAt(I);
  return hasFloats(S) ? floatOperation(In) : integerOperation(In);
}

Term Composer::packedResult() {
  // V_PK_MOV_B32 takes one half from each source.
  if (S.Op == Operation::Mov)
    return joinWords(packedHalf(0, false), packedHalf(1, false));
  Term Low = operate([&](unsigned I) { return packedHalf(I, false); }).Value;
  Term High = operate([&](unsigned I) { return packedHalf(I, true); }).Value;
  return bitWidth(S.Result) == 32 ? joinWords(Low, High)
                                  : packHalves(Low, High);
}

/// The destination's words, for a result that may fill only a part of them.
Term Composer::placed(Term Value) {
  unsigned Width = S.resultWidth();
  Value = extendFrom(integerType(Width), Value, Width > 32);
  if (With.ResultSelector == Modifiers::Whole)
    return Value;
  unsigned Offset = offsetOf(With.ResultSelector);
  Width = widthOf(With.ResultSelector);
  if (With.OtherBits == Modifiers::Kept)
    return insertBits(B.input(input::OldLow), Value, Offset, Width);
  return elementAt(
             Value, 0,
             integerType(Width, With.OtherBits == Modifiers::SignExtended))
         << Offset;
}

Formula Composer::build() {
  if (S.IsPacked)
    return B.finish(packedResult(), {});
  auto [Value, Flag] = operate([&](unsigned I) { return source(I); });
  if (S.Result == ValueType::None)
    return B.finish({}, Flag);
  if (!S.FlagOut)
    Flag = {};
  else if (!Flag.exists())
    Flag =
        !equals(extendFrom(integerType(bitWidth(S.Result)), Value, false), 0);
  return B.finish(placed(Value), Flag);
}

/// The modifiers that mean something on this source.
unsigned allowedModifiers(const Semantics &S, unsigned Source) {
  using namespace modifier;
  ValueType Type = S.Sources[Source].Type;
  unsigned Allowed = SignExtend;
  if (isFloat(Type) || S.Op == Operation::Select || S.has(NegMeansSigned))
    Allowed |= Neg | Abs;
  if (holdsElements(S, Source) && !S.SelectsElements && !S.has(NegMeansSigned))
    Allowed = 0;
  if (S.IsPacked || S.has(MixedPrecision) || S.Op == Operation::Dot)
    Allowed |= OpSelHi;
  if (S.IsPacked || S.has(MixedPrecision) || bitWidth(Type) == 16)
    Allowed |= OpSel;
  return Allowed;
}

} // namespace

Formula buildFormula(const Semantics &S, const Modifiers &With,
                     FloatMode Mode) {
  return Composer(S, With, Mode).build();
}

Modifiers modifiersFor(const Gpu &Target) {
  return {
      .GpuTraits = uint8_t(
          (Target.hasIeeeModeBits() ? 0 : Modifiers::LacksIeeeBits) |
          (Target.minMaxFlushDenormals() ? 0
                                         : Modifiers::MinMaxKeepDenormals))};
}

std::optional<Modifiers> modifiersOf(const MachineInstr &MI, const Semantics &S,
                                     const Gpu &Target) {
  auto Immediate = [&](int8_t Operand, uint8_t Otherwise = 0) -> uint8_t {
    return Operand == NoOperand || !MI.getOperand(Operand).isImm()
               ? Otherwise
               : MI.getOperand(Operand).getImm();
  };
  Modifiers With = hasFloats(S) ? modifiersFor(Target) : Modifiers();
  With.Clamp = Immediate(S.Clamp);
  With.Omod = Immediate(S.Omod) & 3;
  With.Table = Immediate(S.Table);
  bool WritesHigh = S.has(WritesHighHalf);
  for (unsigned I = 0; I < S.NumSources; ++I) {
    const SourcePlace &Source = S.Sources[I];
    uint8_t Bits = Immediate(Source.Modifiers);
    if (S.resultWidth() == 16 && !S.has(MixedPrecision) &&
        Source.Modifiers == 1 + (S.DppControl != NoOperand)) {
      WritesHigh = Bits & modifier::ResultOpSel;
      Bits &= ~modifier::ResultOpSel;
    }
    // Only VOP3P can take a half from the other end of its register.
    if (S.IsPacked && !hasFormat(MI.getDesc(), VOP3P))
      Bits |= modifier::OpSelHi;
    With.OfSource[I] = Bits;
    With.SourceSelectors[I] = Immediate(Source.Selector, Modifiers::Whole);
    if (Bits & ~allowedModifiers(S, I) ||
        With.SourceSelectors[I] > Modifiers::Whole)
      return std::nullopt;
  }

  With.ResultSelector = Immediate(S.ResultSelector, Modifiers::Whole);
  if (With.ResultSelector != Modifiers::Whole) {
    With.OtherBits = Immediate(S.ResultSelector + 1);
  } else if (S.resultWidth() == 16 && S.IsVector &&
             (WritesHigh || !Target.zeroesHighHalf(MI.getOpcode()))) {
    With.ResultSelector = WritesHigh ? Modifiers::Half1 : Modifiers::Half0;
    With.OtherBits = Modifiers::Kept;
  }
  if (With.ResultSelector > Modifiers::Whole ||
      With.OtherBits > Modifiers::Kept ||
      (With.Clamp && S.Op == Operation::Mad && bitWidth(S.Result) == 64))
    return std::nullopt;
  return With;
}

Computation::Computation(const Semantics &S, const Modifiers &With)
    : S(S), With(With), HasFloats(hasFloats(S)) {}

const Computation &Computation::get(const Semantics &S, const Modifiers &With) {
  static_assert(sizeof(Modifiers) == 12);
  static auto &Known =
      *new DenseMap<std::tuple<const Semantics *, uint64_t, uint32_t>,
                    const Computation *>;
  auto Words = bit_cast<std::array<uint32_t, 3>>(With);
  const Computation *&Found =
      Known[{&S, Make_64(Words[0], Words[1]), Words[2]}];
  if (!Found)
    Found = new Computation(S, With);
  return *Found;
}

void Computation::select(FloatMode Mode) const {
  auto [Place, IsNew] = Formulas.try_emplace(Mode);
  if (IsNew)
    Place->second = buildFormula(S, With, Mode);
  LastMode = Mode;
  Last = &Place->second;
}

} // namespace mirfix
