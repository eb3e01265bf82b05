// Decodes the generic operations on integers of more than 64 bits. The sources
// are extended until no result can overflow, so a carry or a comparison is read
// off the exact value.

#include "passes/isa/GenericSemantics.h"
#include "tool/interpreter/BitString.h"
#include "tool/interpreter/Decoders.h"
#include "tool/interpreter/Hash.h"
#include "tool/interpreter/WideInteger.h"

namespace mirfix {
namespace {

using enum Operation;

/// A product or a quotient takes steps in proportion to the square of this.
constexpr unsigned MaxWidth = 1024, MaxDividedWidth = 256;

class WideDecoder {
public:
  WideDecoder(StepBuilder &B, const MachineInstr &MI, const GenericOperation &G)
      : B(B), MI(MI), G(G), Wide(B), Op(G.Does.Op),
        Signed(isSigned(G.Does.Sources[0])), Width(widthOf(G.Sources[0])) {
    unsigned Room = Op == Mul || Op == MulHi || Op == FunnelLeft ||
                            Op == FunnelRight || (Op == Shl && G.With.Clamp)
                        ? 2 * Width
                        : Width;
    NumWords = divideCeil(std::max(Room, widthOf(0)) + 2, 32);
  }

  bool decode();

private:
  LLT typeOf(unsigned Operand) const {
    return B.typeOf(MI.getOperand(Operand));
  }
  unsigned widthOf(unsigned Operand) const {
    return typeOf(Operand).getScalarSizeInBits();
  }
  Slots element(unsigned Operand, bool IsSigned);
  Slots source(unsigned I) {
    return element(G.Sources[I], isSigned(G.Does.Sources[I]));
  }
  Slots number(Slot Word) { return Wide.extended({Word}, 32, false, NumWords); }
  Slot isLess(const Slots &X, const Slots &Y) {
    return Wide.isNegative(Wide.subtract(X, Y));
  }
  Slots shifted(Operation How, const Slots &X, unsigned Bits) {
    return Wide.shift(How, X, B.constant(Bits));
  }

  Slots poisonUnless(Slot Mask, const Slots &X) {
    return Wide.select(Mask, X, Slots(NumWords, slot::Undefined));
  }

  Slot related();
  Slots quotient();
  Slots funnelShift();
  Slots reversed(Operation Within);
  Slots saturated(const Slots &Exact, Slot Overflows);
  /// Empty if the operation is none on integers.
  Slots exactValue();

