// The normaliser's rules for integers. Constants have been folded, and a
// constant argument of a commutative operation comes last.

#include "passes/isa/ValueType.h"
#include "tool/prove/Normaliser.h"

#include "llvm/Support/MathExtras.h"

namespace mirfix::proof {

using enum Primitive;

std::optional<std::pair<Val, uint64_t>> Normaliser::match(Primitive Op,
                                                          Val A) const {
  const Expr &E = G[A];
  if (E.is(Op))
    if (std::optional<uint64_t> Constant = G.constantIn(E.Arguments[1]))
      return std::pair(E.Arguments[0], *Constant);
  return std::nullopt;
}

std::pair<Val, uint64_t> Normaliser::splitOffset(Val A) const {
  if (std::optional<uint64_t> Constant = G.constantIn(A))
    return {NoValue, *Constant};
  if (auto Sum = match(Add, A))
    return *Sum;
  if (auto Sum = match(Or, A); Sum && !(G[Sum->first].Possible & Sum->second))
    return *Sum;
  return {A, 0};
}

Val Normaliser::strip(Val A, uint64_t Bits) const {
  for (unsigned Steps = 0; Steps < 8; ++Steps) {
    const Expr &E = G[A];
    auto [X, Y, None] = E.Arguments;
    auto Masked = match(And, A), Down = match(AShr, A);
    auto Up = Down ? match(Shl, X) : std::nullopt;
    bool Combines = E.is(Or) || E.is(Xor);
    if ((Masked && !(Bits & G[X].Possible & ~Masked->second)) ||
        (Combines && !(G[Y].Possible & Bits)))
      A = X;
    else if (Combines && !(G[X].Possible & Bits))
      A = Y;
    else if (Up && Up->second == Down->second &&
             !(Bits & ~(E.allBits() >> Up->second)))
      A = Up->first;
    else
      break;
  }
  return A;
}

Val Normaliser::half(Primitive Op, Val A) {
  Expr E = G[A];
  if (E.is(Join))
    return E.Arguments[Op == High];
  // The low word of a product depends only on the low words.
  if (Op != Low || !E.is(Mul))
    return NoValue;
  if (Val Known = LowWords.lookup(A))
    return Known;
  Val First = apply(Low, E.Arguments[0]);
  Val Result = apply(E.Op, First, apply(Low, E.Arguments[1]));
  return LowWords[A] = Result;
}

Val Normaliser::bitwise(Primitive Op, Val A, Val B) {
  if (A == B)
    return Op == Xor ? G.Zero : A;
  std::optional<uint64_t> Constant = G.constantIn(B);
  uint64_t Possible = G[A].Possible;
  if (!Constant) {
    // (x ^ c) ^ y = (x ^ y) ^ c
    for (auto [X, Y] : {std::pair(A, B), std::pair(B, A)})
      if (auto Inner = match(Xor, X); Inner && Op == Xor)
        return with(Xor, apply(Xor, Inner->first, Y), Inner->second);
    // (x & c) | (x & d) = x & (c | d)
    auto Left = match(And, A), Right = match(And, B);
    if (Op == Or && Left && Right && Left->first == Right->first)
      return masked(Left->first, Left->second | Right->second);
    return NoValue;
  }
  if (auto Inner = match(Op, A))
    return apply(Op, Inner->first, with(Op, B, Inner->second));
  if (Op != And)
    return !*Constant ? A : Op == Or && !(Possible & ~*Constant) ? B : NoValue;
  if (!(Possible & ~*Constant))
    return A;
  if (Val Part = strip(A, *Constant); Part != A)
    return apply(And, Part, B);
  // Rounding x + c down to a power of two that x is a multiple of.
  if (auto Inner = match(Add, A); Inner && isMask_32(~*Constant) &&
                                  !(G[Inner->first].Possible & ~*Constant))
    return with(Add, Inner->first, Inner->second & *Constant);
  if (auto Down = match(AShr, A);
      Down && !(*Constant & ~(UINT32_MAX >> Down->second)))
    return apply(And, with(LShr, Down->first, Down->second), B);
  return *Constant & ~Possible ? masked(A, *Constant & Possible) : NoValue;
}

/// Constants move outwards, where they meet.
Val Normaliser::sum(Val A, Val B) {
  auto Left = match(Add, A), Right = match(Add, B);
  if (std::optional<uint64_t> Constant = G.constantIn(B))
    return !*Constant ? A
           : Left     ? with(Add, Left->first, Left->second + *Constant)
                      : NoValue;
  if (Left)
    return with(Add, apply(Add, Left->first, B), Left->second);
  if (Right)
    return with(Add, apply(Add, A, Right->first), Right->second);
  return A == B ? with(Shl, A, 1) : NoValue;
}

Val Normaliser::difference(Val A, Val B) {
  if (A == B)
    return G.constant(0, G[A].IsWide);
  if (std::optional<uint64_t> Constant = G.constantIn(B))
    return with(Add, A, -*Constant);
  if (auto Left = match(Add, A))
    return with(Add, apply(Sub, Left->first, B), Left->second);
  if (auto Right = match(Add, B))
    return with(Add, apply(Sub, A, Right->first), -Right->second);
  if (const Expr &E = G[A]; E.is(Add))
    return E.Arguments[0] == B   ? E.Arguments[1]
           : E.Arguments[1] == B ? E.Arguments[0]
                                 : NoValue;
  return NoValue;
}

Val Normaliser::product(Val A, Val B) {
  std::optional<uint64_t> Factor = G.constantIn(B);
  if (!Factor)
    return NoValue;
  return !*Factor                 ? B
         : isPowerOf2_64(*Factor) ? with(Shl, A, Log2_64(*Factor))
                                  : NoValue;
}

Val Normaliser::shift(Primitive Op, Val A, Val B) {
  const Expr E = G[A];
  unsigned Last = E.width() - 1;
  if (G[B].IsWide)
    return apply(Op, A, apply(Low, B));
  if (!E.Possible || !(G[B].Possible & Last))
    return A;
  if (Op == AShr && !(E.Possible >> Last))
    return apply(LShr, A, B);
  std::optional<uint64_t> Amount = G.constantIn(B);
  if (!Amount) {
    Val Part = strip(B, Last);
    return Part == B ? NoValue : apply(Op, A, Part);
  }
  if (*Amount > Last)
    return with(Op, A, *Amount & Last);
  if (E.IsWide)
    return shiftWide(Op, A, *Amount);

  auto Moved = [&](uint32_t Bits) -> uint32_t {
    return Op == Shl ? Bits << *Amount : Bits >> *Amount;
  };
  uint32_t Kept = Op == Shl ? UINT32_MAX >> *Amount : UINT32_MAX << *Amount;
  if (Val Part = strip(A, Kept); Part != A)
    return apply(Op, Part, B);
  if (auto Inner = match(Op, A)) {
    uint64_t Total = Inner->second + *Amount;
    return Total <= Last || Op == AShr
               ? with(Op, Inner->first, std::min<uint64_t>(Total, Last))
               : G.Zero;
  }
  if (Op == AShr)
    return NoValue;
  // Masks move outwards, and a shift there and back is a mask.
  if (auto Inner = match(And, A))
    return masked(apply(Op, Inner->first, B), Moved(Inner->second));
  if (auto Back = match(Op == Shl ? LShr : Shl, A))
    return masked(*Amount >= Back->second
                      ? with(Op, Back->first, *Amount - Back->second)
                      : with(E.Op, Back->first, Back->second - *Amount),
                  Moved(E.Possible));
  // (x + c) << k = (x << k) + (c << k), which shows the offset of an address.
  if (auto Inner = match(Add, A); Inner && Op == Shl)
    return with(Add, apply(Shl, Inner->first, B), Moved(Inner->second));
  // The same to the right, if no bit is carried in or out.
  if (auto Inner = match(Add, A);
      Inner && !(G[Inner->first].Possible & ~Kept) &&
      G[Inner->first].Possible + Inner->second <= UINT32_MAX)
    return with(Add, apply(LShr, Inner->first, B), Moved(Inner->second));
  return NoValue;
}

Val Normaliser::equality(Val A, Val B) {
  if (A == B)
    return G.One;
  if (G[A].IsWide) {
    auto AreEqualIn = [&](Primitive Half) {
      Val Left = apply(Half, A);
      return areEqual(Left, apply(Half, B));
    };
    Cond Lower = AreEqualIn(Low);
    return G.truth(G.Conds.both(Lower, AreEqualIn(High)));
  }
  std::optional<uint64_t> Constant = G.constantIn(B);
  if (!Constant)
    return NoValue;
  if (*Constant & ~G[A].Possible)
    return G.Zero;
  if (auto Inner = match(Add, A))
    return with(Primitive::Equal, Inner->first, *Constant - Inner->second);
  if (auto Inner = match(Xor, A))
    return with(Primitive::Equal, Inner->first, *Constant ^ Inner->second);
  // A single bit is set if it is not clear.
  if (*Constant && isPowerOf2_64(G[A].Possible))
    return G.truth(isNonZero(A));
  if (const Expr &E = G[A]; !*Constant && (E.is(Xor) || E.is(Sub)))
    return apply(Primitive::Equal, E.Arguments[0], E.Arguments[1]);
  return NoValue;
}

Val Normaliser::ordering(Primitive Op, Val A, Val B) {
  if (A == B)
    return G.Zero;
  uint64_t All = G[A].allBits(), Sign = All / 2 + 1;
  if (Op == SLess && !((G[A].Possible | G[B].Possible) & Sign))
    return apply(ULess, A, B);
  uint64_t Least = Op == SLess ? Sign : 0;
  // c < x is not x < c + 1.
  if (std::optional<uint64_t> Left = G.constantIn(A))
    return *Left == (Least ^ All) ? G.Zero
                                  : G.truth(~isNonZero(with(Op, B, *Left + 1)));
  std::optional<uint64_t> Right = G.constantIn(B);
  if (Right && Op == ULess && testsForSignallingNaN(A, *Right))
    return G.Zero;
  if (Right)
    return *Right == Least       ? G.Zero
           : *Right == Least + 1 ? with(Primitive::Equal, A, Least)
           : Op == ULess && G[A].Possible < *Right ? G.One
                                                   : NoValue;
  // A sum carries if it is below either of its terms, so pick one of them.
  if (Op != ULess || !G[A].is(Add))
    return NoValue;
  auto Base = [&](Val V) {
    auto Sum = match(Add, V);
    return Sum ? Sum->first : V;
  };
  const Expr &Terms = G[Base(A)];
  bool IsOffset = Base(A) == Base(B);
  if (!IsOffset && !(Terms.is(Add) && Terms.Arguments[1] == Base(B)))
    return NoValue;
  return apply(ULess, A, apply(Sub, A, B));
}

/// It does not matter which way a minimum or maximum goes for equal values.
Val Normaliser::extreme(Cond Test, Val IfSet, Val IfClear) {
  if (Test.isNegated())
    return extreme(~Test, IfClear, IfSet);
  const Expr E = G[G.atomOf(G.Conds[Test.decision()].Variable)];
  if ((!E.is(ULess) && !E.is(SLess)) || E.Atom != Test ||
      G[E.Arguments[0]].IsWide)
    return NoValue;
  auto [A, B, None] = E.Arguments;
  Val Other = IfSet == A ? IfClear : IfClear == A ? IfSet : NoValue;
  std::optional<uint64_t> Bound = G.constantIn(B);
  if (Bound && G.constantIn(Other) == Lo_32(*Bound - 1))
    return choose(isNonZero(apply(E.Op, A, Other)), IfSet, IfClear);
  if (!Bound && Other == B && A > B)
    return G.select(isNonZero(apply(E.Op, B, A)), IfClear, IfSet);
  return NoValue;
}

Val Normaliser::rewrite(Primitive Op, Val A, Val B) {
  switch (Op) {
  case Join: {
    Val Whole = G[B].is(High) ? G[B].Arguments[0] : NoValue;
    return Whole && apply(Low, Whole) == A ? Whole : NoValue;
  }
  case Low:
  case High:
    return half(Op, A);
  case And:
  case Or:
  case Xor:
    return bitwise(Op, A, B);
  case Add:
    return G[A].IsWide ? wideSum(A, B) : sum(A, B);
  case Sub:
    return G[A].IsWide ? subtractWords(A, B) : difference(A, B);
  case Mul:
    return product(A, B);
  case Shl:
  case LShr:
  case AShr:
    return shift(Op, A, B);
  case Primitive::Equal:
    return equality(A, B);
  case ULess:
  case SLess:
    return ordering(Op, A, B);
  default:
    return NoValue;
  }
}

} // namespace mirfix::proof
