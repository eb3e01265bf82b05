#include "tool/interpreter/RegisterFile.h"

#include "llvm/Support/MemAlloc.h"

namespace mirfix {

MIRFIX_LANE_LOOPS static void blendLanes(LaneValues &To, const LaneValues &From,
                                         uint64_t Lanes, unsigned Count) {
  for (size_t First = 0; First < Count; First += 32) {
    uint32_t Mixed[32], Half = Lanes >> First;
    for (uint32_t I = 0; I < 32; ++I) {
      uint32_t New = From[First + I], Old = To[First + I];
      Mixed[I] = Half >> I & 1 ? New : Old;
    }
    std::memcpy(&To[First], Mixed, sizeof(Mixed));
  }
}

MIRFIX_LANE_LOOPS static void setWhere(uint64_t Lanes, LaneValues &To) {
  spreadMask(Lanes, ~0U, To);
}

MIRFIX_LANE_LOOPS static uint64_t lanesWithBits(const LaneValues &Values,
                                                unsigned Count) {
  return nonZeroLanes(Values, Count);
}

RegisterFile::RegisterFile(const Program &P)
    : P(P), WaveSize(P.WaveSize), AllLanes(lowBitMask(WaveSize)),
      Storage(safe_calloc(2 * size_t(P.NumVectors) + 1, sizeof(LaneValues)),
              std::free) {
  auto *Bytes = static_cast<char *>(Storage.get());
  Values = reinterpret_cast<LaneValues *>(
      Bytes + offsetToAlignedAddr(Bytes, Align::Of<LaneValues>()));
  Masks = Values + P.NumVectors;
}

void RegisterFile::reset() {
  Scalars.assign(P.NumScalars, WordBits());
  Undefined.assign(P.NumVectors, UndefinedLanes());
  Scalars[slot::Zero.Index] = {0, 0};
  for (auto [Where, Value] : P.ScalarConstants)
    setScalar(Where, {Value, 0});
  for (const auto &[Where, Lanes] : P.VectorConstants)
    write(Where, Lanes, ~0ULL);
}

void RegisterFile::defineAs(JunkBits Junk) {
  auto Defined = [&, Place = uint64_t(1) << 32](WordBits Word) mutable {
    return WordBits::exactly(Word.ones() | (Junk.at(++Place) & Word.Unknown));
  };
  for (WordBits &Word : Scalars)
    Word = Defined(Word);
  for (uint32_t Index = 0; Index < P.NumVectors; ++Index) {
    bool IsPhysical = Index < slot::NumFixedVectors;
    if (IsPhysical && !P.Mentioned[word::Vgpr0 + Index])
      continue;
    forEachLane(Undefined[Index].Any & AllLanes, [&](unsigned Lane) {
      setLane({Index, true}, Lane, Defined(lane(Slot{Index, true}, Lane)));
    });
  }
}

void RegisterFile::blend(LaneValues &To, const LaneValues &From,
                         uint64_t Lanes) const {
  blendLanes(To, From, Lanes, WaveSize);
}

void RegisterFile::readUndefinedBits(Slot S, LaneValues &Into) const {
  if (!S.IsVector)
    return Into.fill(scalar(S).Unknown);
  const UndefinedLanes &U = Undefined[S.Index];
  setWhere(U.Any, Into);
  if (U.Partly)
    blend(Into, Masks[S.Index], U.Partly);
}

void RegisterFile::write(Slot To, LaneWord From, uint64_t Lanes) {
  write(To, *From.Values, Lanes);
  uint64_t Affected =
      From.Unknown ? lanesWithBits(*From.Unknown, WaveSize) & Lanes : 0;
  if (!Affected)
    return;
  blend(Masks[To.Index], *From.Unknown, Affected);
  Undefined[To.Index].Any |= Affected;
  Undefined[To.Index].Partly |= Affected;
}

void RegisterFile::copy(Slot To, Slot From, uint64_t Lanes) {
  uint64_t Affected = undefinedLanes(From) & Lanes;
  bool IsPartly = From.IsVector ? Undefined[From.Index].Partly & Lanes
                                : Affected && ~scalar(From).Unknown;
  if (Affected == Lanes && !IsPartly)
    return undefine(To, Lanes);
  LaneValues Same, Unknown;
  if (!From.IsVector)
    Same.fill(scalar(From).Value);
  const LaneValues &Source = From.IsVector ? values(From) : Same;
  if (IsPartly) {
    readUndefinedBits(From, Unknown);
    return write(To, {&Source, &Unknown}, Lanes);
  }
  write(To, Source, Lanes);
  undefine(To, Affected);
}

} // namespace mirfix
