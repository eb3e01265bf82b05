// Which lane each lane of a DPP or swizzle instruction reads.

#ifndef MIRFIX_PASSES_ISA_LANEPATTERNS_H
#define MIRFIX_PASSES_ISA_LANEPATTERNS_H

#include <optional>

namespace mirfix {

/// Nothing if the control points outside the row or the wave.
std::optional<unsigned> dppSourceLane(unsigned Control, unsigned Lane);

/// Whether the row and bank masks let the lane be written.
inline bool dppWrites(unsigned RowMask, unsigned BankMask, unsigned Lane) {
  return (RowMask >> Lane / 16 & 1) && (BankMask >> Lane / 4 % 4 & 1);
}

/// DS_SWIZZLE_B32's source for this offset. Nothing for its FFT mode.
std::optional<unsigned> swizzleSourceLane(unsigned Pattern, unsigned Lane);

} // namespace mirfix

#endif
