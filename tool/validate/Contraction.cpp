#include "tool/validate/Contraction.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/CodeGen/MachineInstr.h"

namespace mirfix {

using enum Operation;

static const fltSemantics &formatOf(ValueType Type) {
  return Type == ValueType::F64   ? APFloat::IEEEdouble()
         : Type == ValueType::F32 ? APFloat::IEEEsingle()
         : Type == ValueType::F16 ? APFloat::IEEEhalf()
                                  : APFloat::BFloat();
}

APFloat asFloat(uint64_t Bits, ValueType Type) {
  assert(isFloat(Type));
  return {formatOf(Type), APInt(64, Bits).trunc(bitWidth(Type))};
}

static APFloat converted(APFloat Value, ValueType Type) {
  bool IsInexact = false;
  Value.convert(formatOf(Type), APFloat::rmNearestTiesToEven, &IsInexact);
  return Value;
}

static uint64_t magnitudeOf(uint64_t Bits, ValueType Type) {
  return Bits & (signBit(Type) - 1);
}

bool Contraction::hasFlag(const ListingEntry &Entry) const {
  return FusesAny || Entry.Flags & MachineInstr::FmContract;
}

bool Contraction::mayContract(const ListingEntry &Entry) const {
  return Entry.Main && isFloat(Entry.Main->Result) && hasFlag(Entry) &&
         is_contained({Add, Sub, Fma, Mad}, Entry.Main->Op);
}

BitVector Contraction::findCandidates(const Program &Before,
                                      const Program &After) const {
  auto NumFused = [](const Program &P) {
    size_t Count = 0;
    for (const Step &Each : P.Steps)
      if (const auto *Does = std::get_if<step::Compute>(&Each.Does))
        if (const Semantics &S = Does->Does->semantics();
            S.Op == Fma || S.has(MixedPrecision))
          Count += 1 + S.IsPacked;
    return Count;
  };
  BitVector Found(Before.Listing.size());
  if (NumFused(Before) != NumFused(After))
    for (auto [Index, Entry] : enumerate(Before.Listing))
      Found[Index] = mayContract(Entry);
  return Found;
}

/// With either sign, since the instruction's modifiers are not known here.
SmallVector<APFloat>
Contraction::otherResults(const Semantics &S,
                          std::array<uint64_t, 3> Sources) const {
  constexpr RoundingMode Nearest = APFloat::rmNearestTiesToEven;
  SmallVector<APFloat> Results;
  auto Try = [&](const APFloat &A, const APFloat &B, const APFloat &C,
                 bool Fuses) {
    for (const APFloat &Addend : {C, -C}) {
      APFloat Sum = converted(A, S.Result), Factor = converted(B, S.Result);
      if (Fuses)
        Sum.fusedMultiplyAdd(Factor, Addend, Nearest);
      Results.push_back(Fuses ? Sum : Sum * Factor + Addend);
    }
  };
  auto Source = [&](unsigned I) { return asFloat(Sources[I], S.Result); };
  if (S.NumSources == 3)
    Try(Source(0), Source(1), Source(2), S.Op == Mad);
  for (unsigned I = 0; S.NumSources == 2 && I < 2; ++I)
    if (auto Found = Products.find(magnitudeOf(Sources[I], S.Result));
        Found != Products.end())
      Try(Found->second.A, Found->second.B, Source(1 - I), true);
  return Results;
}

uint64_t Contraction::resultOf(const ListingEntry &Entry,
                               std::array<uint64_t, 3> Sources,
                               uint64_t Result) {
  const Semantics &S = *Entry.Main;
  ValueType Type = S.Result, From = S.Sources[0].Type;
  if (!isFloat(Type) || !isFloat(From))
    return Result;
  if (!IsChoosing) {
    Noted.insert(magnitudeOf(Result, Type));
    if (S.resultWidth() > bitWidth(Type) || bitWidth(Type) == 16)
      Noted.insert(magnitudeOf(Result >> bitWidth(Type), Type));
    return Result;
  }
  if (S.Op == Mul && hasFlag(Entry))
    Products.insert_or_assign(
        magnitudeOf(Result, Type),
        Factors{asFloat(Sources[0], From), asFloat(Sources[1], From)});
  else if (auto Found = Products.find(magnitudeOf(Sources[0], From));
           S.Op == Convert && Found != Products.end())
    Products.insert_or_assign(magnitudeOf(Result, Type),
                              Factors(Found->second));
  if (!mayContract(Entry) || S.IsPacked || From != Type ||
      isNoted(Result, Type))
    return Result;

  // Of the two signs of the addend, the right one is nearer to our own result.
  SmallVector<APFloat> Others = otherResults(S, Sources);
  APFloat Own = abs(asFloat(Result, Type));
  for (size_t I = 0; I < Others.size(); I += 2) {
    bool TakesSecond =
        abs(abs(Others[I + 1]) - Own) < abs(abs(Others[I]) - Own);
    uint64_t Bits = Others[I + TakesSecond].bitcastToAPInt().getZExtValue();
    if (isNoted(Bits, Type))
      return (Result & ~(signBit(Type) - 1)) | magnitudeOf(Bits, Type);
  }
  return Result;
}

} // namespace mirfix
