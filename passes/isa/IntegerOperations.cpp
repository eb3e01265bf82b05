// The operations on integers and on bits. Sources are first extended to a word,
// or to a wide value if any type needs that, so one formula serves every width.

#include "passes/isa/Operations.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace mirfix {
namespace {

using enum Operation;

Term countOnes(Term A) { return A.owner().apply(Primitive::PopCount, A); }
Term reversed(Term A) { return A.owner().apply(Primitive::BitReverse, A); }
Term leadingZeros(Term A) {
  return A.owner().apply(Primitive::LeadingZeros, A);
}
Term isNegative(Term A) { return isLessSigned(A, 0); }
Term magnitude(Term A) { return choose(isNegative(A), -A, A); }
Term onesBelow(Term Count) { return (Count.constant(1) << Count) - 1; }

/// The low Count bits of A, extended. Count is less than A's width.
Term field(Term A, Term Count, bool Signed) {
  Term Mask = onesBelow(Count), Sign = Mask ^ Mask >> 1;
  return Signed ? ((A & Mask) ^ Sign) - Sign : A & Mask;
}

/// A, which is signed or else not negative, limited to the range of the type.
Term saturated(Term A, ValueType Type, bool IsSigned = true) {
  uint64_t Highest = isSigned(Type) ? signBit(Type) - 1 : bitMask(Type);
  if (!IsSigned)
    return choose(isBelow(A, Highest), A, A.constant(Highest));
  Term Lowest = A.constant(isSigned(Type) ? ~Highest : 0);
  return choose(isLessSigned(A, Lowest), Lowest,
                choose(isLessSigned(A, Highest), A, A.constant(Highest)));
}

Term permuteBytes(Term Bytes, Term Selectors) {
  Term Result = Selectors.constant(0);
  for (unsigned Offset = 0; Offset < 32; Offset += 8) {
    Term Selector = Selectors >> Offset & 0xff;
    Term Byte = lowWord(Bytes >> (Selector << 3));
    // 8 to 11 pick the sign of a half, 12 is zero and the rest are all ones.
    Term Sign = -(lowWord(Bytes >> ((Selector << 4) + 15)) & 1);
    Term Fixed = equals(Selector, 12) - 1;
    Result = Result | (choose(isBelow(Selector, 8), Byte,
                              choose(isBelow(Selector, 12), Sign, Fixed)) &
                       0xff)
                          << Offset;
  }
  return Result;
}

/// The high half of the 128-bit product, from those of the words.
Term highProduct(Term A, Term B, bool Signed) {
  Term Cross = (A >> 32) * (B & UINT32_MAX) +
               ((A & UINT32_MAX) * (B & UINT32_MAX) >> 32);
  Term Other = (A & UINT32_MAX) * (B >> 32) + (Cross & UINT32_MAX);
  Term High = (A >> 32) * (B >> 32) + (Cross >> 32) + (Other >> 32);
  return Signed ? High - (shiftRightSigned(A, 63) & B) -
                      (shiftRightSigned(B, 63) & A)
                : High;
}

class IntegerOperation {
public:
  explicit IntegerOperation(const OperationInputs &In);
  OperationResult build();

private:
  bool needsWide() const;
  Term less(Term X, Term Y) const {
    return Signed ? isLessSigned(X, Y) : isBelow(X, Y);
  }
  Term min(Term X, Term Y) const { return choose(less(X, Y), X, Y); }
  Term max(Term X, Term Y) const { return choose(less(X, Y), Y, X); }
  Term widened(Term Word) const {
    return extendFrom(ValueType::U32, Word, Wide);
  }
  Term flagIn() const { return Builder.input(input::Flag); }
  /// A shift wraps at a word or a wide value by itself.
  Term amount(Term X) const {
    unsigned Limit = S.has(ShortShift) ? 8 : PowerOf2Ceil(bitWidth(S.Result));
    return Limit == A.width() ? X : X & (Limit - 1);
  }
  Term clamped(Term Exact) const {
    return In.With.Clamp ? saturated(Exact, S.Result) : Exact;
  }
  Term element(unsigned Source, unsigned Offset) const;
  Term pair(Term Low, Term High) const;

  Term related() const;
  OperationResult sum() const;
  OperationResult product() const;
  Term overElements() const;
  Term truthTable() const;
  Term counted() const;
  Term regrouped() const;
  Term value() const;

