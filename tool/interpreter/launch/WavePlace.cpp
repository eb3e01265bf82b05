#include "tool/interpreter/launch/WavePlace.h"

#include "passes/isa/MemoryForms.h"

namespace mirfix {

/// A lane beyond the workgroup gets the id of one within it.
Extent WavePlace::itemIdOf(unsigned Lane, unsigned WaveSize) const {
  unsigned Flat = Index * WaveSize + Lane;
  auto [X, Y, Z] = GroupSize;
  return Flat < X ? Extent{Flat, 0, 0}
                  : Extent{Flat % X, Flat / X % Y, Flat / X / Y % Z};
}

uint64_t WavePlace::valueOf(AbiValue Which, unsigned Lane,
                            unsigned WaveSize) const {
  using enum AbiValue;
  // clang-format off
  switch (Which) {
  case ItemIdX:
  case ItemIdY:
  case ItemIdZ:         return itemIdOf(Lane, WaveSize)[unsigned(Which) - unsigned(ItemIdX)];
  case GroupIdX:
  case GroupIdY:
  case GroupIdZ:        return GroupId[unsigned(Which) - unsigned(GroupIdX)];
  case WaveId:          return Index;
  case Zero:            return 0;
  case DispatchId:      return Setup.Id;
  case DispatchPacket:  return Setup.Packet;
  case Queue:           return Setup.Queue;
  case Arguments:       return Setup.Arguments;
  case HiddenArguments: return Setup.HiddenArguments;
  case LdsKernelId:     return Setup.LdsKernelId;
  case StaticLdsSize:   return Setup.StaticLdsSize;
  case ScratchBase:     return Make_64(descriptor::Swizzles, 0);
  case ScratchFormat:   return Make_64(descriptor::AddsLaneId, UINT32_MAX);
  }
  // clang-format on
  llvm_unreachable("covered switch");
}

void WavePlace::preload(ArrayRef<Preload> Inputs, RegisterFile &Registers,
                        unsigned WaveSize) const {
  // Several values may share a register.
  for (const Preload &Input : Inputs)
    for (Slot Word : Input.Words)
      if (Word.IsVector)
        Registers.write(Word, LaneValues{}, ~0ULL);
      else
        Registers.setScalar(Word, {0, 0});
  for (const Preload &Input : Inputs)
    for (auto [I, Word] : enumerate(Input.Words))
      for (unsigned Lane = 0; Lane < (Word.IsVector ? WaveSize : 1); ++Lane) {
        uint32_t Part =
            valueOf(Input.Holds, Lane, WaveSize) << Input.Shift >> 32 * I;
        Registers.setLane(Word, Lane,
                          {Registers.lane(Word, Lane).Value | Part, 0});
      }
}

} // namespace mirfix
