#include "tool/interpreter/Surroundings.h"

namespace mirfix {

/// Most kernels do their work only for ids below some argument, so the ids are
/// often the lowest.
void Surroundings::chooseGroup(unsigned WaveSize) {
  uint64_t Random = Source->noise(hashOf("group"));
  auto Next = [&](uint64_t Limit) { return (Random = mix(Random, 0)) % Limit; };
  uint32_t Most = Signature->MaxGroupSize;
  const Extent Usual[] = {{std::min(Most, 64U), 1, 1},
                          {std::min(Most, 256U), 1, 1},
                          {Most, 1, 1},
                          Most < 64 ? Extent{1, Most, 1} : Extent{8, 4, 2},
                          {1, 1, Most}};
  Setup.Group = Signature->RequiredGroup.value_or(Usual[Next(9) % 5]);
  uint64_t Items = uint64_t(Setup.Group[0]) * Setup.Group[1] * Setup.Group[2];
  bool IsFirst = Next(Source->isOrdinary() ? 4 : 2);
  WaveIndex =
      IsFirst
          ? 0
          : Next(divideCeil(std::clamp<uint64_t>(Items, 1, 1024), WaveSize));
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    uint32_t Limit = std::min(Axis ? 0xffff : UINT32_MAX / Setup.Group[0],
                              Signature->MaxGroups[Axis]);
    uint32_t Count = std::min<uint64_t>(
        Next(4) || Source->isOrdinary() ? 1 + Next(4) : 1 + Next(Limit), Limit);
    GroupId[Axis] = IsFirst ? 0 : Next(Count);
    Setup.Grid[Axis] = Count * Setup.Group[Axis];
  }
  Setup.Id = mix(Random, 1);
}

void Surroundings::reset(const Interface &NewSignature,
                         const InputSource &NewSource,
                         ArrayRef<const Program *> All) {
  Signature = &NewSignature;
  Source = &NewSource;
  Programs.assign(All.begin(), All.end());
  Described.reset();
  Setup = {.Arguments = Arguments,
           .HiddenArguments = Signature->IsKernel
                                  ? Arguments + Signature->HiddenOffset
                                  : CallersHidden,
           .Packet = Packet,
           .Queue = Queue,
           .LdsKernelId = Signature->LdsKernelId};
  for (const Program *Each : Programs)
    Setup.StaticLdsSize = std::max(Setup.StaticLdsSize, Each->StaticLdsSize);
  Setup.LdsSize = Setup.StaticLdsSize;
  chooseGroup(Programs.front()->WaveSize);
}

/// No common input is such a number, and the compiler knows that a stack
/// address has at most 17 bits.
uint32_t Surroundings::incomingStack() const {
  return 0x4400 +
         Source->noise(hashOf("stack")) % 0x100 * StackFrame::StackAlignment;
}

uint32_t Surroundings::argumentAt(uint32_t Offset, uint32_t Arbitrary) const {
  for (const auto &[At, Part] : Signature->Promises) {
    if (At / 4 != Offset / 4 || !Signature->IsKernel)
      continue;
    if (!Source->givenWord(Arguments + Offset))
      Arbitrary = Source->adapt(Arbitrary, Part.Means, At / 4, 0);
    unsigned Shift = At % 4 * 8;
    uint32_t Mask = maskTrailingOnes<uint32_t>(alignTo(Part.Width, 8));
    Arbitrary = (Arbitrary & ~(Mask << Shift)) |
                (Part.constrain(Arbitrary >> Shift & Mask) & Mask) << Shift;
  }
  return Arbitrary;
}

std::optional<uint32_t> Surroundings::constantAt(uint64_t Address,
                                                 uint32_t Arbitrary) const {
  auto WordOf = [&](const Region &Home, uint64_t Start) {
    WideBits Word = Home.load(Address - Start, 4);
    return Lo_32(Word.ones() | (Arbitrary & Word.Unknown));
  };
  if (AddressMap::isOfName(Address)) {
    for (const Program *Each : Programs)
      if (auto Next = Each->ConstantMemory.upper_bound(Address);
          Next != Each->ConstantMemory.begin())
        if (const auto &[Start, Home] = *--Next; Address - Start < Home.size())
          return WordOf(Home, Start);
    return std::nullopt;
  }
  if (Address >= Arguments && Address - Setup.HiddenArguments >= HiddenSize)
    return argumentAt(Address - Arguments, Arbitrary);
  if (!Described) {
    Region Hidden("", HiddenSize);
    // The offsets of the grid come first, or after the sizes.
    if (Source->noise(hashOf("offsets")) % 4)
      Hidden.set(Signature->HasGridInHiddenArguments ? 40 : 0,
                 std::string(24, 0));
    if (Signature->HasGridInHiddenArguments)
      addHiddenArguments(Hidden, 0, Setup);
    Described = {dispatchPacketFor(Setup), queueForDispatch(),
                 std::move(Hidden)};
  }
  return Address < Queue ? WordOf((*Described)[0], Packet)
         : Address < CallersHidden
             ? WordOf((*Described)[1], Queue)
             : WordOf((*Described)[2], Setup.HiddenArguments);
}

} // namespace mirfix