  const OperationInputs &In;
  const Semantics &S;
  FormulaBuilder &Builder;
  const ValueType Type;
  const unsigned Width;
  const bool Signed, Wide;
  Term A, B, C;
};

IntegerOperation::IntegerOperation(const OperationInputs &In)
    : In(In), S(In.S), Builder(In.Sources[0].owner()), Type(S.Sources[0].Type),
      Width(bitWidth(Type)), Signed(isSigned(Type)), Wide(needsWide()) {
  Term *Extended[] = {&A, &B, &C};
  for (unsigned I = 0; I < S.NumSources; ++I)
    *Extended[I] = extendFrom(S.Sources[I].Type, In.Sources[I], Wide);
}

bool IntegerOperation::needsWide() const {
  if (S.Op == MulHi || S.Op == ScaledAdd || (S.Op == Mul && S.FlagOut) ||
      (In.With.Clamp && is_contained({Mul, Mad, Dot, Sad, MaskedSad}, S.Op)))
    return true;
  return bitWidth(S.Result) > 32 || any_of(S.Sources, [](SourcePlace Source) {
           return bitWidth(Source.Type) > 32;
         });
}

Term IntegerOperation::element(unsigned Source, unsigned Offset) const {
  bool IsSigned = S.has(NegMeansSigned)
                      ? In.With.OfSource[Source] & modifier::Neg
                      : isSigned(S.Sources[Source].Type);
  return extendFrom(integerType(Width, IsSigned), In.Sources[Source] >> Offset,
                    Wide);
}

Term IntegerOperation::pair(Term Low, Term High) const {
  unsigned Half = bitWidth(S.Result);
  return insertBits(saturated(Low, S.Result, Signed),
                    saturated(High, S.Result, Signed), Half, Half);
}

Term IntegerOperation::related() const {
  unsigned Holds = S.Relations & (Less | Equal | Greater);
  // Two relations hold when the third does not.
  bool Negates = popcount(Holds) > 1;
  Holds ^= Negates ? Less | Equal | Greater : 0;
  Term Truth = Holds == Less      ? less(A, B)
               : Holds == Equal   ? equals(A, B)
               : Holds == Greater ? less(B, A)
                                  : Builder.constant(0);
  return Negates ? !Truth : Truth;
}

OperationResult IntegerOperation::sum() const {
  bool Adds = S.Op == Add || S.Op == AddCarry;
  bool Carries = S.Op == AddCarry || S.Op == SubBorrow;
  Term Carry = Carries ? widened(flagIn()) : A.constant(0);
  Term Sum = Adds ? A + B + Carry : A - B - Carry;
  Term Overflows;
  if (Width < A.width())
    Overflows = !equals(extendFrom(Type, Sum, Wide), Sum);
  else if (Signed)
    Overflows = isNegative((A ^ Sum) & (Adds ? B ^ Sum : A ^ B));
  else if (Adds)
    Overflows =
        Carries ? isBelow(A + B, A) | isBelow(Sum, Carry) : isBelow(Sum, A);
  else
    Overflows = Carries ? isBelow(A, B) | isBelow(A - B, Carry) : isBelow(A, B);
  if (!In.With.Clamp)
    return {Sum, Overflows};
  Term Limit = Signed ? widened(isNegative(A)) + (signBit(Type) - 1)
                      : A.constant(Adds ? bitMask(Type) : 0);
  return {choose(Overflows, Limit, Sum), Overflows};
}

OperationResult IntegerOperation::product() const {
  Term Product = A * B;
  if (S.Op == Mad) {
    Term Sum = Product + C;
    return {clamped(Sum), isBelow(Sum, C) ^ less(Product, A.constant(0)) ^
                              less(C, A.constant(0))};
  }
  unsigned Half = bitWidth(S.Result);
  if (S.Op == MulHi) {
    if (Half <= 32)
      return {Product >> Half};
    Term High = highProduct(A, B, Signed);
    return {Half == 64 ? High : High << (64 - Half) | Product >> Half};
  }
  if (!S.FlagOut)
    return {clamped(Product)};
  Term Fits = equals(extendFrom(S.Result, Product, true), Product);
  if (Width > 32)
    Fits =
        Fits & equals(highProduct(A, B, Signed),
                      Signed ? shiftRightSigned(Product, 63) : A.constant(0));
  return {Product, !Fits};
}

Term IntegerOperation::overElements() const {
  Term Sum = A.constant(0);
  for (unsigned Offset = 0; Offset < 32; Offset += Width) {
    Term X = element(0, Offset), Y = element(1, Offset);
    Term Distance = S.Op == Dot ? Term() : max(X, Y) - min(X, Y);
    Sum = Sum + (S.Op == Dot   ? X * Y
                 : S.Op == Sad ? Distance
                               : choose(equals(Y, 0), Y, Distance));
  }
  return clamped((Sum << S.Parameter) + C);
}

/// Expands on one source at a time, so that the result does not seem to depend
/// on a source that the table ignores.
Term IntegerOperation::truthTable() const {
  auto Pick = [](Term Bit, Term IfSet, Term IfClear) {
    return IfSet.index() == IfClear.index() ? IfSet
                                            : (Bit & IfSet) | (~Bit & IfClear);
  };
  auto OverC = [&](unsigned First) {
    return Pick(C, A.constant(-uint64_t(In.With.Table >> (First + 1) & 1)),
                A.constant(-uint64_t(In.With.Table >> First & 1)));
  };
  return Pick(A, Pick(B, OverC(6), OverC(4)), Pick(B, OverC(2), OverC(0)));
}

/// The operations that count bits. The result is a word.
Term IntegerOperation::counted() const {
  unsigned Spare = A.width() - Width;
  Term Bits = S.Parameter ? A ^ bitMask(Type) : A;
  if (S.Op == PopCount)
    return B.exists() ? countOnes(Bits) + lowWord(B) : countOnes(Bits);
  if (Signed)
    Bits = Bits ^ shiftRightSigned(Bits, A.width() - 1);
  bool FromTop = S.Op == FirstHighBit || S.Op == LeadingZeros;
  Term Count =
      FromTop ? leadingZeros(Bits) - Spare : leadingZeros(reversed(Bits));
  bool GivesWidth = S.Op == LeadingZeros || S.Op == TrailingZeros;
  return choose(equals(Bits, 0), Builder.constant(GivesWidth ? Width : ~0U),
                Count);
}

/// The operations that move groups of bits to fixed places.
Term IntegerOperation::regrouped() const {
  constexpr uint64_t FirstOfQuads = 0x1111111111111111;
  Term Quads = (A | A >> 1 | A >> 2 | A >> 3) & FirstOfQuads;
  Term Result = A.constant(0);
  switch (S.Op) {
  case WholeQuads:
    Quads = Quads | Quads << 1;
    return Quads | Quads << 2;
  case QuadMask:
    for (unsigned Quad = 0; Quad < Width / 4; ++Quad)
      Result = Result | (Quads >> 3 * Quad & uint64_t(1) << Quad);
    return Result;
  case ByteSwap:
    for (unsigned Offset = 0; Offset + 8 <= Width; Offset += 8)
      Result = Result | (A >> Offset & 0xff) << (Width - 8 - Offset);
    return Result;
  default:
    Result = A;
    for (unsigned Gap = 16; Gap; Gap /= 2)
      Result =
          (Result | Result << Gap) & UINT64_MAX / ((uint64_t(1) << Gap) + 1);
    return Result | Result << 1;
  }
}

Term IntegerOperation::value() const {
  // clang-format off
  switch (S.Op) {
  case Mov:          return A;
  case Convert:      return extendFrom(Type, In.Sources[0] >> S.Parameter, Wide);
  case Second:       return B;
  case Select:       return choose(flagIn(), A, B);
  case Not:          return ~A;
  case And:          return A & B;
  case Or:           return A | B;
  case Xor:          return A ^ B;
  case AndN2:        return A & ~B;
  case OrN2:         return A | ~B;
  case Nand:         return ~(A & B);
  case Nor:          return ~(A | B);
  case Xnor:         return ~(A ^ B);
  case Or3:          return A | B | C;
  case Xor3:         return A ^ B ^ C;
  case AndOr:        return (A & B) | C;
  case Bfi:          return (A & B) | (~A & C);
  case TruthTable:   return truthTable();
  case Shl:          return A << amount(B);
  case LShr:         return A >> amount(B);
  case AShr:         return shiftRightSigned(A, amount(B));
  case Bfm:          return onesBelow(A) << B;
  case BitReverse:   return reversed(A) >> (A.width() - Width);
  case Abs:          return magnitude(A);
  case AbsDiff:      return magnitude(A - B);
  case Add3:         return A + B + C;
  case ShlAdd:       return (A << amount(B)) + C;
  case AddShl:       return (A + B) << C;
  case ShlOr:        return A << B | C;
  case XorAdd:       return (A ^ B) + C;
  case Min3:         return min(min(A, B), C);
  case Max3:         return max(max(A, B), C);
  case Med3:         return max(min(A, B), min(max(A, B), C));
  case MinMax:       return max(min(A, B), C);
  case MaxMin:       return min(max(A, B), C);
  case ConvertPair:  return pair(A, B);
  case ShiftPair:    return pair(shiftRightSigned(A, C), shiftRightSigned(B, C));
  case NarrowPair:   return pair(elementAt(A, 0, ValueType::I16), shiftRightSigned(A, 16));
  case Increment:    return choose(less(A, B), A + 1, A.constant(0));
  case Decrement:    return choose(equals(A, 0) | less(B, A), B, A - 1);
  case SubIfAtLeast: return choose(less(A, B), A, A - B);
  case SubOrZero:    return max(A, B) - B;
  case CompareSwap:  return choose(equals(A, C), B, A);
  case NextRandom:   return A << 1 ^ (shiftRightSigned(A, 31) & 197);
  // clang-format on
  case MoveIf: {
    Term Old = Builder.input(input::OldLow);
    return choose(flagIn(), A,
                  Wide ? joinWords(Old, Builder.input(input::OldHigh)) : Old);
  }
  case CopySign:
    return insertBits(A, B >> (bitWidth(S.Sources[1].Type) - 1), Width - 1, 1);
  case Bfe:
    return field(Signed ? shiftRightSigned(A, B) : A >> B, C, Signed);
  case BfePacked: {
    Term Count = B >> 16 & 0x7f;
    Term Moved = Signed ? shiftRightSigned(A, B) : A >> B;
    return choose(isBelow(Count, Width), field(Moved, Count, Signed), Moved);
  }
  case AlignBit:
    return joinWords(lowWord(B), lowWord(A)) >> (C << S.Parameter & 31);
  case FunnelLeft:
  case FunnelRight: {
    Term By = isPowerOf2_32(Width) ? C & (Width - 1) : C - C / Width * Width;
    Term Rest = C.constant(Width - 1) - By;
    return S.Op == FunnelLeft ? A << By | B >> 1 >> Rest
                              : A << 1 << Rest | B >> By;
  }
  case Perm:
    return permuteBytes(joinWords(lowWord(B), lowWord(A)), lowWord(C));
  case Pack:
    return packHalves(A >> (S.Parameter & 1) * 16, B >> (S.Parameter & 2) * 8);
  case SetBit:
    return S.Parameter ? A | A.constant(1) << B : A & ~(A.constant(1) << B);
  case Lerp: {
    // No byte of these terms carries into the next.
    Term Odd = (A ^ B) & C & 0x01010101;
    return (A & B) + ((A ^ B) >> 1 & 0x7f7f7f7f) + Odd;
  }
  case Div:
  case Remainder: {
    Term Quotient = Signed ? magnitude(A) / magnitude(B) : A / B;
    if (Signed)
      Quotient = choose(isNegative(A ^ B), -Quotient, Quotient);
    return S.Op == Div ? Quotient : A - Quotient * B;
  }
  case Dot:
  case Sad:
  case MaskedSad:
    return overElements();
  case PopCount:
  case FirstHighBit:
  case FirstLowBit:
  case LeadingZeros:
  case TrailingZeros:
    return widened(counted());
  case WholeQuads:
  case QuadMask:
  case ByteSwap:
  case DoubleBits:
    return regrouped();
  default:
    llvm_unreachable("not an integer operation");
  }
}

OperationResult IntegerOperation::build() {
  switch (S.Op) {
  case Add:
  case Sub:
  case AddCarry:
  case SubBorrow:
    return sum();
  case Mul:
  case MulHi:
  case Mad:
    return product();
  case ScaledAdd: {
    Term Sum = (A << S.Parameter) + B;
    return {Sum, !equals(highWord(Sum), 0)};
  }
  case Min:
    return {min(A, B), less(A, B)};
  case Max:
    return {max(A, B), less(B, A)};
  case Compare:
    return {{}, related()};
  case BitTest:
    return {{}, (lowWord(A >> B) & 1) ^ !S.Parameter};
  default:
    return {value()};
  }
}

} // namespace

OperationResult integerOperation(const OperationInputs &In) {
  return IntegerOperation(In).build();
}

} // namespace mirfix
