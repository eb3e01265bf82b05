#include "tool/interpreter/Executor.h"

#include "tool/interpreter/Compute.h"

namespace mirfix {

void Executor::restart(unsigned Block) {
  Registers.reset();
  NumSteps = 0;
  Flow = Straight;
  Next = startOf(Block);
}

void Executor::resume(uint64_t MaxSteps) {
  while (Flow != Ended && NumSteps <= MaxSteps) {
    unsigned Current = Next.Block;
    const ProgramBlock &Block = P.Blocks[Current];
    Flow = Straight;
    runSteps(Block.Exit);
    if (Flow == Paused)
      return;
    if (Flow == Jumped || Flow == Ended)
      continue;
    unsigned Successor = Flow == Branched ? BranchTarget : Current + 1;
    if (Block.Exit != Block.End) {
      Flow = Straight;
      Next.Step = Block.Exit;
      runSteps(Block.End);
    }
    if (Watcher)
      Watcher->leftBlock(Current, Successor);
    Next = startOf(Successor);
  }
}

void Executor::runSteps(unsigned End) {
  const Step *Steps = P.Steps.data();
  for (unsigned At = Next.Step; Flow == Straight && At < End; ++At) {
    const Step &Current = Steps[At];
    Next.Step = At + 1;
    if (Watcher && Watcher->WatchesSteps)
      Watcher->beforeStep(*this, Current);
    Origin = Current.Origin;
    Lanes = exec();
    if (Current.IsFirst && Reached) {
      if (Lanes || !P.Listing[Origin].NeedsLanes)
        Reached->set(Origin);
      if (FollowsEntries)
        beginEntry();
    }
    if (Current.Lanes != Reach::Active)
      Lanes = Current.Lanes == Reach::All ? AllLanes : wholeQuads(Lanes);
    ++NumSteps;
    if (const auto *Compute = std::get_if<step::Compute>(&Current.Does))
      perform(*Compute);
    else
      std::visit([this](const auto &Does) { perform(Does); }, Current.Does);
  }
}

unsigned Executor::lastInstruction() const {
  unsigned Entry = Origin;
  while (Entry && !P.Listing[Entry].Line)
    --Entry;
  return Entry;
}

void Executor::undefine(ArrayRef<Slot> Words) {
  for (Slot Word : Words)
    perform(step::Copy{Word, slot::Undefined});
}

WideBits Executor::update(const step::Atomic &Atomic, WideBits Old,
                          unsigned Lane) {
  PerInput<WordBits> Words = {partOf(Old, 0),
                              partOf(Old, 32),
                              Registers.lane(Atomic.Data.Lo, Lane),
                              Registers.lane(Atomic.Data.Hi, Lane),
                              Registers.lane(Atomic.Expected.Lo, Lane),
                              Registers.lane(Atomic.Expected.Hi, Lane)};
  auto [Low, High, Flag] = evaluate(
      Atomic.Does->formula(FloatMode(Registers.scalar(slot::Mode).Value)),
      Words);
  Registers.setLane(Atomic.Old.Lo, Lane, Words[0]);
  Registers.setLane(Atomic.Old.Hi, Lane, Words[1]);
  return joined(Low, High);
}

void Executor::perform(const step::Copy &Copy) {
  if (Copy.To.IsVector)
    return Registers.copy(Copy.To, Copy.From, Lanes);
  if (!Copy.From.IsVector)
    return Registers.setScalar(Copy.To, Registers.scalar(Copy.From));
  WordBits Common =
      Lanes ? Registers.lane(Copy.From, countr_zero(Lanes)) : WordBits();
  forEachLane(Lanes, [&](unsigned Lane) {
    WordBits Each = Registers.lane(Copy.From, Lane);
    if (Each.Unknown != Common.Unknown || Each.ones() != Common.ones())
      Common.Unknown = ~0U;
  });
  Registers.setScalar(Copy.To, Common);
}

void Executor::perform(const step::Compute &Compute) {
  if (Computes)
    return Computes->perform(Compute, Origin, Registers, {P.WaveSize, Lanes});
  compute(Compute, Registers, {P.WaveSize, Lanes});
}

void Executor::perform(const step::ReadLane &Read) {
  assert(Read.To != Read.From);
  forEachLane(Read.To.IsVector ? Lanes : 1, [&](unsigned Lane) {
    WordBits Wanted = Registers.lane(Read.Lane, Lane);
    unsigned From = Wanted.Value % P.WaveSize;
    Registers.setLane(Read.To, Lane,
                      Wanted.Unknown % P.WaveSize ? WordBits()
                      : Read.SkipsInactive && !hasLane(Lanes, From)
                          ? WordBits::exactly(0)
                          : Registers.lane(Read.From, From));
  });
}

void Executor::perform(const step::SendToLane &Send) {
  assert(Send.To != Send.From && Send.To != Send.Lane);
  Registers.copy(Send.To, slot::Zero, Lanes);
  forEachLane(Lanes, [&](unsigned Lane) {
    WordBits To = Registers.lane(Send.Lane, Lane);
    if (To.Unknown % P.WaveSize)
      Registers.undefine(Send.To, Lanes);
    else
      Registers.setLane(Send.To, To.Value % P.WaveSize,
                        Registers.lane(Send.From, Lane));
  });
}

void Executor::perform(const step::ReadFirstLane &Read) {
  Registers.setScalar(
      Read.To, Registers.lane(Read.From, Lanes ? countr_zero(Lanes) : 0));
}

void Executor::perform(const step::WriteLane &Write) {
  unsigned First = Lanes ? countr_zero(Lanes) : 0;
  WordBits Lane = Registers.lane(Write.Lane, First);
  if (Lane.Unknown % P.WaveSize && Write.To.IsVector)
    return Registers.undefine(Write.To, ~0ULL);
  Registers.setLane(Write.To, Lane.Value % P.WaveSize,
                    Registers.lane(Write.From, First));
}

void Executor::perform(const step::Indexed &Move) {
  bool IsPerLane = (Move.IsWrite ? Move.Words[0] : Move.Value).IsVector;
  forEachLane(IsPerLane ? Lanes : 1, [&](unsigned Lane) {
    WordBits Index = Registers.lane(Move.Index, Lane);
    uint32_t At = Index.Value + Move.Offset;
    bool IsInside = Index.isKnown() && At < Move.Words.size();
    if (!Move.IsWrite)
      Registers.setLane(Move.Value, Lane,
                        IsInside ? Registers.lane(Move.Words[At], Lane)
                                 : WordBits());
    else if (IsInside)
      Registers.setLane(Move.Words[At], Lane, Registers.lane(Move.Value, Lane));
    else
      for (Slot Word : Move.Words)
        Registers.setLane(Word, Lane, {});
  });
}

void Executor::perform(const step::Freeze &Freeze) {
  WideBits Value = Registers.pair(Freeze.Value);
  if (Value.Unknown)
    Registers.setPair(
        Freeze.Value,
        {Value.ones() | (chooseFor(Value.Unknown) & Value.Unknown), 0});
}

bool Executor::isZero(SlotPair Condition) {
  WideBits Value = Registers.pair(Condition);
  return !Value.ones() && (!Value.Unknown || !(chooseFor(1) & 1));
}

void Executor::perform(const step::EndIfZero &End) {
  if (isZero(End.Condition))
    perform(step::EndIfZero::event());
}

void Executor::perform(const step::Branch &Branch) {
  if (isZero(Branch.Condition) != Branch.IfZero)
    return;
  BranchTarget = Branch.Target;
  if (Flow == Straight)
    Flow = Branched;
}

} // namespace mirfix
