// The domains for a wave's lanes. Each node is one loop, and a wide value is
// two arrays of words, so joining and splitting one costs nothing.

#include "passes/isa/Evaluate.h"
#include "passes/isa/FloatFunctions.h"

namespace mirfix {
namespace {

constexpr LaneValues Zeros = {};

/// Each node takes two arrays for its value and two for its unknown bits, at
/// most. Only the pages that are touched cost anything.
LaneValues Scratch[4 * Formula::MaxNodes];

template <typename U> MIRFIX_INLINE inline U at(WideLanes X, unsigned Lane) {
  if constexpr (sizeof(U) == 4)
    return (*X.Low)[Lane];
  else
    return Make_64((*X.High)[Lane], (*X.Low)[Lane]);
}

struct ConcreteLanes {
  using Value = WideLanes;
  const LaneValues *const *Words;
  LaneSelection Lanes;
  LaneValues *Free = Scratch;

  /// A new value with Compute(Lane) in each lane.
  template <typename U, typename Body>
  MIRFIX_INLINE Value fill(bool IsWide, Body Compute) {
    LaneValues *Result = Free;
    Free += 1 + IsWide;
    // Half a wave at a time goes through the stack, which aliases nothing.
    for (unsigned First = 0; First < Lanes.Count; First += 32) {
      U Found[32];
      for (unsigned I = 0; I < 32; ++I)
        Found[I] = Compute(First + size_t(I));
      uint32_t *Low = Result[0].data() + First,
               *High = Result[1].data() + First;
      for (unsigned I = 0; I < 32; ++I)
        Low[I] = Found[I];
      if (sizeof(U) == 8 && IsWide)
        for (unsigned I = 0; I < 32; ++I)
          High[I] = Hi_32(Found[I]);
    }
    return {Result, IsWide ? Result + 1 : &Zeros};
  }

  Value input(unsigned Word) const { return {Words[Word], &Zeros}; }

  MIRFIX_INLINE Value constant(uint64_t Bits, bool) {
    auto Spread = [&](uint32_t Word) MIRFIX_INLINE -> const LaneValues * {
      if (!Word)
        return &Zeros;
      LaneValues &All = *Free++;
      forAllLanes(Lanes.Count, [&](unsigned Lane) { All[Lane] = Word; });
      return &All;
    };
    return {Spread(Lo_32(Bits)), Spread(Hi_32(Bits))};
  }

  static Value regrouped(Primitive Op, Value A, Value B) {
    return Op == Primitive::Join
               ? Value{A.Low, B.Low}
               : Value{Op == Primitive::Low ? A.Low : A.High, &Zeros};
  }

  MIRFIX_INLINE Value apply(const Node &N, Value A, Value B, Value C) {
    if (N.Op <= Primitive::High)
      return regrouped(N.Op, A, B);
    if (N.Op == Primitive::Float) {
      LaneValues *Result = std::exchange(Free, Free + 2);
      computeFloatLanes(N.Float, {A, B, C}, Lanes, Result[0], Result[1]);
      return {Result, N.IsWide ? Result + 1 : &Zeros};
    }
    return visitPrimitive(N, [&]<Primitive Op, typename U>() MIRFIX_INLINE {
      return fill<U>(sizeof(U) == 8 && N.IsWide, [&](size_t L) MIRFIX_INLINE {
        return valueOf<Op, U>(at<U>(A, L), at<U>(B, L), at<U>(C, L));
      });
    });
  }
};

/// The unknown bits alone. They depend on the values of a node's arguments.
MIRFIX_LANE_LOOPS WideLanes unknownLanes(ConcreteLanes &Store, const Node &N,
                                         const WideLanes (&Values)[3],
                                         const WideLanes (&Unknown)[3]) {
  if (N.Op <= Primitive::High)
    return ConcreteLanes::regrouped(N.Op, Unknown[0], Unknown[1]);
  auto IsZero = [](WideLanes X) { return X.Low == &Zeros && X.High == &Zeros; };
  if (IsZero(Unknown[0]) && IsZero(Unknown[1]) && IsZero(Unknown[2]))
    return Unknown[0];
  if (N.Op == Primitive::Float)
    return Store.fill<uint64_t>(N.IsWide, [&](size_t L) MIRFIX_INLINE {
      return unknownBitsOf(N.Float, at<uint64_t>(Unknown[0], L),
                           at<uint64_t>(Unknown[1], L),
                           at<uint64_t>(Unknown[2], L));
    });
  return visitPrimitive(N, [&]<Primitive Op, typename U>() MIRFIX_INLINE {
    return Store.fill<U>(N.IsWide, [&](size_t L) MIRFIX_INLINE {
      auto Argument = [&](unsigned I) MIRFIX_INLINE {
        return PartlyKnown<U>{at<U>(Values[I], L), at<U>(Unknown[I], L)};
      };
      return unknownBitsOf<Op, U>(Argument(0), Argument(1), Argument(2));
    });
  });
}

MIRFIX_LANE_LOOPS WideLanes valueLanes(ConcreteLanes &Store, const Node &N,
                                       const WideLanes (&Values)[3]) {
  return Store.apply(N, Values[0], Values[1], Values[2]);
}

struct PartlyKnownLanes {
  struct Value {
    WideLanes Values, Unknown;
  };
  const PerInput<LaneWord> &Words;
  ConcreteLanes Store;

  Value input(unsigned Word) const {
    auto [Values, Unknown] = Words[Word];
    return {{Values, &Zeros}, {Unknown ? Unknown : &Zeros, &Zeros}};
  }
  Value constant(uint64_t Bits, bool IsWide) {
    return {Store.constant(Bits, IsWide), {&Zeros, &Zeros}};
  }
  Value apply(const Node &N, const Value &A, const Value &B, const Value &C) {
    const WideLanes Values[] = {A.Values, B.Values, C.Values};
    return {valueLanes(Store, N, Values),
            unknownLanes(Store, N, Values, {A.Unknown, B.Unknown, C.Unknown})};
  }
};

MIRFIX_LANE_LOOPS PerOutput<const LaneValues *>
concreteLanes(const Formula &F, const LaneValues *const *Words,
              LaneSelection Lanes) {
  ConcreteLanes Domain{Words, Lanes};
  auto [Low, High, Flag] = evaluateOver(Domain, F);
  return {Low.Low, High.Low, Flag.Low};
}

} // namespace

PerOutput<const LaneValues *>
evaluateLanes(const Formula &F, const PerInput<const LaneValues *> &Words,
              LaneSelection Lanes) {
  return concreteLanes(F, Words.data(), Lanes);
}

PerOutput<LaneWord> evaluateLanes(const Formula &F,
                                  const PerInput<LaneWord> &Words,
                                  LaneSelection Lanes) {
  PartlyKnownLanes Domain{Words, {nullptr, Lanes}};
  PerOutput<LaneWord> Results;
  for (auto [I, Found] : enumerate(evaluateOver(Domain, F)))
    Results[I] = {Found.Values.Low,
                  Found.Unknown.Low == &Zeros ? nullptr : Found.Unknown.Low};
  return Results;
}

} // namespace mirfix
