// Computes the FloatFunction primitive.

#ifndef MIRFIX_PASSES_ISA_FLOATFUNCTIONS_H
#define MIRFIX_PASSES_ISA_FLOATFUNCTIONS_H

#include "passes/isa/Evaluate.h"

namespace mirfix {

/// Bits of an argument beyond its type are ignored, and those of the result are
/// zero.
uint64_t computeFloat(const FloatFunction &F,
                      std::array<uint64_t, 3> Arguments);

struct WideLanes {
  const LaneValues *Low, *High;
};

/// The same for each lane. High is written only for a wide result.
void computeFloatLanes(const FloatFunction &F,
                       const std::array<WideLanes, 3> &Arguments,
                       LaneSelection Lanes, LaneValues &Low, LaneValues &High);

/// Convert to a float, Add, Mul, Fma, ScaledFma, Div and Ldexp, in software. It
/// is slow, and right for every rounding and for results at the edge of being
/// flushed.
uint64_t computeFloatInSoftware(const FloatFunction &F,
                                std::array<uint64_t, 3> Arguments);

/// The unknown bits of the result, from those of the arguments.
inline uint64_t unknownBitsOf(const FloatFunction &F, uint64_t A, uint64_t B,
                              uint64_t C) {
  uint64_t OfSecond = F.Is == FloatFunction::Ldexp ? UINT32_MAX : 0;
  return ((A | B | C) & bitMask(F.From)) | (B & OfSecond) ? bitMask(F.To) : 0;
}

} // namespace mirfix

#endif
