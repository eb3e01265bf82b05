#include "passes/isa/SmallFloats.h"

#include "passes/isa/FloatTerms.h"
#include "passes/isa/GenericRoles.h"
#include "passes/isa/Gpu.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/MachineInstr.h"

namespace mirfix {
namespace {

struct Layout {
  unsigned Width, FractionWidth, Bias;
  /// The code of the greatest number. Those above it are not numbers.
  unsigned Greatest;
  enum { Ieee, NaNOnly, NaNForMinusZero, NumbersOnly } Specials;

  unsigned sign() const { return 1U << (Width - 1); }
};

/// In the order of SmallFloat.
constexpr Layout Layouts[] = {{8, 3, 7, 0x7e, Layout::NaNOnly},
                              {8, 2, 15, 0x7b, Layout::Ieee},
                              {8, 3, 8, 0x7f, Layout::NaNForMinusZero},
                              {8, 2, 16, 0x7f, Layout::NaNForMinusZero},
                              {6, 3, 1, 0x1f, Layout::NumbersOnly},
                              {6, 2, 3, 0x1f, Layout::NumbersOnly},
                              {4, 1, 1, 0x7, Layout::NumbersOnly},
                              {16, 10, 15, 0x7bff, Layout::Ieee},
                              {16, 7, 127, 0x7f7f, Layout::Ieee}};

/// The code of a number's size, which may lie beyond the greatest.
Term roundedSize(const Layout &L, const FloatTerms &D, Term Size, Term Random) {
  // Denormals have the exponent of the least normal number.
  unsigned Least = exponentBias(D.Type) + 1 - L.Bias;
  Term Above = choose(isBelow(D.exponent(Size), Least), D.Builder.constant(0),
                      D.exponent(Size) - Least);
  Term ToUnits = D.Builder.constant(L.FractionWidth + L.Bias - 1) - Above;
  Term Units;
  if (Random.exists()) {
    Term Fixed = D.convert(D.apply(FloatFunction::Ldexp, Size, ToUnits + 32),
                           ValueType::U64);
    Units = highWord(Fixed + extendFrom(ValueType::U32, Random, true));
  } else {
    Units = D.convert(D.integral(D.apply(FloatFunction::Ldexp, Size, ToUnits),
                                 Rounding::Nearest),
                      ValueType::U32);
  }
  // The leading one of a normal number adds one to its exponent.
  return (Above << L.FractionWidth) + Units;
}

std::optional<SmallFloat> smallFloatNamed(StringRef Name, const Gpu &Target) {
  return StringSwitch<std::optional<SmallFloat>>(Name)
      .Case("FP8", Target.hasFnuzFloats() ? Fp8Fnuz : Fp8)
      .Case("BF8", Target.hasFnuzFloats() ? Bf8Fnuz : Bf8)
      .Case("FP6", Fp6)
      .Case("BF6", Bf6)
      .Case("FP4", Fp4)
      .Default(std::nullopt);
}

ValueType largeFloatNamed(StringRef Name) {
  return StringSwitch<ValueType>(Name)
      .Case("F32", ValueType::F32)
      .Case("F16", ValueType::F16)
      .Case("BF16", ValueType::BF16)
      .Default(ValueType::None);
}

/// Name is `[SCALEF32_][SR_][PK_|PK32_|2XPK16_]TO_FROM`.
std::optional<ElementConversion> conversionNamed(StringRef Name,
                                                 const Gpu &Target) {
  bool HasScale = Name.consume_front("SCALEF32_");
  bool HasSeed = Name.consume_front("SR_");
  bool Interleaves = Name.consume_front("2XPK16_");
  uint8_t Count = Interleaves || Name.consume_front("PK32_") ? 32
                  : Name.consume_front("PK_")                ? 2
                                                             : 1;
  StringRef To = Name.split('_').first,
            From = Name.split('_').second.split('_').first;
  if (std::optional<SmallFloat> Small = smallFloatNamed(From, Target);
      Small && largeFloatNamed(To) != ValueType::None)
    return {{Operation::Widen, *Small, largeFloatNamed(To), Count, 1, false,
             HasScale}};

  std::optional<SmallFloat> Small = smallFloatNamed(To, Target);
  if (HasSeed && Count == 1 && To.ends_with("F16"))
    Small = To == "F16" ? Half : BrainFloat;
  ValueType Large = largeFloatNamed(From);
  if (!Small || Large == ValueType::None)
    return std::nullopt;
  Interleaves |= Count == 2 && Large == ValueType::F32 && !HasSeed;
  return {{Operation::Narrow, *Small, Large, Count, uint8_t(1 + Interleaves),
           HasSeed, HasScale}};
}

} // namespace

unsigned widthOf(SmallFloat Format) { return Layouts[Format].Width; }

Term widenSmallFloat(SmallFloat Format, Term Code) {
  const Layout &L = Layouts[Format];
  FloatTerms D(Code.owner(), ValueType::F64, FloatMode());
  Term Size = Code & (L.sign() - 1), Sign = Code & L.sign();
  // With its fraction in place, it only lacks the bias of a double.
  Term Placed = extendFrom(ValueType::U32, Size, true)
                << (fractionWidth(D.Type) - L.FractionWidth);
  Term Value = D.apply(FloatFunction::Mul, Placed,
                       D.powerOfTwo(exponentBias(D.Type) - L.Bias));
  Value = choose(isBelow(Size, L.Greatest + 1), Value, D.nan());
  if (L.Specials == Layout::Ieee)
    Value = choose(equals(Size, L.Greatest + 1), D.bits(infinityBits(D.Type)),
                   Value);
  Value = choose(equals(Sign, 0), Value, D.negated(Value));
  return L.Specials == Layout::NaNForMinusZero
             ? choose(equals(Size | Sign, L.sign()), D.nan(), Value)
             : Value;
}

Term narrowToSmallFloat(SmallFloat Format, Term Value, Term Random,
                        FloatMode Mode) {
  const Layout &L = Layouts[Format];
  FormulaBuilder &B = Value.owner();
  FloatTerms D(B, ValueType::F64, FloatMode());
  Term Sign = highWord(Value) >> 31 << (L.Width - 1);
  Term Size = roundedSize(L, D, D.magnitude(Value), Random);
  Term Overflows =
      !isBelow(Size, L.Greatest + 1) | D.isInfinite(Value) | D.isNaN(Value);

  Term Greatest = Sign | L.Greatest, Number = Sign | Size;
  Term NaN = Sign | (L.sign() - 1), Infinity = Sign | (L.Greatest + 1);
  if (L.Specials == Layout::NumbersOnly)
    return choose(Overflows, Greatest, Number);
  if (L.Specials == Layout::NaNForMinusZero) {
    NaN = Infinity = B.constant(L.sign());
    Number = choose(equals(Size, 0), Size, Number);
  }
  // The mode limits an infinity too, but for the formats of 16 bits.
  Term Limited = L.Width == 16 ? choose(D.isInfinite(Value), Infinity, Greatest)
                               : Greatest;
  Term Beyond = Mode.has(FloatMode::LimitsOverflow) ? Limited : Infinity;
  return choose(D.isNaN(Value), NaN, choose(Overflows, Beyond, Number));
}

Signature ElementConversion::signature() const {
  ValueType Code = integerType(widthOf(Small));
  if (Op == Operation::Widen)
    return {Op, Large, {Code, ValueType::F32}, Small};
  return {Op,
          Code,
          {Large, ValueType::F32, HasSeed ? ValueType::U32 : ValueType::None},
          Small};
}

std::optional<ElementConversion> elementConversionOf(const MachineInstr &MI,
                                                     const Gpu &Target) {
  std::string Spelled = opcodeNameFor(MI);
  StringRef Name = Spelled;
  return Name.consume_front("V_CVT_") ? conversionNamed(Name, Target)
                                      : std::nullopt;
}

} // namespace mirfix