  StepBuilder &B;
  const MachineInstr &MI;
  const GenericOperation &G;
  WideInteger Wide;
  const Operation Op;
  const bool Signed;
  const unsigned Width;
  unsigned NumWords, Index = 0;
};

Slots WideDecoder::element(unsigned Operand, bool IsSigned) {
  unsigned Size = widthOf(Operand);
  Slots Words = sliceBits(B, B.readValue(MI.getOperand(Operand)),
                          typeOf(Operand).isVector() ? Index * Size : 0, Size);
  if (MI.getOpcode() == TargetOpcode::G_SEXT_INREG)
    Size = MI.getOperand(2).getImm();
  return Wide.extended(Words, Size, IsSigned, NumWords);
}

Slot WideDecoder::related() {
  Slots X = source(0), Y = source(1);
  Slot Holds = slot::Zero;
  if (G.Does.Parameter & Less)
    Holds = isLess(X, Y);
  if (G.Does.Parameter & Greater)
    Holds = B.onWords(Or, {Holds, isLess(Y, X)});
  if (G.Does.Parameter & Equal)
    Holds = B.onWords(OrN2, {Holds, Wide.differ(X, Y)});
  return Holds;
}

Slots WideDecoder::quotient() {
  Slots X = source(0), Y = source(1);
  Slot SignOfX = Wide.isNegative(X), SignOfY = Wide.isNegative(Y);
  auto [Quotient, Rest] = Wide.divide(Wide.negatedIf(SignOfX, X),
                                      Wide.negatedIf(SignOfY, Y), Width);
  return Op == Div
             ? Wide.negatedIf(B.onWords(Xor, {SignOfX, SignOfY}), Quotient)
             : Wide.negatedIf(SignOfX, Rest);
}

Slots WideDecoder::funnelShift() {
  Slots Both = Wide.wordByWord(Or, shifted(Shl, source(0), Width), source(1));
  Slots Unreduced = source(2);
  Slot Amount = slot::Zero;
  for (Slot Word : reverse(Unreduced))
    Amount = B.onPairs(Remainder, {{Word, Amount}, {B.constant(Width)}}).Lo;
  return Op == FunnelRight
             ? Wide.shift(LShr, Both, Amount)
             : shifted(LShr, Wide.shift(Shl, Both, Amount), Width);
}

Slots WideDecoder::reversed(Operation Within) {
  Slots Words = source(0);
  std::ranges::reverse(Words);
  for (Slot &Word : Words)
    Word = B.onWords(Within, Word);
  return shifted(LShr, Words, 32 * NumWords - Width);
}

Slots WideDecoder::saturated(const Slots &Exact, Slot Overflows) {
  Slots Greatest = Wide.extended(Slots(NumWords, B.constant(~0U)),
                                 Width - Signed, false, NumWords);
  Slots Limit =
      Wide.wordByWord(Xor, Greatest, Slots(NumWords, Wide.isNegative(Exact)));
  return Wide.select(Overflows, Limit, Exact);
}

Slots WideDecoder::exactValue() {
  Slots X = source(0);
  Slot Carry = G.FlagIn == NoOperand ? slot::Zero : element(G.FlagIn, false)[0];
  switch (Op) {
  case Convert:
    return X;
  case And:
  case Or:
  case Xor:
    return Wide.wordByWord(Op, X, source(1));
  case Add:
  case AddCarry:
    return Wide.add(X, source(1), Carry);
  case Sub:
  case SubBorrow:
    return Wide.subtract(X, source(1), Carry);
  case Mul:
    return Wide.multiply(X, source(1));
  case MulHi:
    return shifted(AShr, Wide.multiply(X, source(1)), Width);
  case Div:
  case Remainder:
    return Width <= MaxDividedWidth
               ? poisonUnless(Wide.differ(source(1), number(slot::Zero)),
                              quotient())
               : Slots();
  case Abs:
    return Wide.negatedIf(Wide.isNegative(X), X);
  case Min:
    return Wide.select(isLess(X, source(1)), X, source(1));
  case Max:
    return Wide.select(isLess(X, source(1)), source(1), X);
  case Shl:
  case LShr:
  case AShr:
    return poisonUnless(
        isLess(element(G.Sources[1], false), number(B.constant(Width))),
        Wide.shift(Op, X, source(1)[0]));
  case FunnelLeft:
  case FunnelRight:
    return funnelShift();
  case Compare:
    return number(related());
  case PopCount:
    return number(Wide.countOnes(X));
  case LeadingZeros:
    return number(B.onWords(
        Sub, {Wide.countZeros(X, true), B.constant(32 * NumWords - Width)}));
  case TrailingZeros:
    return number(
        B.onWords(Min, {Wide.countZeros(X, false), B.constant(Width)}));
  case BitReverse:
  case ByteSwap:
    return reversed(Op);
  default:
    return {};
  }
}

bool WideDecoder::decode() {
  if (std::max(Width, widthOf(0)) > MaxWidth && Op != Convert)
    return false;
  BitString Values(B), Flags(B);
  for (; Index < typeOf(0).getSizeInBits() / widthOf(0); ++Index) {
    Slots Value = exactValue();
    if (Value.empty())
      return false;
    if (G.Does.GivesFlag || G.With.Clamp) {
      Slot Overflows =
          Wide.differ(Value, Wide.extended(Value, Width, Signed, NumWords));
      if (G.With.Clamp)
        Value = saturated(Value, Overflows);
      else
        Flags.append(SlotPair{B.extract(Overflows, 0, 1)}, widthOf(1));
    }
    Values.append(Value, widthOf(0));
  }
  B.writeValue(MI.getOperand(0), Values.words());
  if (G.Does.GivesFlag)
    B.writeValue(MI.getOperand(1), Flags.words());
  return true;
}

} // namespace

bool decodeWideOperation(StepBuilder &B, const MachineInstr &MI,
                         const GenericOperation &G) {
  return WideDecoder(B, MI, G).decode();
}

} // namespace mirfix
