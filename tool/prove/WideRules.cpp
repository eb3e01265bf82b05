// The normaliser's rules that split 64-bit operations into words, as selection
// does. An operation and the instructions that replace it are then one node.

#include "tool/prove/Normaliser.h"

#include "llvm/Support/MathExtras.h"

namespace mirfix::proof {

using enum Primitive;

Val Normaliser::addWords(Val A, Val B) {
  Val First = apply(Low, A), Lower = apply(Add, First, apply(Low, B));
  Val Carry = apply(ULess, Lower, First), Upper = apply(High, A);
  Upper = apply(Add, apply(Add, Upper, apply(High, B)), Carry);
  return apply(Join, Lower, Upper);
}

Val Normaliser::subtractWords(Val A, Val B) {
  Val First = apply(Low, A), Second = apply(Low, B);
  Val Borrow = apply(ULess, First, Second), Upper = apply(High, A);
  Upper = apply(Sub, apply(Sub, Upper, apply(High, B)), Borrow);
  return apply(Join, apply(Sub, First, Second), Upper);
}

/// Guesses the terms from what looks like the carry, and adds them to see.
std::optional<std::pair<Val, uint64_t>> Normaliser::matchWideOffset(Val A) {
  if (!G[A].is(Join))
    return std::nullopt;
  auto [Lower, Upper, None] = G[A].Arguments;
  auto [Rest, UpperOffset] = splitOffset(Upper);
  const Expr Sum = G[Rest];
  for (unsigned I : {0, 1}) {
    const Expr Carry = Sum.is(Add) ? G[Sum.Arguments[I]] : Sum;
    if (!Carry.isChoice() || !G.constantIn(Carry.Arguments[1]))
      continue;
    const Expr Test = G[G.atomOf(G.Conds[Carry.Where.decision()].Variable)];
    std::optional<uint64_t> Offset = Test.is(Primitive::Equal) ? 1
                                     : Test.is(ULess)
                                         ? G.constantIn(Test.Arguments[1])
                                         : std::nullopt;
    if (!Offset)
      continue;
    Val BaseLow = with(Add, Lower, -*Offset);
    Val Base = apply(Join, BaseLow, Sum.Arguments[Sum.is(Add) ? 1 - I : 1]);
    if (addWords(Base, G.constant(Make_64(UpperOffset, *Offset), true)) == A)
      return std::pair(Base, Make_64(UpperOffset, *Offset));
  }
  return std::nullopt;
}

/// (x + c) + d = x + (c + d), however an address is split into base and offset.
Val Normaliser::wideSum(Val A, Val B) {
  std::optional<uint64_t> Constant = G.constantIn(B);
  if (auto Inner = Constant ? matchWideOffset(A) : std::nullopt)
    return with(Add, Inner->first, Inner->second + *Constant);
  return addWords(A, B);
}

Val Normaliser::shiftWide(Primitive Op, Val A, unsigned Amount) {
  Val Lower = apply(Low, A), Upper = apply(High, A);
  if (Op == Shl) {
    if (Amount >= 32)
      return apply(Join, G.Zero, with(Shl, Lower, Amount - 32));
    Val Carried = with(LShr, Lower, 32 - Amount);
    Upper = apply(Or, with(Shl, Upper, Amount), Carried);
    return apply(Join, with(Shl, Lower, Amount), Upper);
  }
  if (Amount >= 32) {
    Lower = with(Op, Upper, Amount - 32);
    return apply(Join, Lower, Op == AShr ? with(AShr, Upper, 31) : G.Zero);
  }
  Val Carried = with(Shl, Upper, 32 - Amount);
  Lower = apply(Or, with(LShr, Lower, Amount), Carried);
  return apply(Join, Lower, with(Op, Upper, Amount));
}

} // namespace mirfix::proof
