// Computes what Semantics.h describes, for one value or for a wave's lanes.

#ifndef MIRFIX_PASSES_ISA_EVALUATE_H
#define MIRFIX_PASSES_ISA_EVALUATE_H

#include "passes/isa/Semantics.h"

/// Marks a function whose loops over lanes should use wide vectors and FMA
/// where the processor has them.
#if defined(__x86_64__) && defined(__GLIBC__)
#define MIRFIX_LANE_LOOPS [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define MIRFIX_LANE_LOOPS
#endif

namespace mirfix {

struct Evaluated {
  /// Zero beyond the result's width.
  uint64_t Value;
  /// SCC, the carry or the compare bit. It means nothing without a FlagOut.
  bool Flag;
};

/// One lane or scalar, from the sources A, B and C and with no modifier set.
Evaluated evaluate(const Semantics &S, std::array<uint64_t, 3> Sources,
                   bool FlagIn = false);

/// What takes part in a result besides the sources.
struct Controls {
  bool Clamp = false;
  /// Multiplies a float result by 1, 2, 4 or 0.5.
  uint8_t Omod = 0;
  bool FlushF32 = false;
  /// Also decides for 16-bit floats.
  bool FlushF64 = false;
};

/// Up to 64 lanes to evaluate at once.
struct LaneBatch {
  unsigned Count;
  /// Each has Count values, even if the operation has fewer sources. They are
  /// used as scratch space.
  std::array<uint64_t *, 3> Sources;
  uint64_t FlagsIn;
  uint64_t *Results;
};

/// Fills in the results, whose bits beyond their width mean nothing, and
/// returns the flags, one bit for each lane.
uint64_t evaluateLanes(const Semantics &S, const Controls &With,
                       const LaneBatch &Lanes);

/// Which NaN arithmetic gives is not defined. Here it is always this one, whose
/// payload is unusual so that the validator can tell it from a constant.
constexpr uint64_t arithmeticNaN(ValueType Type) {
  return Type == ValueType::F16   ? 0x7ead
         : Type == ValueType::F32 ? 0x7fd5a000
                                  : 0x7ffab4005eed0bad;
}

/// Sets each group of four bits that has any set.
constexpr uint64_t wholeQuads(uint64_t Mask) {
  Mask |= Mask >> 1;
  Mask |= Mask >> 2;
  return (Mask & 0x1111111111111111) * 0xf;
}

/// The part of evaluateLanes for operations that read or write a float.
uint64_t evaluateFloatLanes(const Semantics &S, const Controls &With,
                            const LaneBatch &Lanes);

} // namespace mirfix

#endif
