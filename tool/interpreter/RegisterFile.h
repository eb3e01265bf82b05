// The contents of a program's slots, with the bits that are undefined.

#ifndef MIRFIX_TOOL_INTERPRETER_REGISTERFILE_H
#define MIRFIX_TOOL_INTERPRETER_REGISTERFILE_H

#include "tool/interpreter/Hash.h"
#include "tool/interpreter/Program.h"

#include <memory>

namespace mirfix {

/// The unknown bits are the undefined ones.
using WordBits = PartlyKnown<uint32_t>;
using WideBits = PartlyKnown<uint64_t>;

inline WideBits joined(WordBits Lo, WordBits Hi) {
  return {Make_64(Hi.Value, Lo.Value), Make_64(Hi.Unknown, Lo.Unknown)};
}

/// Up to four bytes from bit Shift on, zero-extended.
inline WordBits partOf(WideBits Words, unsigned Shift, unsigned Bytes = 4) {
  uint32_t Mask = maskTrailingOnes<uint32_t>(Bytes * 8);
  return {Lo_32(Words.Value >> Shift) & Mask,
          Lo_32(Words.Unknown >> Shift) & Mask};
}

/// Values for bits that would be undefined: all 0, all 1, or else noise.
struct JunkBits {
  uint64_t Seed;

  uint32_t at(uint64_t Place) const {
    return Seed < 2 ? -Seed : mix(Seed, Place);
  }
};

inline bool hasLane(uint64_t Lanes, unsigned Lane) { return Lanes >> Lane & 1; }

template <typename Body> void forEachLane(uint64_t Lanes, Body Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(countr_zero(Lanes)));
}

/// Sets each lane of To to Set if the mask has it, and else to 0.
MIRFIX_INLINE inline void spreadMask(uint64_t Mask, uint32_t Set,
                                     LaneValues &To) {
  for (unsigned First : {0, 32})
    for (uint32_t I = 0, Half = Mask >> First; I < 32; ++I)
      To[First + I] = Half >> I & 1 ? Set : 0;
}

/// The mask of the first 32 or 64 lanes whose value is not 0.
MIRFIX_INLINE inline uint64_t nonZeroLanes(const LaneValues &Values,
                                           unsigned Count) {
  uint64_t Mask = 0;
  for (size_t First = 0; First < Count; First += 32) {
    uint32_t Half = 0;
    for (uint32_t I = 0; I < 32; ++I)
      Half |= Values[First + I] ? 1U << I : 0;
    Mask |= uint64_t(Half) << First;
  }
  return Mask;
}

/// A scalar slot reads as the same in every lane. A write to slot::Zero is
/// dropped.
class RegisterFile {
public:
  explicit RegisterFile(const Program &P);

  /// Makes everything undefined but the program's constants.
  void reset();
  void defineAs(JunkBits Junk);

  WordBits scalar(Slot S) const {
    assert(!S.IsVector);
    return Scalars[S.Index];
  }
  void setScalar(Slot S, WordBits Value) {
    assert(!S.IsVector);
    if (S != slot::Zero)
      Scalars[S.Index] = Value;
  }
  WideBits pair(SlotPair S) const { return joined(scalar(S.Lo), scalar(S.Hi)); }
  void setPair(SlotPair S, WideBits Value) {
    setScalar(S.Lo, partOf(Value, 0));
    setScalar(S.Hi, partOf(Value, 32));
  }

  MIRFIX_INLINE WordBits lane(Slot S, unsigned Lane) const {
    if (!S.IsVector)
      return scalar(S);
    const UndefinedLanes &U = Undefined[S.Index];
    return {Values[S.Index][Lane], !hasLane(U.Any, Lane) ? 0
                                   : hasLane(U.Partly, Lane)
                                       ? Masks[S.Index][Lane]
                                       : ~0U};
  }
  WideBits lane(SlotPair S, unsigned Lane) const {
    return joined(lane(S.Lo, Lane), lane(S.Hi, Lane));
  }
  MIRFIX_INLINE void setLane(Slot S, unsigned Lane, WordBits Value) {
    if (!S.IsVector)
      return setScalar(S, Value);
    UndefinedLanes &U = Undefined[S.Index];
    uint64_t Bit = uint64_t(1) << Lane;
    Values[S.Index][Lane] = Value.Value;
    U.Any = Value.Unknown ? U.Any | Bit : U.Any & ~Bit;
    U.Partly &= ~Bit;
    if (Value.Unknown && ~Value.Unknown) {
      U.Partly |= Bit;
      Masks[S.Index][Lane] = Value.Unknown;
    }
  }

  /// The lanes in which some bit is undefined.
  uint64_t undefinedLanes(Slot S) const {
    return S.IsVector ? Undefined[S.Index].Any : scalar(S).Unknown ? ~0ULL : 0;
  }
  /// A vector slot's values, defined or not.
  const LaneValues &values(Slot S) const {
    assert(S.IsVector);
    return Values[S.Index];
  }
  void readUndefinedBits(Slot S, LaneValues &Into) const;

  /// These write the given lanes of a vector slot.
  MIRFIX_INLINE void write(Slot To, const LaneValues &From, uint64_t Lanes) {
    assert(To.IsVector);
    UndefinedLanes &U = Undefined[To.Index];
    bool KeepsAny = (~U.Any | U.Partly) & ~Lanes & AllLanes;
    U.Any &= ~Lanes;
    U.Partly &= ~Lanes;
    if (KeepsAny)
      return blend(Values[To.Index], From, Lanes);
    for (size_t First = 0; First < WaveSize; First += 32) {
      uint32_t Half[32];
      std::memcpy(Half, &From[First], sizeof(Half));
      std::memcpy(&Values[To.Index][First], Half, sizeof(Half));
    }
  }
  void write(Slot To, LaneWord From, uint64_t Lanes);
  void copy(Slot To, Slot From, uint64_t Lanes);
  void undefine(Slot To, uint64_t Lanes) {
    assert(To.IsVector);
    Undefined[To.Index].Any |= Lanes;
    Undefined[To.Index].Partly &= ~Lanes;
  }

private:
  struct UndefinedLanes {
    /// The lanes with undefined bits, and of those the ones for which Masks
    /// says which bits. In the others, all are.
    uint64_t Any = ~0ULL, Partly = 0;
  };

  void blend(LaneValues &To, const LaneValues &From, uint64_t Lanes) const;

  const Program &P;
  const unsigned WaveSize;
  const uint64_t AllLanes;
  std::vector<WordBits> Scalars;
  std::vector<UndefinedLanes> Undefined;
  /// From calloc, so that the pages that a run never touches cost nothing.
  std::unique_ptr<void, decltype(&std::free)> Storage;
  LaneValues *Values, *Masks;
};

} // namespace mirfix

#endif
