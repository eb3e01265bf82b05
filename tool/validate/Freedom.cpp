#include "tool/validate/Freedom.h"

#include "tool/interpreter/Compute.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/CodeGen/MachineInstr.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace mirfix {
namespace {

using enum Operation;
using Flag = MachineInstr::MIFlag;

constexpr uint64_t All = ~uint64_t(0);

/// One lane of one operation, whose sources are defined.
struct Case {
  const ListingEntry &Entry;
  const Semantics &S;
  std::array<uint64_t, 3> Sources;
  uint64_t Result;
  FloatMode Mode;

  bool has(Flag F) const { return Entry.Flags & F; }
  bool isOneOf(std::initializer_list<unsigned> Opcodes) const {
    return is_contained(Opcodes, Entry.Opcode);
  }
  bool isGeneric() const { return isPreISelGenericOpcode(Entry.Opcode); }
  APInt integer(unsigned Source) const {
    return APInt(64, Sources[Source]).trunc(bitWidth(S.Sources[Source].Type));
  }
  FPClassTest classOfSources() const {
    FPClassTest Classes = fcNone;
    for (unsigned I = 0; I < S.NumSources; ++I)
      if (isFloat(S.Sources[I].Type))
        Classes |= asFloat(Sources[I], S.Sources[I].Type).classify();
    return Classes;
  }

  FPClassTest classOfProduct() const {
    return (asFloat(Sources[0], S.Result) * asFloat(Sources[1], S.Result))
        .classify();
  }

  bool wraps() const;
  bool isPoisonInteger() const;
  bool doesNotFit() const;
  uint64_t freeBitsOfFloat() const;
};

bool Case::wraps() const {
  APInt A = integer(0), B = integer(1).zextOrTrunc(A.getBitWidth());
  bool Signed = false, Unsigned = false;
  auto Try = [&](auto WithSign, auto Without) {
    (void)(A.*WithSign)(B, Signed);
    (void)(A.*Without)(B, Unsigned);
  };
  using Overflowing = APInt (APInt::*)(const APInt &, bool &) const;
  if (S.Op == Add)
    Try(&APInt::sadd_ov, &APInt::uadd_ov);
  else if (S.Op == Sub)
    Try(&APInt::ssub_ov, &APInt::usub_ov);
  else if (S.Op == Mul)
    Try(&APInt::smul_ov, &APInt::umul_ov);
  else if (S.Op == Shl)
    Try(Overflowing(&APInt::sshl_ov), Overflowing(&APInt::ushl_ov));
  return (Signed && (has(Flag::NoSWrap) || has(Flag::NoUSWrap))) ||
         (Unsigned && has(Flag::NoUWrap));
}

bool Case::isPoisonInteger() const {
  using namespace TargetOpcode;
  APInt A = integer(0);
  if (S.NumSources == 1) {
    unsigned Width = bitWidth(S.Result);
    return (A.isNegative() && has(Flag::NonNeg)) ||
           (A.isZero() && isOneOf({G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF})) ||
           (isOneOf({G_TRUNC}) &&
            ((has(Flag::NoUWrap) && !A.isIntN(Width)) ||
             (has(Flag::NoSWrap) && !A.isSignedIntN(Width))));
  }
  APInt B = integer(1);
  unsigned Width = A.getBitWidth();
  if (isOneOf({G_SHL, G_LSHR, G_ASHR, G_SSHLSAT, G_USHLSAT}) && B.uge(Width))
    return true;
  if (isOneOf({G_UBFX, G_SBFX}))
    return B.uge(Width) || integer(2).isZero() ||
           B.getZExtValue() + integer(2).getZExtValue() > Width;
  if (S.Op == Div || S.Op == Remainder)
    return B.isZero() ||
           (isSigned(S.Result) && A.isMinSignedValue() && B.isAllOnes()) ||
           (has(Flag::IsExact) &&
            !(isSigned(S.Result) ? A.srem(B) : A.urem(B)).isZero());
  if (S.Op == LShr || S.Op == AShr)
    return has(Flag::IsExact) && B.ugt(A.countr_zero());
  if (S.Op == Or)
    return has(Flag::Disjoint) && A.intersects(B);
  if (S.Op == Compare)
    return has(Flag::SameSign) && A.isNegative() != B.isNegative();
  return Width == bitWidth(S.Result) && wraps();
}

bool Case::doesNotFit() const {
  APSInt Whole(bitWidth(S.Result), !isSigned(S.Result));
  bool IsExact = false;
  return asFloat(Sources[0], S.Sources[0].Type)
             .convertToInteger(Whole, RoundingMode::TowardZero, &IsExact) ==
         APFloat::opInvalidOp;
}

uint64_t Case::freeBitsOfFloat() const {
  using namespace TargetOpcode;
  FPClassTest In = classOfSources(),
              Out = isFloat(S.Result) ? asFloat(Result, S.Result).classify()
                                      : fcNone;
  if ((has(Flag::FmNoNans) && (In | Out) & fcNan) ||
      (has(Flag::FmNoInfs) && (In | Out) & fcInf) ||
      (has(Flag::FmAfn) && S.Op == MathFunction && (In | Out) & fcSubnormal) ||
      (isOneOf({G_FPTOSI, G_FPTOUI}) && doesNotFit()) ||
      (isOneOf({G_FMAD}) && (In | Out | classOfProduct()) & fcSubnormal) ||
      (Entry.Intrinsic == Intrinsic::amdgcn_rsq_clamp && Out & fcNan))
    return All;
  uint64_t Sign = signBit(S.Result), Free = 0;
  bool Picks = is_contained({Min, Max, Min3, Max3, Med3}, S.Op);
  if (has(Flag::FmNsz) || (isGeneric() && Picks && !S.has(NaNWins)))
    Free |= Out & fcZero || (In & fcZero && (Out & fcInf || S.Op == CopySign))
                ? Sign
                : 0;
  if (!Entry.IsAbstract || is_contained({Mov, CopySign, Class}, S.Op))
    return Free;

  // The IR may ignore that a NaN signals, and need not flush a denormal. It
  // says nothing of a NaN's sign and payload, which integers may go on to read.
  if ((Picks && In & fcSNan) ||
      (In & fcSubnormal && Mode.flushesInputs(S.Sources[0].Type)))
    return All;
  uint64_t Fraction = lowBitMask(fractionWidth(S.Result));
  if (Out & fcNan)
    return Sign | Fraction >> 1;
  if (Out & fcZero && !(In & fcZero) && Mode.flushesResults(S.Result) &&
      is_contained({Mul, Div, Fma, Mad, Convert, Ldexp}, S.Op))
    return Free | (2 * Fraction + 1);
  return Free;
}

uint64_t freeBitsOf(const Case &C) {
  if (isFloat(C.S.Sources[0].Type))
    return C.freeBitsOfFloat();
  return C.S.NumSources && C.isPoisonInteger() ? All : 0;
}

/// Each half by itself. op_sel may swap those of the sources.
uint64_t freeBitsOfPair(const Case &C) {
  unsigned Width = bitWidth(C.S.Result);
  uint64_t Free = 0;
  for (unsigned Shift : {0U, Width}) {
    Case Half = C;
    for (uint64_t &Source : Half.Sources)
      Source >>= Shift;
    Half.Result >>= Shift;
    Free |= (freeBitsOf(Half) & lowBitMask(Width)) << Shift;
  }
  return Free;
}

} // namespace

