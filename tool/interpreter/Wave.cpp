#include "tool/interpreter/Wave.h"

#include "tool/interpreter/Compute.h"

namespace mirfix {

uint64_t defaultStepLimit(const Program &P) {
  return 25'000 + 16 * P.Steps.size();
}

std::vector<SmallVector<SeenWord, 4>>
operandsOf(const Trace &T, const Trace::Event &E, unsigned WaveSize) {
  std::vector<SmallVector<SeenWord, 4>> Operands;
  if (E.What->Is == step::Event::Kill)
    return Operands;
  const WordBits *Next = T.Values.data() + E.FirstValue;
  for (const step::Event::Operand &Operand : E.What->Operands) {
    Operands.emplace_back();
    for (Slot Word : Operand.Value) {
      Operands.back().push_back({Next, Word.IsVector != 0});
      Next += Word.IsVector ? WaveSize : 1;
    }
  }
  return Operands;
}

uint64_t Wave::lanesSeenByCaller(unsigned Word) const {
  uint64_t All = maskTrailingOnes<uint64_t>(P.WaveSize);
  return P.Functions[0].CalleeSaved[Word] ? All
         : Word >= word::Vgpr0            ? All & ~exec()
                                          : 0;
}

void Wave::clearTrace() {
  Seen.Events.clear();
  Seen.Values.clear();
  Seen.Choices.clear();
}

void Wave::start() {
  clearTrace();
  Seen.NumEvents = Seen.NumChoices = 0;
  Seen.Uninterpreted.clear();
  Seen.Reached.clear();
  Seen.Reached.resize(P.Listing.size());
  Reached = &Seen.Reached;
  Watcher = Settings->Watcher;
  restart(0);
  Contents.reset(*Source);

  WordSet Used = Settings->HasUndefinedInputs ? WordSet()
                                              : P.Mentioned | Settings->AlsoSet;
  for (unsigned Word = 0; Word < word::End; ++Word) {
    Slot To = physicalSlot(Word);
    if (To.IsVector && Used[Word]) {
      LaneValues Values;
      Source->fillRegister(Word, Values);
      Registers.write(To, Values, ~0ULL);
    } else if (!To.IsVector && !Settings->HasUndefinedInputs &&
               (Used[Word] || Word >= word::VccLo)) {
      Registers.setScalar(To, {Source->scalarRegister(Word), 0});
    }
  }
  for (const WideLiteral &Literal : P.WideLiterals)
    Registers.setPair(
        Literal.Where,
        {Source->keepsWideLiterals() ? Literal.Written : Literal.Encoded, 0});
  Registers.setPair(slot::Exec, {Source->exec(P.WaveSize), 0});
  Registers.setPair(slot::Live, Registers.pair(slot::Exec));
  Registers.setScalar(slot::Mode, {P.Mode, 0});
  Registers.setScalar(slot::MemoryVersion, {0, 0});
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

bool Wave::undefinesResults() const {
  return Settings->UndefinedResults && Settings->UndefinedResults->test(Origin);
}

void Wave::perform(const step::Uninterpreted &Unknown) {
  if (Settings->UndefinesUninterpreted && !Unknown.IsAddress) {
    if (Lanes || (!Unknown.Results.empty() && !Unknown.Results[0].IsVector))
      Seen.Uninterpreted.insert(Origin);
    return undefine(Unknown.Results);
  }
  if (undefinesResults())
    return undefine(Unknown.Results);
  hashInputs(Unknown, Registers, Lanes);
}

void Wave::perform(const step::Inexact &Inexact) {
  if (undefinesResults())
    undefine(Inexact.Results);
}

void Wave::perform(const step::Access &Access) {
  forEachLane(Access.IsPerLane ? Lanes : 1, [&](unsigned Lane) {
    WideBits Address = Registers.lane(Access.Address, Lane);
    bool IsKnown = Address.isKnown() && !Settings->HasUndefinedInputs;
    Memory::Place Where{Access.Space, Lane, Address.Value};
    if (!Access.IsStore)
      Registers.setLane(Access.Data, Lane,
                        IsKnown ? Contents.load(Where, Access.Bytes)
                                : WordBits());
    else if (IsKnown)
      Contents.store(Where, Access.Bytes, Registers.lane(Access.Data, Lane));
  });
  if (Access.IsStore)
    Registers.setScalar(slot::MemoryVersion, {Lo_32(Seen.NumEvents), 0});
}

void Wave::record(const step::Event &Event, uint64_t Over) {
  ++Seen.NumEvents;
  Seen.Events.push_back({&Event, Origin, Over, Seen.Values.size()});
  for (const step::Event::Operand &Operand : Event.Operands)
    for (Slot Word : Operand.Value)
      for (unsigned Lane = 0; Lane < (Word.IsVector ? P.WaveSize : 1); ++Lane)
        Seen.Values.push_back(Registers.lane(Word, Lane));
  // Keeping a value costs about as much as a step, and the limit bounds both.
  NumSteps += (Seen.Values.size() - Seen.Events.back().FirstValue) / MaxLanes;
}

void Wave::perform(const step::Event &Event) {
  if (Event.Is == step::Event::Kill) {
    const Slots &Mask = Event.Operands[0].Value;
    uint64_t Alive = Registers.pair(slot::Live).Value;
    uint64_t Dying = Registers.pair({Mask[0], Mask[1]}).Value & Alive;
    if (Dying)
      record(Event, Dying);
    Registers.setPair(slot::Live, {Alive & ~Dying, 0});
    if (Dying && Dying == Alive)
      end();
    return;
  }
  if (Event.Is == step::Event::NeedsLanes && !exec())
    return;
  record(Event, exec());
  if (Event.Is == step::Event::End || Event.Is == step::Event::Return)
    end();
  if (Event.Clobbers) {
    Contents.clobber(Event.Clobbers, Seen.NumEvents);
    Registers.setScalar(slot::MemoryVersion, {Lo_32(Seen.NumEvents), 0});
  }
}

void Wave::perform(const step::Receive &Receive) {
  uint64_t Key = mix(0, Seen.NumEvents) * 64 + Receive.Index;
  if (Settings->HasUndefinedInputs)
    return undefine(Receive.To);
  if (!Receive.To.IsVector)
    return Registers.setScalar(Receive.To, {Source->draw(Key, 0), 0});
  LaneValues Values;
  Source->fill(Key, Values);
  Registers.write(Receive.To, Values, Lanes);
}

uint64_t Wave::chooseFor(uint64_t Undefined) {
  Seen.Choices.push_back({Origin, unsigned(Seen.NumEvents), Undefined});
  // Often all or none, or some branches would never be taken.
  uint64_t Random = Source->noise(mix(1, ++Seen.NumChoices));
  return Undefined == 1    ? Random
         : Random % 4 == 0 ? 0
         : Random % 4 == 1 ? ~0ULL
                           : mix(Random, 0);
}

} // namespace mirfix
