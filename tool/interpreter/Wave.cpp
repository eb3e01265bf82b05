#include "tool/interpreter/Wave.h"

#include "tool/interpreter/Compute.h"

namespace mirfix {

using Event = step::Event;

uint64_t defaultStepLimit(const Program &P) {
  return 25'000 + 16 * P.Steps.size();
}

uint64_t Wave::lanesSeenByCaller(unsigned Word) const {

  return Frame->IsBottom            ? 0
         : P.function().keeps(Word) ? AllLanes
         : Word >= word::Vgpr0      ? AllLanes & ~exec() & ~FirstExec
                                    : 0;
}

void Wave::clearTrace() {
  Seen.Events.clear();
  Seen.Values.clear();
  Seen.Touches.clear();
  Seen.Choices.clear();
}

ArrayRef<Hazard> Wave::hazards() const {
  return TracksWaits ? ArrayRef(Waits.hazards()) : ArrayRef<Hazard>();
}

const Trace &Wave::run(const InputSource &NewSource,
                       const RunSettings &NewSettings) {
  Source = &NewSource;
  Settings = &NewSettings;
  start();
  resume(Settings->MaxSteps);
  Seen.NumSteps = NumSteps;
  Seen.Ended = hasEnded();
  return Seen;
}

void Wave::beginEntry() {
  if (Settings->Junk)
    Registers.setScalar(slot::Undefined, {Settings->Junk->at(NumSteps), 0});
  if (!TracksWaits)
    return;

  const Timing &Next = P.Timings[Origin];
  OrderedStores |= Next.Orders;
  UnfinishedBefore = Waits.unfinishedStores();
  Waits.issue(Next, Origin, exec());
}

void Wave::perform(const step::Uninterpreted &Unknown) {
  if (Settings->UndefinesUninterpreted && !Unknown.IsAddress) {
    if (Lanes || (!Unknown.Results.empty() && !Unknown.Results[0].IsVector))
      Seen.Uninterpreted.insert(Origin);
    return undefine(Unknown.Results);
  }
  if (Settings->UndefinedResults && Settings->UndefinedResults->test(Origin))
    return undefine(Unknown.Results);
  hashInputs(Unknown, Registers, Lanes);
}

void Wave::perform(const step::Inexact &Inexact) {
  if (Settings->UndefinedResults && Settings->UndefinedResults->test(Origin))
    undefine(Inexact.Results);
}

Trace::Event &Wave::record(Event::Kind Is, uint64_t Over) {
  ++Seen.NumEvents;
  return Seen.Events.emplace_back(
      Trace::Event{.Is = Is,
                   .Origin = Origin,
                   .Lanes = Over,
                   .Ordered = OrderedStores,
                   .Unfinished = TracksWaits ? UnfinishedBefore : uint8_t(0)});
}

void Wave::record(const Event &What, uint64_t Over) {
  Trace::Event &Added = record(What.Is, Over);
  Added.What = &What;
  Added.First = Seen.Values.size();
  for (const Event::Operand &Operand : What.Operands)
    for (Slot Word : Operand.Value) {
      size_t First = Seen.Values.size();
      unsigned Count = Word.IsVector ? P.WaveSize : 1;
      Seen.Values.resize(First + Count);
      for (unsigned Lane = 0; Lane < Count; ++Lane)
        Seen.Values[First + Lane] = Registers.lane(Word, Lane);
    }
  Added.End = Seen.Values.size();
  // Keeping a value costs about as much as a step, and the limit bounds both.
  NumSteps += (Added.End - Added.First) / MaxLanes;
}

void Wave::kill(const Event &What) {
  const Slots &Mask = What.Operands[0].Value;
  uint64_t Alive = Registers.pair(slot::Live).Value;
  uint64_t Dying = Registers.pair({Mask[0], Mask[1]}).Value & Alive;
  if (Dying)
    record(What, Dying);
  Registers.setPair(slot::Live, {Alive & ~Dying, 0});
}

/// A callee overwrites what lies above the stack pointer, and the start of each
/// object that it may know of.
void Wave::letCalleeUseStack() {
  constexpr uint32_t MostBytes = 64;
  if (WordBits Pointer = Registers.scalar(physicalSlot(word::StackPointer));
      Pointer.isKnown())
    Contents.releaseFrom(Pointer.Value >> P.StackScale);
  for (const StackObject &Object : Frame->Objects) {
    if (!Object.Identity || !Object.Escapes)
      continue;
    for (uint32_t At = 0; At < std::min(Object.Size, MostBytes); At += 4) {
      uint64_t Key = mix(NumAsked, Object.Identity) * MostBytes + At / 4;
      forEachLane(exec(), [&](unsigned Lane) {
        Contents.store(
            {AddressSpace::Private, Lane, frameBase() + Object.Offset + At},
            std::min(Object.Size - At, 4U), {Source->draw(Key, Lane), 0});
      });
    }
  }
}

void Wave::clobber(unsigned Spaces) {
  Contents.clobber(Spaces);
  Registers.setScalar(slot::MemoryVersion, {Contents.numClobbers(), 0});
}

void Wave::perform(const Event &What) {
  if (What.Is == Event::Kill)
    return kill(What);
  if (What.Is == Event::Fence)
    OrderedStores |= P.storesOrderedBy(What);
  if ((What.NeedsLanes && !exec()) ||
      (What.Is == Event::Fence && Settings->IgnoresFences))
    return;
  record(What, exec());
  Seen.NumPublished += What.Publishes;
  NumAsked += What.Is == Event::Ordered || What.Is == Event::Call;
  if (What.ends())
    return end();
  if (What.Clobbers)
    clobber(What.Clobbers);
  if (What.Is == Event::Call)
    letCalleeUseStack();
}

void Wave::perform(const step::Receive &Receive) {
  ++NumReceived;
  uint64_t Key = mix(0, NumAsked) * 2048 + Receive.Key;
  if (Settings->HasUndefinedInputs)
    return undefine(Receive.To);
  if (!Receive.To.IsVector)
    return Registers.setScalar(Receive.To, {Source->draw(Key, 0), 0});
  LaneValues Values;
  Source->fill(Key, Values);
  if (Receive.Promise.promisesAnything())
    for (uint32_t &Value : Values)
      Value = Receive.Promise.constrain(Value);
  Registers.write(Receive.To, Values, Lanes);
}

uint64_t Wave::chooseFor(uint64_t Undefined) {
  Seen.Choices.push_back({Origin, unsigned(Seen.NumEvents), Undefined});
  // Often all or none, or some branches would never be taken.
  uint64_t Random =
      Source->noise(mix(1 + Settings->ChoiceSeed, ++Seen.NumChoices));
  return Undefined == 1    ? Random
         : Random % 4 == 0 ? 0
         : Random % 4 == 1 ? ~0ULL
                           : mix(Random, 0);
}

} // namespace mirfix
