#include "tool/interpreter/Wave.h"

#include "passes/isa/Evaluate.h"
#include "tool/interpreter/Compute.h"

namespace mirfix {

static constexpr SlotPair Exec{physicalSlot(word::ExecLo),
                               physicalSlot(word::ExecHi)};
static constexpr SlotPair Live{slot::LiveLo, slot::LiveHi};

uint64_t defaultStepLimit(const Program &P) {
  return 25'000 + 16 * P.Steps.size();
}

std::vector<SmallVector<SeenWord, 4>>
operandsOf(const Trace &T, const Trace::Event &E, unsigned WaveSize) {
  std::vector<SmallVector<SeenWord, 4>> Operands;
  if (E.What->Is == step::Event::Kill)
    return Operands;
  const Bits *Next = T.Values.data() + E.FirstValue;
  for (const step::Event::Operand &Operand : E.What->Operands) {
    Operands.emplace_back();
    for (Slot Word : Operand.Value) {
      Operands.back().push_back({Next, Word.IsVector != 0});
      Next += Word.IsVector ? WaveSize : 1;
    }
  }
  return Operands;
}

uint64_t Wave::exec() const {
  return Registers.pair(Exec).Value & maskTrailingOnes<uint64_t>(P.WaveSize);
}

uint64_t Wave::lanesSeenByCaller(unsigned Word) const {
  uint64_t All = maskTrailingOnes<uint64_t>(P.WaveSize);
  return P.CalleeSaved[Word] ? All : Word >= word::Vgpr0 ? All & ~exec() : 0;
}

void Wave::start() {
  Seen.Events.clear();
  Seen.Values.clear();
  Seen.Choices.clear();
  Seen.Reached.clear();
  Seen.Reached.resize(P.Listing.size());
  Seen.NumSteps = 0;
  Seen.Ended = false;
  Registers.reset();
  Contents.reset(*Source);

  WordSet Used =
      Settings->IsBlind ? WordSet() : P.Mentioned | Settings->AlsoSet;
  for (unsigned Word = 0; Word < word::End; ++Word) {
    Slot To = physicalSlot(Word);
    if (To.IsVector && Used[Word]) {
      LaneValues Values;
      Source->fillRegister(Word, Values);
      Registers.write(To, Values, ~0ULL);
    } else if (!To.IsVector && !Settings->IsBlind &&
               (Used[Word] || Word >= word::VccLo)) {
      Registers.setScalar(To, {Source->scalarRegister(Word), 0});
    }
  }
  for (const WideLiteral &Literal : P.WideLiterals)
    Registers.setPair(
        Literal.Where,
        {Source->keepsWideLiterals() ? Literal.Written : Literal.Encoded, 0});
  Registers.setPair(Exec, {Source->exec(P.WaveSize), 0});
  Registers.setPair(Live, Registers.pair(Exec));
  Registers.setScalar(slot::Mode, {P.Mode, 0});
  Registers.setScalar(slot::MemoryVersion, {0, 0});
}

const Trace &Wave::run(const InputSource &NewSource,
                       const RunSettings &NewSettings) {
  Source = &NewSource;
  Settings = &NewSettings;
  start();
  for (unsigned Current = 0; Seen.NumSteps <= Settings->MaxSteps;) {
    const ProgramBlock &Block = P.Blocks[Current];
    runSteps(Block.Begin, Block.Exit);
    if (Seen.Ended)
      break;
    unsigned Next =
        std::exchange(TakenBranch, std::nullopt).value_or(Current + 1);
    runSteps(Block.Exit, Block.End);
    if (Settings->Watcher)
      Settings->Watcher->leftBlock(Current, Next);
    Current = Next;
  }
  return Seen;
}

void Wave::runSteps(unsigned Begin, unsigned End) {
  for (unsigned I = Begin; I < End && !TakenBranch && !Seen.Ended; ++I) {
    const Step &Next = P.Steps[I];
    if (Settings->Watcher)
      Settings->Watcher->beforeStep(*this, Next);
    Origin = Next.Origin;
    Lanes = exec();
    // The way out of a divergent loop is only ever taken with no lane active.
    if (Lanes || std::holds_alternative<step::Branch>(Next.Does))
      Seen.Reached.set(Origin);
    if (Next.Lanes != Reach::Active)
      Lanes = Next.Lanes == Reach::All ? maskTrailingOnes<uint64_t>(P.WaveSize)
                                       : wholeQuads(Lanes);
    ++Seen.NumSteps;
    std::visit([this](const auto &Does) { perform(Does); }, Next.Does);
  }
}

void Wave::perform(const step::Copy &Copy) {
  if (Copy.To.IsVector)
    return Registers.copy(Copy.To, Copy.From, Lanes);
  if (!Copy.From.IsVector)
    return Registers.setScalar(Copy.To, Registers.scalar(Copy.From));
  Bits Common = Lanes ? Registers.lane(Copy.From, countr_zero(Lanes)) : Bits();
  forEachLane(Lanes, [&](unsigned Lane) {
    Bits Each = Registers.lane(Copy.From, Lane);
    if (Each.Undefined != Common.Undefined ||
        Each.defined() != Common.defined())
      Common.Undefined = ~0U;
  });
  Registers.setScalar(Copy.To, Common);
}

void Wave::perform(const step::Compute &Compute) {
  compute(Compute, Registers, Lanes, P.WaveSize);
}

void Wave::perform(const step::Guess &Guess) {
  if (!Settings->Doubted || !Settings->Doubted->test(Origin))
    return guess(Guess, Registers, Lanes);
  for (Slot Result : Guess.Results)
    perform(step::Copy{Result, slot::Undefined});
}

void Wave::perform(const step::ReadLane &Read) {
  forEachLane(Read.To.IsVector ? Lanes : 1, [&](unsigned Lane) {
    Bits From = Registers.lane(Read.Lane, Lane);
    Registers.setLane(Read.To, Lane,
                      From.Undefined % P.WaveSize
                          ? Bits()
                          : Registers.lane(Read.From, From.Value % P.WaveSize));
  });
}

void Wave::perform(const step::ReadFirstLane &Read) {
  Registers.setLane(Read.To, 0,
                    Registers.lane(Read.From, Lanes ? countr_zero(Lanes) : 0));
}

void Wave::perform(const step::WriteLane &Write) {
  unsigned First = Lanes ? countr_zero(Lanes) : 0;
  Bits Lane = Registers.lane(Write.Lane, First);
  if (Lane.Undefined % P.WaveSize && Write.To.IsVector)
    return Registers.undefine(Write.To, ~0ULL);
  Registers.setLane(Write.To, Lane.Value % P.WaveSize,
                    Registers.lane(Write.From, First));
}

void Wave::perform(const step::Access &Access) {
  bool IsPerLane = Access.Address.Lo.IsVector || Access.Data.IsVector;
  forEachLane(IsPerLane ? Lanes : 1, [&](unsigned Lane) {
    Bits Lo = Registers.lane(Access.Address.Lo, Lane),
         Hi = Registers.lane(Access.Address.Hi, Lane);
    bool IsKnown = !Lo.Undefined && !Hi.Undefined && !Settings->IsBlind;
    Memory::Place Where{Access.Space, Lane, Make_64(Hi.Value, Lo.Value)};
    if (!Access.IsStore)
      Registers.setLane(Access.Data, Lane,
                        IsKnown ? Contents.load(Where, Access.Bytes) : Bits());
    else if (IsKnown)
      Contents.store(Where, Access.Bytes, Registers.lane(Access.Data, Lane));
  });
  if (Access.IsStore)
    Registers.setScalar(slot::MemoryVersion, {Lo_32(Seen.Events.size()), 0});
}

void Wave::record(const step::Event &Event, uint64_t Over) {
  Seen.Events.push_back({&Event, Origin, Over, Seen.Values.size()});
  for (const step::Event::Operand &Operand : Event.Operands)
    for (Slot Word : Operand.Value)
      for (unsigned Lane = 0; Lane < (Word.IsVector ? P.WaveSize : 1); ++Lane)
        Seen.Values.push_back(Registers.lane(Word, Lane));
  // Keeping a value costs about as much as a step, and the limit bounds both.
  Seen.NumSteps +=
      (Seen.Values.size() - Seen.Events.back().FirstValue) / MaxLanes;
}

void Wave::perform(const step::Event &Event) {
  if (Event.Is == step::Event::Kill) {
    const Slots &Mask = Event.Operands[0].Value;
    uint64_t Alive = Registers.pair(Live).Value;
    uint64_t Dying = Registers.pair({Mask[0], Mask[1]}).Value & Alive;
    if (Dying)
      record(Event, Dying);
    Registers.setPair(Live, {Alive & ~Dying, 0});
    Seen.Ended = Dying && Dying == Alive;
    return;
  }
  if (Event.Is == step::Event::NeedsLanes && !exec())
    return;
  record(Event, exec());
  Seen.Ended = Event.Is == step::Event::End || Event.Is == step::Event::Return;
  if (Event.Clobbers) {
    Contents.clobber(Event.Clobbers, Seen.Events.size());
    Registers.setScalar(slot::MemoryVersion, {Lo_32(Seen.Events.size()), 0});
  }
}

void Wave::perform(const step::Receive &Receive) {
  uint64_t Key = mix(0, Seen.Events.size()) * 64 + Receive.Index;
  if (Settings->IsBlind)
    return perform(step::Copy{Receive.To, slot::Undefined});
  if (!Receive.To.IsVector)
    return Registers.setScalar(Receive.To, {Source->draw(Key, 0), 0});
  LaneValues Values;
  Source->fill(Key, Values);
  Registers.write(Receive.To, Values, Lanes);
}

uint64_t Wave::settle(SlotPair Where) {
  WideBits Value = Registers.pair(Where);
  if (!Value.Undefined)
    return Value.Value;
  Seen.Choices.push_back(
      {Origin, unsigned(Seen.Events.size()), Value.Undefined});
  // Often all or none, or some branches would never be taken.
  uint64_t Random = Source->noise(mix(1, Seen.Choices.size()));
  uint64_t Picked = Random % 4 == 0   ? 0
                    : Random % 4 == 1 ? ~0ULL
                                      : mix(Random, 0);
  Registers.setPair(Where, {Value.defined() | (Picked & Value.Undefined), 0});
  return Registers.pair(Where).Value;
}

void Wave::perform(const step::Branch &Branch) {
  WideBits Condition = Registers.pair(Branch.Condition);
  bool IsZero = !Condition.defined();
  if (IsZero && Condition.Undefined) {
    Seen.Choices.push_back({Origin, unsigned(Seen.Events.size()), 1});
    IsZero = Source->noise(mix(1, Seen.Choices.size())) & 1;
  }
  if (IsZero == Branch.IfZero)
    TakenBranch = Branch.Target;
}

} // namespace mirfix
