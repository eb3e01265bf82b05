#include "tool/interpreter/Compute.h"

#include "passes/isa/Evaluate.h"
#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

using WideLanes = std::array<uint64_t, MaxLanes>;

/// A bit for each source of which any bit of the result depends on one bit at
/// most. The other sources say which bit, or take part in carries.
unsigned bitwiseSources(const Semantics &S) {
  using enum Operation;
  constexpr unsigned A = 1, B = 2, C = 4;
  switch (S.Op) {
  case Not:
  case And:
  case Or:
  case Xor:
  case AndN2:
  case OrN2:
  case Nand:
  case Nor:
  case Xnor:
  case Or3:
  case Xor3:
  case AndOr:
  case Bfi:
  case Select:
  case Pack:
  case PackLowHigh:
  case PackHighHigh:
  case BitReverse:
    return A | B | C;
  case Shl:
  case LShr:
  case AShr:
  case Bfe:
  case BfePacked:
  case SetBit:
  case ClearBit:
    return A;
  case AlignBit:
  case Perm:
    return A | B;
  case ShlOr:
    return A | C;
  case Convert:
    return isFloat(S.Result) || isFloat(S.Sources[0].Type) ? 0 : A;
  default:
    return 0;
  }
}

/// Whether a bit of a source affects only the result's bits from there up.
bool carriesUpward(const step::Compute &Step) {
  using enum Operation;
  return !isFloat(Step.Does->Result) && !Step.Clamp &&
         is_contained({Add, Sub, AddCarry, SubBorrow, Add3, Mul, Mad, XorAdd},
                      Step.Does->Op);
}

/// The bits of a source that can affect the result.
uint64_t bitsThatCount(const Semantics &S, unsigned Source) {
  using enum Operation;
  bool IsAmount =
      (Source == 1 && is_contained({Shl, LShr, AShr, ShlOr, ShlAdd}, S.Op)) ||
      (Source == 2 && is_contained({AlignBit, AddShl}, S.Op)) ||
      (Source > 0 && S.Op == Bfe) || S.Op == Bfm;
  return IsAmount
             ? bitWidth(S.Result) - 1
             : maskTrailingOnes<uint64_t>(bitWidth(S.Sources[Source].Type));
}

class Computation {
public:
  Computation(const step::Compute &Step, RegisterFile &Registers,
              uint64_t Active, unsigned WaveSize)
      : Step(Step), S(*Step.Does), Registers(Registers),
        Lanes(S.IsVector ? Active : 1), Count(S.IsVector ? WaveSize : 1),
        FlagIn(Registers.pair(Step.FlagIn)) {}

  /// False, with nothing done, if some input is undefined.
  bool runIfDefined();
  void runWithUndefinedInput();

private:
  MIRFIX_LANE_LOOPS void gather(unsigned Source);
  MIRFIX_LANE_LOOPS void applyModifiers(unsigned Source);
  uint64_t evaluate(uint64_t Flags, WideLanes &Into);
  uint64_t lanesWithUndefinedInput() const;

  MIRFIX_LANE_LOOPS void writeResults();
  void writeFlags(WideBits Flags) {
    Registers.setPair(Step.FlagOut,
                      {Flags.Value & Lanes, Flags.Undefined & Lanes});
  }

  const step::Compute &Step;
  const Semantics &S;
  RegisterFile &Registers;
  const uint64_t Lanes;
  const unsigned Count;
  const WideBits FlagIn;
  std::array<WideLanes, 3> Sources;
  WideLanes Results;
};

MIRFIX_LANE_LOOPS void Computation::gather(unsigned Source) {
  auto [Lo, Hi] = Step.Sources[Source].From;
  uint64_t *To = Sources[Source].data();
  const unsigned End = Count;
  if (!Lo.IsVector && !Hi.IsVector) {
    std::fill_n(To, End, Registers.pair({Lo, Hi}).Value);
  } else if (Lo.IsVector && Hi == slot::Zero) {
    std::copy_n(Registers.values(Lo).data(), End, To);
  } else if (Lo.IsVector && Hi.IsVector) {
    const LaneValues &Low = Registers.values(Lo), &High = Registers.values(Hi);
    for (unsigned Lane = 0; Lane < End; ++Lane)
      To[Lane] = Make_64(High[Lane], Low[Lane]);
  } else {
    for (unsigned Lane = 0; Lane < End; ++Lane)
      To[Lane] = Make_64(Registers.lane(Hi, Lane).Value,
                         Registers.lane(Lo, Lane).Value);
  }
}

