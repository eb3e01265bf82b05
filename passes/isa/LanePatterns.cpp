#include "passes/isa/LanePatterns.h"

namespace mirfix {
namespace {

/// The values of dpp_ctrl. In the first five, the last digit is an amount.
enum : unsigned {
  RowShiftLeft = 0x100,
  RowShiftRight = 0x110,
  RowRotateRight = 0x120,
  RowShare = 0x150,
  RowXor = 0x160,
  WaveShiftLeft = 0x130,
  WaveRotateLeft = 0x134,
  WaveShiftRight = 0x138,
  WaveRotateRight = 0x13c,
  RowMirror = 0x140,
  HalfRowMirror = 0x141,
  Broadcast15 = 0x142,
  Broadcast31 = 0x143,
};

std::optional<unsigned> onlyIf(bool Exists, unsigned Lane) {
  return Exists ? std::optional(Lane) : std::nullopt;
}

} // namespace

std::optional<unsigned> dppSourceLane(unsigned Control, unsigned Lane) {
  // Below the first shift, two bits pick the source for each lane of a quad.
  if (Control < RowShiftLeft)
    return (Lane & ~3U) + (Control >> Lane % 4 * 2 & 3);
  unsigned Row = Lane & ~15U, Place = Lane % 16, Amount = Control % 16;
  // clang-format off
  switch (Control - Amount) {
  case RowShiftLeft:    return onlyIf(Place + Amount < 16, Lane + Amount);
  case RowShiftRight:   return onlyIf(Place >= Amount, Lane - Amount);
  case RowRotateRight:  return Row + (Place - Amount) % 16;
  case RowShare:        return Row + Amount;
  case RowXor:          return Lane ^ Amount;
  default:              break;
  }
  switch (Control) {
  case WaveShiftLeft:   return onlyIf(Lane < 63, Lane + 1);
  case WaveRotateLeft:  return (Lane + 1) % 64;
  case WaveShiftRight:  return onlyIf(Lane > 0, Lane - 1);
  case WaveRotateRight: return (Lane - 1) % 64;
  case RowMirror:       return Lane ^ 15;
  case HalfRowMirror:   return Lane ^ 7;
  case Broadcast15:     return onlyIf(Lane > 15, Row - 1);
  case Broadcast31:     return onlyIf(Lane > 31, 31);
  default:              return std::nullopt;
  }
  // clang-format on
}

std::optional<unsigned> swizzleSourceLane(unsigned Pattern, unsigned Lane) {
  constexpr unsigned Quads = 0x8000, Rotation = 0xc000, Fft = 0xe000;
  Pattern &= 0xffff;
  unsigned Half = Lane & ~31U, Kept = Pattern & 31, Middle = Pattern >> 5 & 31;
  if (Pattern >= Fft)
    return std::nullopt;
  if (Pattern >= Rotation) {
    unsigned Moved = Pattern >> 10 & 1 ? Lane - Middle : Lane + Middle;
    return Half | (Lane & Kept) | (Moved & ~Kept & 31);
  }
  if (Pattern >= Quads)
    return dppSourceLane(Pattern & 0xff, Lane);
  return Half | (((Lane & Kept) | Middle) ^ (Pattern >> 10));
}

} // namespace mirfix
