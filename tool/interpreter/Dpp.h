// Which lane each lane of a DPP instruction reads.

#ifndef MIRFIX_TOOL_INTERPRETER_DPP_H
#define MIRFIX_TOOL_INTERPRETER_DPP_H

#include <optional>

namespace mirfix {

/// Nothing if the control points outside the row or the wave.
std::optional<unsigned> dppSourceLane(unsigned Control, unsigned Lane);

/// Whether the row and bank masks let the lane be written.
inline bool dppWrites(unsigned RowMask, unsigned BankMask, unsigned Lane) {
  return (RowMask >> Lane / 16 & 1) && (BankMask >> Lane / 4 % 4 & 1);
}

} // namespace mirfix

#endif
