#include "tool/interpreter/launch/WavePlace.h"

#include "passes/isa/MemoryForms.h"

namespace mirfix {

/// A lane beyond the workgroup gets the id of another in its wave.
Extent WavePlace::itemIdOf(unsigned Lane, unsigned WaveSize) const {
  auto [X, Y, Z] = GroupSize;
  unsigned First = Index * WaveSize, Left = std::max(X * Y * Z - First, 1U);
  unsigned Flat = First + (Lane < Left ? Lane : Lane % Left);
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
    for (auto [I, Word] : enumerate(Input.Words)) {
      auto PartIn = [&, I = I](unsigned Lane) -> uint32_t {
        return valueOf(Input.Holds, Lane, WaveSize) << Input.Shift >> 32 * I;
      };
      if (!Word.IsVector) {
        Registers.setScalar(Word,
                            {Registers.scalar(Word).Value | PartIn(0), 0});
        continue;
      }
      LaneValues Values = Registers.values(Word);
      for (unsigned Lane = 0; Lane < WaveSize; ++Lane)
        Values[Lane] |= PartIn(Lane);
      Registers.write(Word, Values, ~0ULL);
    }
}

} // namespace mirfix