MIRFIX_LANE_LOOPS void Computation::applyModifiers(unsigned Source) {
  const step::Compute::Source &From = Step.Sources[Source];
  if (!From.Abs && !From.Neg)
    return;
  uint64_t Sign = uint64_t(1) << (bitWidth(S.Sources[Source].Type) - 1);
  uint64_t Keep = From.Abs ? ~Sign : ~0ULL, Flip = From.Neg ? Sign : 0;
  for (unsigned Lane = 0, End = Count; Lane < End; ++Lane)
    Sources[Source][Lane] = (Sources[Source][Lane] & Keep) ^ Flip;
}

uint64_t Computation::evaluate(uint64_t Flags, WideLanes &Into) {
  for (unsigned I = 0; I < S.NumSources; ++I)
    applyModifiers(I);
  uint32_t Mode = Registers.scalar(slot::Mode).Value;
  Controls With{Step.Clamp, Step.Omod, !(Mode & 0x10), !(Mode & 0x40)};
  Flags =
      evaluateLanes(S, With,
                    {Count,
                     {Sources[0].data(), Sources[1].data(), Sources[2].data()},
                     Flags,
                     Into.data()});
  // Other rounding modes are not computed, but they must not look the same.
  if (unsigned Rounding = Mode & 0xf; Rounding && isFloat(S.Result))
    for (unsigned Lane = 0; Lane < Count; ++Lane)
      Into[Lane] ^= mix(Into[Lane], Rounding) & 1;
  return Flags;
}

MIRFIX_LANE_LOOPS void Computation::writeResults() {
  if (S.Result == ValueType::None)
    return;
  uint64_t Mask = maskTrailingOnes<uint64_t>(bitWidth(S.Result));
  if (!S.IsVector)
    return Registers.setPair(Step.Result, {Results[0] & Mask, 0});
  LaneValues Half = {};
  auto WriteHalf = [&](Slot To, unsigned Shift) {
    for (unsigned Lane = 0, End = Count; Lane < End; ++Lane)
      Half[Lane] = (Results[Lane] & Mask) >> Shift;
    Registers.write(To, Half, Lanes);
  };
  WriteHalf(Step.Result.Lo, 0);
  if (Step.Result.Hi.IsVector)
    WriteHalf(Step.Result.Hi, 32);
}

uint64_t Computation::lanesWithUndefinedInput() const {
  uint64_t Affected = FlagIn.Undefined;
  for (unsigned I = 0; I < S.NumSources; ++I) {
    SlotPair From = Step.Sources[I].From;
    Affected |=
        Registers.undefinedLanes(From.Lo) | Registers.undefinedLanes(From.Hi);
  }
  return Affected & Lanes;
}

