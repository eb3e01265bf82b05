#include "tool/interpreter/Compute.h"

#include "tool/interpreter/Hash.h"

namespace mirfix {
namespace {

void computeScalar(const step::Compute &Step, const Formula &F,
                   RegisterFile &Registers) {
  WordBits Flag = Registers.scalar(Step.FlagIn.Lo);
  PerInput<uint32_t> Words;
  Words[input::Flag] = Flag.Value & 1;
  uint32_t Undefined = Flag.Unknown;
  F.forEachWordInput([&](unsigned I) {
    WordBits Word = Registers.scalar(Step.Inputs[I]);
    Words[I] = Word.Value;
    Undefined |= Word.Unknown;
  });
  if (!Undefined) {
    auto [Low, High, FlagOut] = evaluate(F, Words);
    Registers.setPair(Step.Result, {Make_64(High, Low), 0});
    return Registers.setPair(Step.FlagOut, {FlagOut, 0});
  }
  PerInput<WordBits> Parts;
  Parts[input::Flag] = {Flag.Value & 1, Flag.Unknown & 1};
  F.forEachWordInput(
      [&](unsigned I) { Parts[I] = Registers.scalar(Step.Inputs[I]); });
  auto [Low, High, FlagOut] = evaluate(F, Parts);
  Registers.setScalar(Step.Result.Lo, Low);
  Registers.setScalar(Step.Result.Hi, High);
  Registers.setPair(Step.FlagOut, {FlagOut.Value, FlagOut.Unknown});
}

void computeWithUndefinedBits(const step::Compute &Step, const Formula &F,
                              const PerInput<const LaneValues *> &Values,
                              RegisterFile &Registers, LaneSelection Lanes) {
  PerInput<LaneValues> Unknown;
  PerInput<LaneWord> Words = {};
  F.forEachWordInput([&](unsigned I) {
    Words[I].Values = Values[I];
    if (Registers.undefinedLanes(Step.Inputs[I]) & Lanes.Wanted) {
      Registers.readUndefinedBits(Step.Inputs[I], Unknown[I]);
      Words[I].Unknown = &Unknown[I];
    }
  });
  if (F.reads(input::Flag)) {
    spreadMask(Registers.pair(Step.FlagIn).Unknown, 1, Unknown[input::Flag]);
    Words[input::Flag] = {Values[input::Flag], &Unknown[input::Flag]};
  }

  auto [Low, High, Flag] = evaluateLanes(F, Words, Lanes);
  auto MaskOf = [&](const LaneValues *Truths) {
    return Truths ? nonZeroLanes(*Truths, Lanes.Count) & Lanes.Wanted : 0;
  };
  if (Flag.Values)
    Registers.setPair(Step.FlagOut,
                      {MaskOf(Flag.Values), MaskOf(Flag.Unknown)});
  LaneValues Saved;
  if (High.Values)
    High.Values = &(Saved = *High.Values);
  if (Low.Values)
    Registers.write(Step.Result.Lo, Low, Lanes.Wanted);
  if (High.Values && Step.Result.Hi.IsVector)
    Registers.write(Step.Result.Hi, High, Lanes.Wanted);
}

/// A scalar is copied to each lane of Spread.
MIRFIX_INLINE inline const LaneValues &valuesOf(Slot From,
                                                const RegisterFile &Registers,
                                                LaneSelection Lanes,
                                                LaneValues &Spread) {
  if (From.IsVector)
    return Registers.values(From);
  forAllLanes(Lanes.Count, [&, Same = Registers.scalar(From).Value](
                               unsigned Lane) { Spread[Lane] = Same; });
  return Spread;
}

MIRFIX_LANE_LOOPS void computeLanes(const step::Compute &Step, const Formula &F,
                                    RegisterFile &Registers,
                                    LaneSelection Lanes) {
  PerInput<LaneValues> Spread;
  PerInput<const LaneValues *> Words;
  uint64_t Undefined = 0;
  F.forEachWordInput([&](unsigned I) MIRFIX_INLINE {
    Slot From = Step.Inputs[I];
    Undefined |= Registers.undefinedLanes(From);
    Words[I] = &valuesOf(From, Registers, Lanes, Spread[I]);
  });
  if (F.reads(input::Flag)) {
    WideBits Mask = Registers.pair(Step.FlagIn);
    spreadMask(Mask.Value, 1, Spread[input::Flag]);
    Words[input::Flag] = &Spread[input::Flag];
    Undefined |= Mask.Unknown;
  }
  if (Undefined & Lanes.Wanted)
    return computeWithUndefinedBits(Step, F, Words, Registers, Lanes);

  auto [Low, High, Flag] = evaluateLanes(F, Words, Lanes);
  if (Flag)
    Registers.setPair(Step.FlagOut,
                      {nonZeroLanes(*Flag, Lanes.Count) & Lanes.Wanted, 0});
  if (!Low)
    return;
  // The high word may be a source that the low one is about to replace.
  LaneValues Saved;
  if (High == &Registers.values(Step.Result.Lo))
    High = &(Saved = *High);
  Registers.write(Step.Result.Lo, *Low, Lanes.Wanted);
  if (High && Step.Result.Hi.IsVector)
    Registers.write(Step.Result.Hi, *High, Lanes.Wanted);
}

/// Whether it is one integer primitive on two input words, as most are.
bool isOnePrimitive(const Formula &F) {
  return F.Nodes.size() == 3 && F.Nodes[0].Op == Primitive::Input &&
         F.Nodes[1].Op == Primitive::Input && !F.reads(input::Flag) &&
         F.Outputs[Formula::Low] == 2 && !F.Outputs[Formula::High] &&
         !F.Outputs[Formula::Flag] && F.Nodes[2].Op > Primitive::High &&
         F.Nodes[2].Op != Primitive::Float;
}

/// For such a formula, this saves the walk over its nodes.
MIRFIX_LANE_LOOPS void computeOnePrimitive(const step::Compute &Step,
                                           const Formula &F,
                                           RegisterFile &Registers,
                                           LaneSelection Lanes) {
  const Node &N = F.Nodes[2];
  LaneValues Spread[2], Result;
  const LaneValues *Words[2];
  for (unsigned I : {0, 1}) {
    Slot From = Step.Inputs[F.Nodes[I].Number];
    if (Registers.undefinedLanes(From) & Lanes.Wanted)
      return computeLanes(Step, F, Registers, Lanes);
    Words[I] = &valuesOf(From, Registers, Lanes, Spread[I]);
  }
  const LaneValues &A = *Words[N.Arguments[0]], &B = *Words[N.Arguments[1]],
                   &C = *Words[N.Arguments[2]];
  visitPrimitive(N, [&]<Primitive Op, typename>() MIRFIX_INLINE {
    forAllLanes(Lanes.Count, [&](unsigned Lane) MIRFIX_INLINE {
      Result[Lane] = valueOf<Op, uint32_t>(A[Lane], B[Lane], C[Lane]);
    });
  });
  Registers.write(Step.Result.Lo, Result, Lanes.Wanted);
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

void compute(const step::Compute &Step, RegisterFile &Registers,
             LaneSelection Lanes) {
  const Formula &F =
      Step.Does->formula(FloatMode(Registers.scalar(slot::Mode).Value));
  if (!Step.IsPerLane)
    computeScalar(Step, F, Registers);
  else if (!Lanes.Wanted)
    Registers.setPair(Step.FlagOut, {0, 0});
  else if (isOnePrimitive(F))
    computeOnePrimitive(Step, F, Registers, Lanes);
  else
    computeLanes(Step, F, Registers, Lanes);
}

void hashInputs(const step::Uninterpreted &Step, RegisterFile &Registers,
                uint64_t Lanes) {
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
