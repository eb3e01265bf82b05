// The domains of concrete values and of partly known bits, for one value and
// for a wave's lanes. Known bits and undefined bits are the same domain.

#ifndef MIRFIX_PASSES_ISA_EVALUATE_H
#define MIRFIX_PASSES_ISA_EVALUATE_H

#include "passes/isa/Primitives.h"
#include "passes/isa/Semantics.h"

namespace mirfix {

template <typename T> using PerInput = std::array<T, input::Count>;
template <typename T> using PerOutput = std::array<T, Formula::NumOutputs>;

/// Only the inputs that the formula has are read.
PerOutput<uint32_t> evaluate(const Formula &F, const PerInput<uint32_t> &Words);
PerOutput<PartlyKnown<uint32_t>>
evaluate(const Formula &F, const PerInput<PartlyKnown<uint32_t>> &Words);

struct Evaluated {
  /// Zero beyond the result's width.
  uint64_t Value;
  /// SCC, the carry or the compare bit. It means nothing without a FlagOut.
  bool Flag;
};

/// One lane or scalar, from the sources A, B and C and with no modifier set.
Evaluated evaluate(const Semantics &S, std::array<uint64_t, 3> Sources,
                   bool FlagIn = false);

constexpr unsigned MaxLanes = 64;
struct alignas(64) LaneValues : std::array<uint32_t, MaxLanes> {};

/// One word in each lane.
struct LaneWord {
  const LaneValues *Values;
  /// Null if every bit is known.
  const LaneValues *Unknown;
};

struct LaneSelection {
  /// 32 or 64.
  unsigned Count;
  /// The results of the other lanes mean nothing.
  uint64_t Wanted;
};

/// The results last until the next call, and may be among the inputs.
PerOutput<const LaneValues *>
evaluateLanes(const Formula &F, const PerInput<const LaneValues *> &Words,
              LaneSelection Lanes);
PerOutput<LaneWord> evaluateLanes(const Formula &F,
                                  const PerInput<LaneWord> &Words,
                                  LaneSelection Lanes);

/// Runs Visit for each of 32 or 64 lanes, in loops that vectorise well.
template <typename Body>
MIRFIX_INLINE inline void forAllLanes(unsigned Count, Body Visit) {
  for (unsigned Lane = 0; Lane < 32; ++Lane)
    Visit(Lane);
  if (Count > 32)
    for (unsigned Lane = 32; Lane < 64; ++Lane)
      Visit(Lane);
}

/// Sets each group of four bits that has any set.
constexpr uint64_t wholeQuads(uint64_t Mask) {
  Mask |= Mask >> 1;
  Mask |= Mask >> 2;
  return (Mask & 0x1111111111111111) * 0xf;
}

} // namespace mirfix

#endif