void Freedom::perform(const step::Compute &Does, unsigned Index,
                      RegisterFile &Registers, LaneSelection Lanes) {
  const ListingEntry &Entry = P.Listing[Index];
  const Semantics &S = Does.Does->semantics();
  bool IsUndefined = Undefined && Undefined->test(Index);
  bool MayBeFree =
      HeedsFlags &&
      (isPreISelGenericOpcode(Entry.Opcode) ||
       (Entry.IsAbstract && isFloat(S.Sources[0].Type)) ||
       (Entry.Flags && (HeedsSelectedFlags || isFloat(S.Sources[0].Type))));
  if (&S != Entry.Main || (!IsUndefined && !MayBeFree && !Fuses))
    return compute(Does, Registers, Lanes);

  // The results may overwrite the sources.
  uint64_t Over = Does.IsPerLane ? Lanes.Wanted : 1;
  std::array<std::array<WideBits, 3>, MaxLanes> Sources;
  forEachLane(Over, [&](unsigned Lane) {
    for (unsigned I = 0; I < S.NumSources; ++I)
      Sources[Lane][I] = Registers.lane(Does.source(I), Lane);
  });
  compute(Does, Registers, Lanes);

  FloatMode Mode(Registers.scalar(slot::Mode).Value);
  uint64_t PoisonLanes = 0;
  forEachLane(Over, [&](unsigned Lane) {
    WideBits Result = Registers.lane(Does.Result, Lane);
    Case C{Entry, S, {}, Result.Value, Mode};
    bool IsKnown = true;
    for (unsigned I = 0; I < S.NumSources; ++I) {
      C.Sources[I] = Sources[Lane][I].Value;
      IsKnown &= !(Sources[Lane][I].Unknown & bitMask(S.Sources[I].Type));
    }
    if (Fuses && IsKnown)
      Result.Value = C.Result = Fuses->resultOf(
          Entry, Does.IsPerLane ? Lane : MaxLanes, C.Sources, C.Result);
    // An extension of poison is poison in all its bits.
    bool ExtendsPoison =
        MayBeFree && C.isOneOf({TargetOpcode::G_ZEXT, TargetOpcode::G_SEXT}) &&
        !(~Sources[Lane][0].Unknown & bitMask(S.Sources[0].Type));
    uint64_t Free = IsUndefined || ExtendsPoison ? All
                    : !MayBeFree || !IsKnown     ? 0
                    : S.IsPacked                 ? freeBitsOfPair(C)
                                                 : freeBitsOf(C);
    PoisonLanes |= uint64_t(Free == All) << Lane;
    // 16 bits may go to either half, and poison may come back with any bits
    // above it.
    Result.Unknown |= Free;
    Registers.setLane(Does.Result.Lo, Lane, partOf(Result, 0));
    Registers.setLane(Does.Result.Hi, Lane, partOf(Result, 32));
  });
  if (!PoisonLanes || Does.FlagOut.Lo == slot::Zero)
    return;
  WideBits Flags = Registers.pair(Does.FlagOut);
  Registers.setPair(Does.FlagOut, {Flags.Value, Flags.Unknown | PoisonLanes});
}

} // namespace mirfix
