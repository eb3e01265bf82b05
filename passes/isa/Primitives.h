// What each integer primitive gives, and which bits of that are unknown when
// some bits of its arguments are. U is uint32_t or uint64_t.

#ifndef MIRFIX_PASSES_ISA_PRIMITIVES_H
#define MIRFIX_PASSES_ISA_PRIMITIVES_H

#include "passes/isa/Formula.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

#define MIRFIX_INLINE __attribute__((always_inline))

/// Marks a function whose loops over lanes should use wide vectors and FMA
/// where the processor has them. If it has internal linkage, clang 22 forgets
/// to emit the constructors that only it calls.
#if defined(__x86_64__) && defined(__GLIBC__)
#define MIRFIX_LANE_LOOPS [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define MIRFIX_LANE_LOOPS
#endif

namespace mirfix {

/// Some bits of which only a part is known: to an analysis, or because the rest
/// is undefined. Value means nothing in the bits that Unknown has set.
template <typename U> struct PartlyKnown {
  U Value = 0;
  U Unknown = ~U(0);

  static PartlyKnown exactly(U Bits) { return {Bits, 0}; }
  bool isKnown() const { return Unknown == 0; }
  /// The bits that are certainly set, which is the least value possible.
  U ones() const { return Value & ~Unknown; }
  /// The bits that may be set, which is the greatest.
  U possible() const { return Value | Unknown; }
};

template <Primitive Op, typename U>
MIRFIX_INLINE inline U valueOf(U A, U B, U C) {
  using enum Primitive;
  using Signed = std::make_signed_t<U>;
  constexpr U Wrap = 8 * sizeof(U) - 1;
  // clang-format off
  switch (Op) {
  case And:          return A & B;
  case Or:           return A | B;
  case Xor:          return A ^ B;
  case Select:       return A ? B : C;
  case Add:          return A + B;
  case Sub:          return A - B;
  case Mul:          return A * B;
  case UDiv:         return B ? A / B : ~U(0);
  case Shl:          return A << (B & Wrap);
  case LShr:         return A >> (B & Wrap);
  case AShr:         return Signed(A) >> (B & Wrap);
  case BitReverse:   return reverseBits(A);
  case Equal:        return A == B;
  case ULess:        return A < B;
  case SLess:        return Signed(A) < Signed(B);
  case PopCount:     return popcount(A);
  case LeadingZeros: return countl_zero(A);
  default:           llvm_unreachable("not an integer primitive");
  }
  // clang-format on
}

template <Primitive Op, typename U>
MIRFIX_INLINE inline U unknownBitsOf(PartlyKnown<U> A, PartlyKnown<U> B,
                                     PartlyKnown<U> C) {
  using enum Primitive;
  constexpr U Wrap = 8 * sizeof(U) - 1;
  const U Either = A.Unknown | B.Unknown;
  switch (Op) {
  case And:
    return Either & A.possible() & B.possible();
  case Or:
    return Either & ~A.ones() & ~B.ones();
  case Xor:
    return Either;
  case Select:
    return A.ones()    ? B.Unknown
           : A.Unknown ? B.Unknown | C.Unknown | (B.Value ^ C.Value)
                       : C.Unknown;
  // A carry is known if it is the same for the least and the greatest values.
  case Add:
    return Either | ((A.ones() + B.ones()) ^ (A.possible() + B.possible()));
  case Sub:
    return Either | ((A.ones() - B.possible()) ^ (A.possible() - B.ones()));
  case Mul: {
    U Lowest = A.Unknown * (B.possible() & -B.possible()) |
               B.Unknown * (A.possible() & -A.possible());
    return Lowest | -Lowest;
  }
  case UDiv:
    return Either ? ~U(0) : 0;
  case Shl:
  case LShr:
  case AShr:
    if (B.Unknown & Wrap)
      return A.possible() ? ~U(0) : 0;
    [[fallthrough]];
  case BitReverse:
    return valueOf<Op, U>(A.Unknown, B.Value, 0);
  case Equal:
    return Either && !((A.Value ^ B.Value) & ~Either);
  case SLess:
    A.Value ^= U(1) << Wrap;
    B.Value ^= U(1) << Wrap;
    [[fallthrough]];
  case ULess:
    return (A.possible() < B.ones()) != (A.ones() < B.possible());
  case PopCount:
    return A.Unknown ? 2 * Wrap + 1 : 0;
  case LeadingZeros:
    return A.Unknown > A.ones() ? 2 * Wrap + 1 : 0;
  default:
    llvm_unreachable("not an integer primitive");
  }
}

/// Calls Visit.operator()<Op, U>() for the node's integer primitive and width,
/// so that a loop over lanes need not ask for them again.
template <typename Visitor>
MIRFIX_INLINE inline auto visitPrimitive(const Node &N, Visitor Visit) {
#define MIRFIX_WORD(OP)                                                        \
  case Primitive::OP:                                                          \
    return Visit.template operator()<Primitive::OP, uint32_t>();
#define MIRFIX_EITHER(OP)                                                      \
  case Primitive::OP:                                                          \
    return N.ReadsWide ? Visit.template operator()<Primitive::OP, uint64_t>()  \
                       : Visit.template operator()<Primitive::OP, uint32_t>();
  switch (N.Op) {
    MIRFIX_WORD(And)
    MIRFIX_WORD(Or)
    MIRFIX_WORD(Xor)
    MIRFIX_WORD(Select)
    MIRFIX_EITHER(Add)
    MIRFIX_EITHER(Sub)
    MIRFIX_EITHER(Mul)
    MIRFIX_EITHER(UDiv)
    MIRFIX_EITHER(Shl)
    MIRFIX_EITHER(LShr)
    MIRFIX_EITHER(AShr)
    MIRFIX_EITHER(BitReverse)
    MIRFIX_EITHER(Equal)
    MIRFIX_EITHER(ULess)
    MIRFIX_EITHER(SLess)
    MIRFIX_EITHER(PopCount)
    MIRFIX_EITHER(LeadingZeros)
  default:
    llvm_unreachable("not an integer primitive");
  }
#undef MIRFIX_WORD
#undef MIRFIX_EITHER
}

} // namespace mirfix

#endif
