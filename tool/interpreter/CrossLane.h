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

} // namespace mirfix

#endif
