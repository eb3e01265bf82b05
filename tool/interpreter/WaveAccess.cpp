// The memory accesses of a wave that runs by itself, and which of them the
// outside sees.

#include "tool/interpreter/AliasFacts.h"
#include "tool/interpreter/Wave.h"

namespace mirfix {

using Event = step::Event;

struct Wave::Seat {
  /// For the trace.
  std::optional<uint64_t> Address;
  /// Whether anything but this function can read it.
  bool IsVisible;
};

/// Nothing if the address is undefined.
std::optional<Place> Wave::placeOf(const step::Access &Access, unsigned Lane) {
  WideBits Address = Registers.lane(Access.Address, Lane);
  if (!Address.isKnown() || Settings->HasUndefinedInputs)
    return std::nullopt;
  Place Where = Place::of(Access.Space, Lane, Address.Value);
  if (TracksWaits && Where.Space == AddressSpace::Local)
    Waits.touchLds(Where.Address / 4, Origin, P.Accesses[Access.Rules]);
  std::optional<unsigned> Meant = P.Accesses[Access.Rules].StackObject;
  if (!Meant || Where.Space != AddressSpace::Private)
    return Where;
  const StackObject &Object = Frame->Objects[*Meant];
  uint32_t Offset = Where.Address - frameBase();
  if (!Object.Size || Object.contains(Offset))
    return Where;
  if (Access.IsContinuation && !Access.IsStore) {
    Seen.ReadsPastObject = true;
  } else {
    if (!Seen.StrayLanes)
      Seen.FirstStray = {Origin, Lane, *Meant, int32_t(Offset - Object.Offset)};
    Seen.StrayLanes |= uint64_t(1) << Lane;
  }
  return Where;
}

Wave::Seat Wave::seatOf(Place Where, const AccessRules &Rules) const {
  constexpr uint32_t MostOutgoing = 1 << 12;
  // A dynamic alloca may lie anywhere, and be written before the stack pointer
  // moves past it. A callee's arguments have no pointer in the IR.
  if (Frame->IsDynamic && Where.Space == AddressSpace::Private && Rules.Facts &&
      Rules.Facts->hasObject() && !Rules.Facts->isOfArgument() &&
      !Rules.StackObject)
    return {std::nullopt, false};
  if (Where.Space != AddressSpace::Private || Hi_32(Where.Address) ||
      Where.Address < Incoming)
    return {Where.flat(), true};
  uint32_t Address = Where.Address;
  if (Address - Incoming < Frame->ArgumentBytes)
    return {Make_64(stack_part::Incoming, Address - Incoming), true};
  if (Address < frameBase() + Frame->Size) {
    const StackObject *Object = Frame->find(Address - frameBase());
    if (!Object || !Object->Identity)
      return {std::nullopt, false};
    return {Make_64(stack_part::Object + Object->Identity,
                    Address - frameBase() - Object->Offset),
            Object->Escapes && Frame->Grows};
  }
  uint32_t Top =
      Registers.scalar(physicalSlot(word::StackPointer)).Value >> P.StackScale;
  if (!Frame->Grows || Address >= Top + MostOutgoing)
    return {Where.flat(), true};
  if (Address < Top)
    return {std::nullopt, false};
  return {Make_64(stack_part::Outgoing, Address - Top), true};
}

void Wave::touch(const step::Access &Access, std::optional<Place> Where,
                 Trace::Touch Made) {
  const AccessRules &Rules = P.Accesses[Access.Rules];
  Seat Found = Where ? seatOf(*Where, Rules) : Seat{std::nullopt, true};
  Made.Address = Found.Address;
  // llc adds loads of a kernel's arguments that have no memory operand.
  if (!Access.IsStore && !Rules.IsDescribed && Where &&
      Surroundings::holdsArguments(Where->flat()))
    return;
  if (Found.IsVisible || Rules.isOrdered())
    Seen.Touches.push_back(Made);
  if (Access.IsStore && Where && Where->Space != AddressSpace::Private)
    StoresMade |=
        Where->Space == AddressSpace::Local ? LdsStores : GlobalStores;
}

void Wave::finishAccess(const step::Access &Access, size_t FirstTouch,
                        bool IsAtomic) {
  const AccessRules &Rules = P.Accesses[Access.Rules];
  uint64_t Over = 0;
  for (const Trace::Touch &Each : drop_begin(Seen.Touches, FirstTouch))
    Over |= uint64_t(1) << Each.Lane;
  if (!Over)
    return;
  if (!Access.IsContinuation)
    OrderedStores |= P.storesOrderedBy(Rules.Atomic);
  Event::Kind Is = IsAtomic           ? Event::Atomic
                   : Rules.IsVolatile ? Event::Volatile
                                      : Event::Store;
  Trace::Event &Added = record(Is, Over);
  Added.Access = &Access;
  Added.First = FirstTouch;
  Added.End = Seen.Touches.size();
  NumSteps += 4;
  OrderedStores &= ~std::exchange(StoresMade, 0);
  Seen.NumPublished += Is == Event::Atomic;
  if (isAcquireOrStronger(Rules.Atomic.Ordering))
    clobber(SharedSpaces);
}

void Wave::perform(const step::Access &Access) {
  const AccessRules &Rules = P.Accesses[Access.Rules];
  bool IsSeen = Access.IsStore || Rules.isOrdered();
  // The outside can't tell a scalar access from the same one in every lane.
  uint64_t Over = Access.IsPerLane ? Lanes : IsSeen && exec() ? exec() : 1;
  bool IsUniform = !Access.Address.Lo.IsVector && !Access.Address.Hi.IsVector;
  size_t FirstTouch = Seen.Touches.size();
  std::optional<WordBits> Shared;
  forEachLane(Over, [&](unsigned Lane) {
    if (Shared && !IsSeen)
      return Registers.setLane(Access.Data, Lane, *Shared);
    std::optional<Place> Where = placeOf(Access, Lane);
    Trace::Touch Made{.Lane = uint8_t(Lane), .Bytes = Access.Bytes};
    if (Access.IsStore) {
      Made.Data =
          partOf(Registers.lane(SlotPair{Access.Data}, Lane), 0, Access.Bytes);
      if (Where)
        Made.Old = Contents.store(*Where, Access.Bytes, Made.Data);
      else if (Settings->HeedsWildStores && !hasLane(FirstExec, Lane))
        IsMemorySpoiled = true;
    } else {
      WordBits Value =
          Where && !IsMemorySpoiled
              ? Contents.load(*Where, Access.Bytes,
                              Rules.IsInvariant &&
                                  Where->Space == AddressSpace::Global)
              : WordBits{0, maskTrailingOnes<uint32_t>(8 * Access.Bytes)};
      Registers.setLane(Access.Data, Lane, Value);
      if (IsUniform && Where && Where->Space != AddressSpace::Private)
        Shared = Value;
    }
    if (IsSeen)
      touch(Access, Where, Made);
  });
  if (IsSeen)
    finishAccess(Access, FirstTouch, Rules.isAtomic());
}

/// The lanes take turns from the lowest. No other wave changes these words in
/// the meantime, or a loop around a compare-and-swap would never end.
void Wave::perform(const step::Atomic &Atomic) {
  const step::Access &Access = Atomic.Where;
  unsigned NumWords = divideCeil(Access.Bytes, 4);
  uint8_t Bytes = std::min<uint8_t>(Access.Bytes, 4);
  size_t FirstTouch = Seen.Touches.size();
  SmallVector<std::pair<Place, WordBits>, 0> Results;
  forEachLane(Lanes, [&](unsigned Lane) {
    std::optional<Place> Where = placeOf(Access, Lane);
    WideBits Old;
    if (Where)
      Old = joined(Contents.load(*Where, Bytes),
                   NumWords == 2 ? Contents.load(Where->plus(4), 4)
                                 : WordBits{0, 0});
    WideBits Given = Registers.lane(Atomic.Data, Lane);
    WideBits New = update(Atomic, Old, Lane);
    for (unsigned Word = 0; Word < NumWords; ++Word) {
      Trace::Touch Made{.Data = partOf(Where ? New : Given, 32 * Word, Bytes),
                        .Lane = uint8_t(Lane),
                        .Bytes = Bytes};
      std::optional<Place> At;
      if (Where) {
        At = Where->plus(4 * Word);
        Made.Old = Contents.store(*At, Bytes, Made.Data);
        Results.emplace_back(*At, Made.Data);
      }
      touch(Access, At, Made);
    }
  });
  unsigned Before = Contents.numClobbers();
  finishAccess(Access, FirstTouch, /*IsAtomic=*/true);
  if (Contents.numClobbers() != Before)
    for (auto [Where, Value] : Results)
      Contents.store(Where, Bytes, Value);
}

} // namespace mirfix