/// A result bit of a bitwise operation is undefined if it changes when the
/// undefined bits of some sources are all flipped. Other operations give up.
void Computation::runWithUndefinedInput() {
  const uint64_t Affected = lanesWithUndefinedInput();
  constexpr unsigned FlagSource = 3;
  const unsigned Bitwise = bitwiseSources(S);
  std::array<WideLanes, 3> Gaps = {};
  WideLanes Undefined = {}, Other;
  unsigned ToFlip =
      S.Op == Operation::Select && FlagIn.Undefined ? 1 << FlagSource : 0;
  const bool Carries = carriesUpward(Step);
  uint64_t Lost = 0;
  auto Lose = [&](unsigned Lane, uint64_t ResultBits) {
    Lost |= uint64_t(1) << Lane;
    Undefined[Lane] |= ResultBits;
  };
  if (S.Op != Operation::Select)
    forEachLane(FlagIn.Undefined & Lanes,
                [&](unsigned Lane) { Lose(Lane, ~0ULL); });
  for (unsigned I = 0; I < S.NumSources; ++I) {
    SlotPair From = Step.Sources[I].From;
    uint64_t Counts = bitsThatCount(S, I);
    forEachLane(Affected, [&](unsigned Lane) {
      Gaps[I][Lane] = Counts & Make_64(Registers.lane(From.Hi, Lane).Undefined,
                                       Registers.lane(From.Lo, Lane).Undefined);
      if (Gaps[I][Lane] && (Bitwise >> I & 1))
        ToFlip |= 1 << I;
      else if (Gaps[I][Lane])
        Lose(Lane, Carries ? Gaps[I][Lane] | -Gaps[I][Lane] : ~0ULL);
    });
  }

  auto EvaluateFlipped = [&](unsigned Flipped, WideLanes &Into) {
    for (unsigned I = 0; I < S.NumSources; ++I) {
      gather(I);
      for (unsigned Lane = 0; (Flipped >> I & 1) && Lane < Count; ++Lane)
        Sources[I][Lane] ^= Gaps[I][Lane];
    }
    return evaluate(
        FlagIn.Value ^ (Flipped >> FlagSource ? FlagIn.Undefined : 0), Into);
  };
  WideBits Flags{EvaluateFlipped(0, Results), Lost};
  for (unsigned Flipped = ToFlip; Flipped; Flipped = (Flipped - 1) & ToFlip) {
    EvaluateFlipped(Flipped, Other);
    for (unsigned Lane = 0; Lane < Count; ++Lane)
      Undefined[Lane] |= Other[Lane] ^ Results[Lane];
  }

  writeResults();
  uint64_t Mask = maskTrailingOnes<uint64_t>(bitWidth(S.Result));
  forEachLane(Affected, [&](unsigned Lane) {
    WideBits Value{Results[Lane] & Mask, Undefined[Lane] & Mask};
    Registers.setLane(Step.Result.Lo, Lane,
                      {Lo_32(Value.Value), Lo_32(Value.Undefined)});
    Registers.setLane(Step.Result.Hi, Lane,
                      {Hi_32(Value.Value), Hi_32(Value.Undefined)});
    // The flag of a bitwise operation says whether any bit is set.
    if (Value.Undefined && !Value.defined())
      Flags.Undefined |= uint64_t(1) << Lane;
  });
  writeFlags(Flags);
}

bool Computation::runIfDefined() {
  if (lanesWithUndefinedInput())
    return false;
  for (unsigned I = 0; I < S.NumSources; ++I)
    gather(I);
  uint64_t Flags = evaluate(FlagIn.Value, Results);
  writeResults();
  writeFlags({Flags, 0});
  return true;
}

/// Cheaper than mix(), and it vectorises.
uint32_t scramble(uint32_t X) {
  X = (X ^ X >> 16) * 0x21f0aaad;
  X = (X ^ X >> 15) * 0x735a2d97;
  return X ^ X >> 15;
}

/// Keeps a float's sign and fraction, and makes its size 1/2 to 2.
uint32_t modest(uint32_t Word, ValueType Type) {
  return Type == ValueType::F32 ? (Word & 0x80ffffff) | 0x3f000000
                                : (Word & 0x801fffff) | 0x3fe00000;
}

} // namespace

void compute(const step::Compute &Step, RegisterFile &Registers, uint64_t Lanes,
             unsigned WaveSize) {
  if (Step.Does->IsVector && !Lanes)
    return Registers.setPair(Step.FlagOut, {0, 0});
  Computation Work(Step, Registers, Lanes, WaveSize);
  if (!Work.runIfDefined())
    Work.runWithUndefinedInput();
}

void guess(const step::Guess &Step, RegisterFile &Registers, uint64_t Lanes) {
  LaneValues Sums = {};
  uint32_t Common = 0;
  uint64_t Undefined = 0;
  for (auto [From, Role] : Step.Inputs) {
    Undefined |= Registers.undefinedLanes(From);
    if (!From.IsVector) {
      Common += scramble(Registers.scalar(From).Value ^ Role);
      continue;
    }
    const LaneValues &Values = Registers.values(From);
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
      Sums[Lane] += scramble(Values[Lane] ^ Role);
  }

  for (auto [I, To] : enumerate(Step.Results)) {
    uint32_t Salt = Common + mix(Step.Key, I);
    if (!To.IsVector) {
      Registers.setScalar(To, {scramble(Sums[0] + Salt), Undefined ? ~0U : 0});
      continue;
    }
    LaneValues Values;
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
      Values[Lane] = scramble(Sums[Lane] + Salt);
    if (isFloat(Step.Looks) && I + 1 == bitWidth(Step.Looks) / 32)
      for (uint32_t &Value : Values)
        Value = modest(Value, Step.Looks);
    Registers.write(To, Values, Lanes);
    Registers.undefine(To, Undefined & Lanes);
  }
}

} // namespace mirfix
