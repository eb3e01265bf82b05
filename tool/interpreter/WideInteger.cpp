#include "tool/interpreter/WideInteger.h"

namespace mirfix {

using enum Operation;

Slots WideInteger::extended(Slots X, unsigned Width, bool Signed,
                            unsigned NumWords) {
  X.truncate(divideCeil(Width, 32));
  X.back() = B.extract(X.back(), 0, (Width - 1) % 32 + 1, Signed);
  X.resize(NumWords, Signed ? isNegative(X) : slot::Zero);
  return X;
}

Slots WideInteger::wordByWord(Operation Op, Slots X, const Slots &Y) {
  for (auto [Word, Other] : zip_equal(X, Y))
    Word = B.onWords(Op, {Word, Other});
  return X;
}

Slots WideInteger::select(Slot Mask, Slots IfSet, const Slots &IfClear) {
  for (auto [Word, Other] : zip_equal(IfSet, IfClear))
    Word = B.onWords(Bfi, {Mask, Word, Other});
  return IfSet;
}

Slots WideInteger::negatedIf(Slot Mask, const Slots &X) {
  Slots Masks(X.size(), Mask);
  return subtract(wordByWord(Xor, X, Masks), Masks);
}

Slots WideInteger::add(Slots X, const Slots &Y, Slot Carry) {
  for (auto [Word, Other] : zip_equal(X, Y)) {
    SlotPair Sum = B.onPairs(Add3, {{Word}, {Other}, {Carry}});
    Word = Sum.Lo;
    Carry = Sum.Hi;
  }
  return X;
}

Slots WideInteger::subtract(const Slots &X, const Slots &Y, Slot Borrow) {
  return add(X, wordByWord(Xor, Y, Slots(Y.size(), B.constant(~0U))),
             B.onWords(Xor, {Borrow, B.constant(1)}));
}

Slots WideInteger::multiply(const Slots &X, const Slots &Y) {
  Slots Product(X.size(), slot::Zero);
  for (unsigned I = 0; I < X.size(); ++I) {
    Slot Carry = slot::Zero;
    for (unsigned J = 0; I + J < X.size(); ++J) {
      SlotPair Sum = B.onPairs(
          Add3, {B.onPairs(Mul, {{X[I]}, {Y[J]}}), {Product[I + J]}, {Carry}});
      Product[I + J] = Sum.Lo;
      Carry = Sum.Hi;
    }
  }
  return Product;
}

std::pair<Slots, Slots> WideInteger::divide(const Slots &X, const Slots &Y,
                                            unsigned Width) {
  assert(Width < 32 * X.size());
  Slots Quotient(X.size(), slot::Zero), Rest = Quotient;
  for (unsigned Bit = Width; Bit-- > 0;) {
    Rest = add(Rest, Rest, B.extract(X[Bit / 32], Bit % 32, 1));
    Slots Less = subtract(Rest, Y);
    Slot TooSmall = isNegative(Less);
    Rest = select(TooSmall, Rest, Less);
    Quotient[Bit / 32] =
        B.insert(Quotient[Bit / 32], B.onWords(Not, TooSmall), Bit % 32, 1);
  }
  return {Quotient, Rest};
}

/// By whole words for each upper bit of the amount, and then within them.
Slots WideInteger::shift(Operation Op, Slots X, Slot Amount) {
  int Size = X.size(), Direction = Op == Shl ? -1 : 1;
  Slot Fill = Op == AShr ? isNegative(X) : slot::Zero;
  auto Moved = [&](int Words) {
    Slots Result;
    for (int From : seq(Direction * Words, Direction * Words + Size))
      Result.push_back(From >= 0 && From < Size ? X[From] : Fill);
    return Result;
  };
  for (int Words = 1; Words < Size; Words *= 2)
    X = select(B.extract(Amount, Log2_32(32 * Words), 1, true), Moved(Words),
               X);
  Slots Next = Moved(1);
  for (auto [Word, Neighbour] : zip_equal(X, Next))
    Word = Op == Shl ? B.onWords(FunnelLeft, {Word, Neighbour, Amount})
                     : B.onWords(FunnelRight, {Neighbour, Word, Amount});
  return X;
}

Slot WideInteger::isNonZero(Slot Word) {
  return B.extract(B.onWords(Min, {Word, B.constant(1)}), 0, 1, true);
}

Slot WideInteger::differ(const Slots &X, const Slots &Y) {
  Slot Any = slot::Zero;
  for (Slot Word : wordByWord(Xor, X, Y))
    Any = B.onWords(Or, {Any, Word});
  return isNonZero(Any);
}

Slot WideInteger::countOnes(const Slots &X) {
  Slot Count = slot::Zero;
  for (Slot Word : X)
    Count = B.onWords(PopCount, {Word, Count});
  return Count;
}

Slot WideInteger::countZeros(Slots X, bool FromTop) {
  if (!FromTop)
    std::ranges::reverse(X);
  // A word that is not 0 ends the run, so those beyond it do not count.
  Slot Count = slot::Zero;
  for (Slot Word : X)
    Count =
        B.onWords(Add, {B.onWords(FromTop ? LeadingZeros : TrailingZeros, Word),
                        B.onWords(AndN2, {Count, isNonZero(Word)})});
  return Count;
}

} // namespace mirfix
