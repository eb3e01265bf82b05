// An operation together with its modifiers, SDWA selectors and clamp: all that
// decides its formula, but for the float mode.

#ifndef MIRFIX_PASSES_ISA_COMPUTATION_H
#define MIRFIX_PASSES_ISA_COMPUTATION_H

#include "passes/isa/Formula.h"
#include "passes/isa/Semantics.h"

#include <map>

namespace mirfix {

class Gpu;

/// The fields of $mode that take part in arithmetic.
class FloatMode {
public:
  enum Field : uint32_t {
    /// Two bits for 32-bit floats, then two for those of 16 and 64 bits.
    RoundingFields = 0xf,
    KeepsF32Inputs = 1 << 4,
    KeepsF32Results = 1 << 5,
    KeepsOtherInputs = 1 << 6,
    KeepsOtherResults = 1 << 7,
    Dx10Clamp = 1 << 8,
    Ieee = 1 << 9,
    /// FP16_OVFL: a result of 16 bits or fewer that overflows is the greatest
    /// number, and no infinity.
    LimitsOverflow = 1 << 23,
    /// That of a compute kernel.
    Default = 0x3f0,
  };

  explicit FloatMode(uint32_t Mode = Default)
      : Fields(Mode & (0x3ff | LimitsOverflow)) {}

  Rounding rounding(ValueType T) const {
    return Rounding(Fields >> (isSingle(T) ? 0 : 2) & 3);
  }
  bool flushesInputs(ValueType T) const {
    return !(Fields & (isSingle(T) ? KeepsF32Inputs : KeepsOtherInputs));
  }
  bool flushesResults(ValueType T) const {
    return !(Fields & (isSingle(T) ? KeepsF32Results : KeepsOtherResults));
  }
  bool has(Field F) const { return Fields & F; }
  FloatMode with(unsigned Set, unsigned Cleared = 0) const {
    return FloatMode((Fields & ~Cleared) | Set);
  }
  auto operator<=>(const FloatMode &) const = default;

private:
  static bool isSingle(ValueType T) {
    return T == ValueType::F32 || T == ValueType::BF16;
  }
  uint32_t Fields;
};

/// What an instruction's immediates and its GPU add to its operation.
struct Modifiers {
  /// SDWA's selectors: four bytes, two halves and the whole word.
  enum Selector : uint8_t { Byte0, Half0 = 4, Half1, Whole };
  /// What becomes of the destination's bits that the result does not fill.
  enum Rest : uint8_t { Zeroed, SignExtended, Kept };
  enum GpuTrait : uint8_t { LacksIeeeBits = 1, MinMaxKeepDenormals = 2 };

  /// Bits of namespace modifier.
  std::array<uint8_t, 3> OfSource = {};
  std::array<uint8_t, 3> SourceSelectors = {Whole, Whole, Whole};
  uint8_t ResultSelector = Whole, OtherBits = Zeroed;
  bool Clamp = false;
  /// Multiplies a float result by 1, 2, 4 or 0.5.
  uint8_t Omod = 0;
  uint8_t Table = 0;
  uint8_t GpuTraits = 0;
};

/// Those that any operation has on this GPU.
Modifiers modifiersFor(const Gpu &Target);

/// Those of an instruction that has the semantics S. Nothing if the operation
/// gives one of them no meaning.
std::optional<Modifiers> modifiersOf(const MachineInstr &MI, const Semantics &S,
                                     const Gpu &Target);

Formula buildFormula(const Semantics &S, const Modifiers &With, FloatMode Mode);

class Computation {
public:
  /// Equal arguments get the same object, which lasts. So must S.
  static const Computation &get(const Semantics &S, const Modifiers &With = {});

  const Semantics &semantics() const { return S; }

  const Formula &formula(FloatMode Mode = FloatMode()) const {
    if (!Last || (HasFloats && Mode != LastMode))
      select(Mode);
    return *Last;
  }

private:
  Computation(const Semantics &S, const Modifiers &With);
  void select(FloatMode Mode) const;

  const Semantics &S;
  const Modifiers With;
  const bool HasFloats;
  mutable FloatMode LastMode;
  mutable const Formula *Last = nullptr;
  mutable std::map<FloatMode, Formula> Formulas;
};

} // namespace mirfix

#endif
