// The moves between lanes that both machine instructions and intrinsics make.
// Each returns a temporary.

#ifndef MIRFIX_TOOL_INTERPRETER_CROSSLANE_H
#define MIRFIX_TOOL_INTERPRETER_CROSSLANE_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

Slot readLane(StepBuilder &B, Slot From, Slot Lane);
Slot readFirstLane(StepBuilder &B, Slot From);

/// Base plus the bits of half a lane mask that are below each lane's own.
Slot countBitsBelow(StepBuilder &B, Slot Mask, Slot Base, bool OfHighHalf);

/// DS_PERMUTE or DS_BPERMUTE. The address is four times the lane.
Slot permute(StepBuilder &B, Slot From, Slot Address, bool IsForward);

/// Nothing for a pattern that is not modelled.
std::optional<Slot> swizzle(StepBuilder &B, Slot From, unsigned Pattern);

/// Three bits of Selectors pick the source for each lane of a group of eight.
Slot moveByDpp8(StepBuilder &B, Slot From, uint32_t Selectors,
                bool FetchesInactive);

/// V_PERMLANE16 and its kin.
struct RowPermutation {
  /// Four bits pick each lane's source in a row of 16. They are in a pair of
  /// scalars, or in each lane's own word.
  SlotPair Choices;
  bool ChoicesArePerLane, IsAcrossRows, FetchesInactive, ZeroesInactive;
};

Slot permuteRows(StepBuilder &B, Slot From, Slot Old,
                 const RowPermutation &How);

/// Each lane reads the one whose number differs in this bit.
Slot readPartner(StepBuilder &B, Slot From, unsigned Distance,
                 bool SkipsInactive = false);

/// The upper lanes of each pair in First trade places with the lower ones in
/// Second.
std::array<Slot, 2> swapLanes(StepBuilder &B, Slot First, Slot Second,
                              unsigned Distance);

SlotPair reduceLanes(StepBuilder &B, SlotPair From, const WaveReduction &How);

/// The move between lanes that comes before a DPP instruction's operation.
class DppMove {
public:
  DppMove(StepBuilder &B, unsigned Control, unsigned RowMask, unsigned BankMask,
          bool ZeroesMissing);

  Slot move(Slot Word) const;
  SlotPair writtenLanes() const { return Written; }

private:
  StepBuilder &B;
  Slot From;
  uint64_t HasSource = 0;
  SlotPair Written;
};

} // namespace mirfix

#endif
