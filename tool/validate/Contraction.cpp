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
  if (NumFused(Before) == NumFused(After))
    return Found;
  // If the sum can't be infinite, llc also fuses (y + 1) * x.
  bool MayDistribute = any_of(Before.Listing, [](const ListingEntry &Entry) {
    return Entry.Main && is_contained({Add, Sub}, Entry.Main->Op) &&
           Entry.Flags & MachineInstr::FmNoInfs;
  });
  for (auto [Index, Entry] : enumerate(Before.Listing))
    Found[Index] = mayContract(Entry) ||
                   (MayDistribute && Entry.Main && Entry.Main->Op == Mul &&
                    isFloat(Entry.Main->Result) && hasFlag(Entry));
  return Found;
}

const Contraction::Factors *
Contraction::productOf(uint64_t Bits, ValueType Type, unsigned Lane) const {
  for (unsigned Home : {Lane, MaxLanes})
    if (auto Found = Products.find({Home, magnitudeOf(Bits, Type)});
        Found != Products.end())
      return &Found->second;
  return nullptr;
}

/// The instruction's modifiers are not known here. The right signs are those
/// that give its own result.
std::optional<uint64_t> Contraction::otherResult(const Factors &Product,
                                                 uint64_t Addend,
                                                 const Semantics &S,
                                                 uint64_t Own) const {
  ValueType Type = S.Result;
  bool IsFused = S.Op == Fma;
  for (unsigned Signs = 0; Signs < 4; ++Signs) {
    APFloat A = converted(Product.A, Type), B = converted(Product.B, Type),
            C = asFloat(Addend, Type);
    if (Signs & 1)
      C.changeSign();
    if (Signs & 2)
      A.changeSign();
    APFloat Twice = A * B + C, Once = A;
    Once.fusedMultiplyAdd(B, C, APFloat::rmNearestTiesToEven);
    auto BitsOf = [&](const APFloat &Value) {
      return Value.isNaN() ? arithmeticNaN(Type)
                           : Value.bitcastToAPInt().getZExtValue();
    };
    uint64_t Other = BitsOf(IsFused ? Twice : Once);
    if (BitsOf(IsFused ? Once : Twice) == (Own & bitMask(Type)) &&
        Noted[!IsFused].contains(magnitudeOf(Other, Type)))
      return Other;
  }
  return std::nullopt;
}

uint64_t Contraction::resultOf(const ListingEntry &Entry, unsigned Lane,
                               std::array<uint64_t, 3> Sources,
                               uint64_t Result) {
  const Semantics &S = *Entry.Main;
  ValueType Type = S.Result, From = S.Sources[0].Type;
  if (!isFloat(Type) || !isFloat(From))
    return Result;
  if (!IsChoosing) {
    for (unsigned At = 0; At < std::max(S.resultWidth(), 32U);
         At += bitWidth(Type))
      Noted[S.Op == Fma].insert(magnitudeOf(Result >> At, Type));
    return Result;
  }
  auto OwnFactors = [&] {
    return Factors{asFloat(Sources[0], From), asFloat(Sources[1], From)};
  };
  if (S.Op == Mul && hasFlag(Entry))
    Products.insert_or_assign({Lane, magnitudeOf(Result, Type)}, OwnFactors());
  else if (const Factors *Product = productOf(Sources[0], From, Lane);
           Product && S.Op == Convert)
    Products.insert_or_assign({Lane, magnitudeOf(Result, Type)},
                              Factors(*Product));
  if (!mayContract(Entry) || S.IsPacked || From != Type)
    return Result;

  std::optional<uint64_t> Other;
  if (S.NumSources == 3)
    Other = otherResult(OwnFactors(), Sources[2], S, Result);
  for (unsigned I = 0; S.NumSources == 2 && I < 2 && !Other; ++I)
    if (const Factors *Product = productOf(Sources[I], Type, Lane))
      Other = otherResult(*Product, Sources[1 - I], S, Result);
  return Other ? (Result & ~bitMask(Type)) | *Other : Result;
}

} // namespace mirfix
