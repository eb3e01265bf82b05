#include "tool/interpreter/RegisterFile.h"

#include "llvm/Support/MemAlloc.h"

namespace mirfix {

static LaneValues *allocateVectors(unsigned Count) {
  return static_cast<LaneValues *>(safe_calloc(Count, sizeof(LaneValues)));
}

RegisterFile::RegisterFile(const Program &P)
    : P(P), WaveSize(P.WaveSize),
      Values(allocateVectors(P.NumVectors), std::free),
      Masks(allocateVectors(P.NumVectors), std::free) {}

void RegisterFile::reset() {
  Scalars.assign(P.NumScalars, Bits());
  Undefined.assign(P.NumVectors, Gaps());
  Scalars[slot::Zero.Index] = {0, 0};
  for (auto [Where, Value] : P.ScalarConstants)
    setScalar(Where, {Value, 0});
  for (const auto &[Where, Lanes] : P.VectorConstants)
    write(Where, Lanes, ~0ULL);
}

void RegisterFile::setLane(Slot S, unsigned Lane, Bits Value) {
  if (!S.IsVector)
    return setScalar(S, Value);
  Gaps &G = Undefined[S.Index];
  uint64_t Bit = uint64_t(1) << Lane;
  Values[S.Index][Lane] = Value.Value;
  G.Any = Value.Undefined ? G.Any | Bit : G.Any & ~Bit;
  G.Partly &= ~Bit;
  if (Value.Undefined && ~Value.Undefined) {
    G.Partly |= Bit;
    Masks[S.Index][Lane] = Value.Undefined;
  }
}

void RegisterFile::write(Slot To, const LaneValues &From, uint64_t Lanes) {
  Gaps &G = Undefined[To.Index];
  LaneValues &Target = Values[To.Index];
  uint64_t ToKeep =
      (~G.Any | G.Partly) & ~Lanes & maskTrailingOnes<uint64_t>(WaveSize);
  G.Any &= ~Lanes;
  G.Partly &= ~Lanes;
  if (!ToKeep) {
    Target = From;
    return;
  }
  if (std::exchange(BlendLanes, Lanes) != Lanes)
    for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
      Blend[Lane] = -uint32_t(hasLane(Lanes, Lane));
  LaneValues Mixed;
  for (unsigned Lane = 0; Lane < MaxLanes; ++Lane)
    Mixed[Lane] = (From[Lane] & Blend[Lane]) | (Target[Lane] & ~Blend[Lane]);
  Target = Mixed;
}

void RegisterFile::copy(Slot To, Slot From, uint64_t Lanes) {
  uint64_t Gapped = undefinedLanes(From) & Lanes;
  uint64_t Partly = Gapped & (From.IsVector ? Undefined[From.Index].Partly
                              : ~scalar(From).Undefined ? ~0ULL
                                                        : 0);
  if (Gapped != Lanes && From.IsVector) {
    write(To, values(From), Lanes);
  } else if (Gapped != Lanes) {
    LaneValues Same;
    Same.fill(scalar(From).Value);
    write(To, Same, Lanes);
  }
  undefine(To, Gapped);
  forEachLane(Partly,
              [&](unsigned Lane) { setLane(To, Lane, lane(From, Lane)); });
}

} // namespace mirfix
