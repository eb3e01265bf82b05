// The launch in which a wave that runs by itself finds itself: a workgroup that
// suits the function, and the memory that nothing may write.

#ifndef MIRFIX_TOOL_INTERPRETER_SURROUNDINGS_H
#define MIRFIX_TOOL_INTERPRETER_SURROUNDINGS_H

#include "tool/interpreter/Inputs.h"
#include "tool/interpreter/launch/WavePlace.h"

namespace mirfix {

class Surroundings {
public:
  /// The constants are those of all the programs. The arguments must outlive
  /// their use.
  void reset(const Interface &Signature, const InputSource &Source,
             ArrayRef<const Program *> Programs);

  WavePlace place() const { return {Setup, GroupId, Setup.Group, WaveIndex}; }
  /// The caller's stack pointer, in the bytes of one lane.
  uint32_t incomingStack() const;
  static bool holdsArguments(uint64_t Address) {
    return Address >= Arguments && Hi_32(Address) == Hi_32(Arguments);
  }
  static uint64_t offsetInArguments(uint64_t Address) {
    return Address - Arguments;
  }

  /// What the aligned word of global memory holds, if that never changes.
  /// Arbitrary is what it would hold at first otherwise.
  std::optional<uint32_t> constantAt(uint64_t Address,
                                     uint32_t Arbitrary) const;
  static bool mayBeConstant(uint64_t Address) {
    return Hi_32(Address) == Hi_32(Packet) || AddressMap::isOfName(Address);
  }

private:
  /// The arguments come last, since they can be of any size.
  static constexpr uint64_t Packet = 0x5a5a00000000, Queue = Packet + 0x10000,
                            CallersHidden = Queue + 0x10000,
                            Arguments = CallersHidden + 0x10000;

  void chooseGroup(unsigned WaveSize);
  uint32_t argumentAt(uint32_t Offset, uint32_t Arbitrary) const;

  const Interface *Signature = nullptr;
  const InputSource *Source = nullptr;
  SmallVector<const Program *, 2> Programs;
  Dispatch Setup;
  Extent GroupId = {};
  unsigned WaveIndex = 0;
  /// The packet, the queue and the hidden arguments, once one is read.
  mutable std::optional<std::array<Region, 3>> Described;
};

} // namespace mirfix

#endif
