// The floats of eight bits or fewer, which the ALU only converts and
// multiplies, and the opcodes and intrinsics that convert them.

#ifndef MIRFIX_PASSES_ISA_SMALLFLOATS_H
#define MIRFIX_PASSES_ISA_SMALLFLOATS_H

#include "passes/isa/Computation.h"
#include "passes/isa/Term.h"

namespace mirfix {

enum SmallFloat : uint8_t {
  Fp8,
  Bf8,
  /// gfx942's forms of those two: one NaN, and no infinity or negative zero.
  Fp8Fnuz,
  Bf8Fnuz,
  Fp6,
  Bf6,
  Fp4,
  /// These are here for their stochastic rounding.
  Half,
  BrainFloat,
};

unsigned widthOf(SmallFloat Format);

/// The Parameter of a dot product of these formats.
constexpr uint8_t factors(SmallFloat A, SmallFloat B) { return A | B << 4; }

/// The double that the low bits of Code stand for.
Term widenSmallFloat(SmallFloat Format, Term Code);

/// The code for a double. Without Random it rounds to nearest. With it, that
/// word is a fraction of the last place, which is added before truncating.
Term narrowToSmallFloat(SmallFloat Format, Term Value, Term Random,
                        FloatMode Mode);

/// A conversion of Count elements, which lie packed in the operands.
struct ElementConversion {
  /// Operation::Widen or Operation::Narrow.
  Operation Op;
  SmallFloat Small;
  ValueType Large;
  uint8_t Count;
  /// With two, the elements come from each in turn.
  uint8_t NumSources;
  /// After the sources come a seed and then a scale, where it has them.
  bool HasSeed, HasScale;

  unsigned sourceWidth() const {
    return Op == Operation::Widen ? widthOf(Small) : bitWidth(Large);
  }
  unsigned resultWidth() const {
    return Op == Operation::Widen ? bitWidth(Large) : widthOf(Small);
  }
  /// Whether a selector says which part of a word it reads, or writes.
  bool readsPart() const {
    return Op == Operation::Widen && Count * sourceWidth() < 32;
  }
  bool writesPart() const { return Count * resultWidth() < 32; }
  /// For one element.
  Signature signature() const;
};

/// What the opcode or the intrinsic does on this GPU, if it is such a
/// conversion.
std::optional<ElementConversion> elementConversionOf(const MachineInstr &MI,
                                                     const Gpu &Target);

} // namespace mirfix

#endif
