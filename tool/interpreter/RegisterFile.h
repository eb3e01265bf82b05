// The contents of a program's slots, with the bits that are undefined.

#ifndef MIRFIX_TOOL_INTERPRETER_REGISTERFILE_H
#define MIRFIX_TOOL_INTERPRETER_REGISTERFILE_H

#include "tool/interpreter/Program.h"

#include <memory>

namespace mirfix {

/// Value means nothing in the bits that Undefined has set.
template <typename T> struct MaybeDefined {
  T Value = 0;
  T Undefined = ~T(0);

  T defined() const { return Value & ~Undefined; }
};
using Bits = MaybeDefined<uint32_t>;
using WideBits = MaybeDefined<uint64_t>;

inline bool hasLane(uint64_t Lanes, unsigned Lane) { return Lanes >> Lane & 1; }

template <typename Body> void forEachLane(uint64_t Lanes, Body Visit) {
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(static_cast<unsigned>(countr_zero(Lanes)));
}

/// A scalar slot reads as the same in every lane. A write to slot::Zero is
/// dropped.
class RegisterFile {
public:
  explicit RegisterFile(const Program &P);

  /// Makes everything undefined but the program's constants.
  void reset();

  Bits scalar(Slot S) const { return Scalars[S.Index]; }
  void setScalar(Slot S, Bits Value) {
    if (S != slot::Zero)
      Scalars[S.Index] = Value;
  }
  WideBits pair(SlotPair S) const {
    Bits Lo = scalar(S.Lo), Hi = scalar(S.Hi);
    return {Make_64(Hi.Value, Lo.Value), Make_64(Hi.Undefined, Lo.Undefined)};
  }
  void setPair(SlotPair S, WideBits Value) {
    setScalar(S.Lo, {Lo_32(Value.Value), Lo_32(Value.Undefined)});
    setScalar(S.Hi, {Hi_32(Value.Value), Hi_32(Value.Undefined)});
  }

  Bits lane(Slot S, unsigned Lane) const {
    if (!S.IsVector)
      return scalar(S);
    const Gaps &G = Undefined[S.Index];
    return {Values[S.Index][Lane], !hasLane(G.Any, Lane) ? 0
                                   : hasLane(G.Partly, Lane)
                                       ? Masks[S.Index][Lane]
                                       : ~0U};
  }
  void setLane(Slot S, unsigned Lane, Bits Value);

  /// The lanes in which some bit is undefined.
  uint64_t undefinedLanes(Slot S) const {
    return S.IsVector            ? Undefined[S.Index].Any
           : scalar(S).Undefined ? ~0ULL
                                 : 0;
  }
  /// A vector slot's values, defined or not.
  const LaneValues &values(Slot S) const { return Values[S.Index]; }

  /// These write the given lanes of a vector slot.
  void write(Slot To, const LaneValues &From, uint64_t Lanes);
  void copy(Slot To, Slot From, uint64_t Lanes);
  void undefine(Slot To, uint64_t Lanes) {
    Undefined[To.Index].Any |= Lanes;
    Undefined[To.Index].Partly &= ~Lanes;
  }

private:
  struct Gaps {
    /// The lanes with undefined bits, and of those the ones that have defined
    /// bits too, which Masks tells apart.
    uint64_t Any = ~0ULL, Partly = 0;
  };
  /// From calloc, so that the pages that a run never touches cost nothing.
  using Storage = std::unique_ptr<LaneValues[], decltype(&std::free)>;

  const Program &P;
  const unsigned WaveSize;
  std::vector<Bits> Scalars;
  std::vector<Gaps> Undefined;
  Storage Values, Masks;
  /// The last partial set of lanes written, and all ones in each of them.
  uint64_t BlendLanes = 0;
  LaneValues Blend = {};
};

} // namespace mirfix

#endif
