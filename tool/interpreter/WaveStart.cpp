// The state in which a wave that runs by itself starts. Inputs go by their role
// in the calling convention where they have one, and else by their register.

#include "tool/interpreter/Wave.h"

#include "llvm/ADT/SmallVectorExtras.h"

namespace mirfix {

WordBits Wave::valueOnEntry(unsigned Word, unsigned Lane) const {
  assert(!Frame->IsBottom);
  return Word < word::Vgpr0
             ? EntryScalars[Word]
             : WordBits::exactly(EntryVectors[Word - word::Vgpr0][Lane]);
}

static SmallVector<unsigned> wordsIn(const WordSet &Set) {
  return filter_to_vector(seq<unsigned>(word::End),
                          [&](unsigned Word) { return Set[Word]; });
}

void Wave::keepPromise(unsigned Word, const ValuePart &Part) {
  Slot Where = physicalSlot(Word);
  for (unsigned Lane : seq(Where.IsVector ? P.WaveSize : 1)) {
    uint32_t Drawn = Registers.lane(Where, Lane).Value;
    Registers.setLane(
        Where, Lane,
        {Part.constrain(Source->adapt(Drawn, Part.Means, Word, Lane)), 0});
  }
}

void Wave::drawRegister(unsigned Word, bool MayBeRead) {
  Slot Where = physicalSlot(Word);
  if (!Where.IsVector)
    return Registers.setScalar(Where, {Source->scalarRegister(Word), 0});
  LaneValues Values;
  if (MayBeRead)
    Source->fillRegister(Word, Values);
  else
    Source->fillWithNoise(Word, Values);
  Registers.write(Where, Values, ~0ULL);
}

void Wave::drawRegisters(const Interface &Signature) {
  WordSet Used = P.Mentioned, LiveIn = P.LiveIn;
  for (const Program *Version : Settings->Versions) {
    Used |= Version->Mentioned;
    LiveIn |= Version->LiveIn;
  }
  if (Used != UsedSet) {
    UsedSet = Used;
    UsedWords = wordsIn(Used);
  }
  for (unsigned Word = word::VccLo; Word < word::Vgpr0; ++Word)
    if (!Used[Word])
      drawRegister(Word);
  for (unsigned Word : UsedWords)
    drawRegister(Word, LiveIn[Word]);
  if (!Signature.IsKernel)
    for (const auto &[Word, Part] : Signature.Promises)
      if (Used[Word] && (Part.promisesAnything() || Source->isSmall()))
        keepPromise(Word, Part);
}

void Wave::preloadRegisters() {
  if (!Frame->IsBottom) {
    Registers.setScalar(physicalSlot(word::StackPointer),
                        {Around.incomingStack() << P.StackScale, 0});
    // A version that has no use for an input must still leave it to its caller.
    for (const Program *Version : Settings->Versions)
      if (Version != &P)
        Around.place().preload(Version->fixedPreloads(), Registers, P.WaveSize);
  }
  Around.place().preload(P.Preloads, Registers, P.WaveSize);
  for (auto [I, Word] : enumerate(P.PreloadedArguments)) {
    uint64_t Address = Around.place().Setup.Arguments + 4 * I;
    Registers.setScalar(Word,
                        Contents.load({AddressSpace::Global, 0, Address}, 4));
  }
}

void Wave::keepValuesOnEntry() {
  for (auto [Word, Value] : enumerate(EntryScalars))
    Value = Registers.scalar(physicalSlot(Word));
  for (unsigned Word : UsedWords)
    if (Slot Where = physicalSlot(Word); Where.IsVector) {
      EntryVectors.resize(
          std::max<size_t>(EntryVectors.size(), Where.Index + 1));
      EntryVectors[Where.Index] = Registers.values(Where);
    }
}

/// Each of these overrides the one before.
void Wave::setInputs(const Interface &Signature) {
  drawRegisters(Signature);
  preloadRegisters();
  for (unsigned Word : make_first_range(Source->given()))
    drawRegister(Word);
  if (!Frame->IsBottom)
    keepValuesOnEntry();
}

void Wave::setFrame() {
  Frame = Settings->Frame ? Settings->Frame : &P.function().Frame;
  auto Given = Source->given().find(word::StackPointer);
  Incoming = Frame->IsBottom ? 0
             : Given == Source->given().end()
                 ? Around.incomingStack()
                 : Given->second[0] >> P.StackScale;
  if (const std::optional<LayoutSlots> &Layout = P.function().Layout)
    Layout->set(*Frame, [&](Slot Where, uint32_t Value) {
      Registers.setScalar(Where, {Value, 0});
    });
}

void Wave::startTracking() {
  TracksWaits = Settings->TracksWaits && !P.Timings.empty();
  FollowsEntries = TracksWaits || Settings->Junk;
  if (!TracksWaits)
    return;
  SmallVector<unsigned> Arguments;
  if (!Frame->IsBottom)
    copy_if(UsedWords, std::back_inserter(Arguments),
            [&](unsigned Word) { return P.isInput(Word); });
  Waits.reset(P.Generation, Arguments);
}

void Wave::start() {
  clearTrace();
  Seen.NumEvents = Seen.NumChoices = Seen.NumPublished = Seen.StrayLanes = 0;
  Seen.FirstStray.reset();
  Seen.ReadsPastObject = false;
  Seen.Uninterpreted.clear();
  Seen.Reached.clear();
  Seen.Reached.resize(P.Listing.size());
  NumAsked = NumReceived = OrderedStores = 0;
  IsMemorySpoiled = false;
  Reached = &Seen.Reached;
  Watcher = Settings->Watcher;
  Computes = Settings->Computes;
  restart(0);

  const Program *Own = &P;
  ArrayRef<const Program *> Versions =
      Settings->Versions.empty() ? ArrayRef(Own) : ArrayRef(Settings->Versions);
  const Interface &Signature =
      (Versions.front()->function().Signature.IsKnown ? Versions.front()
                                                      : Versions.back())
          ->function()
          .Signature;
  Around.reset(Signature, *Source, Versions);
  setFrame();
  Contents.reset(
      {Source, &Around, Incoming, Incoming + Frame->ArgumentBytes,
       std::max(frameBase() + Frame->Size, Incoming + Frame->ArgumentBytes),
       Settings->Junk ? WordBits::exactly(Settings->Junk->at(0)) : WordBits(),
       Settings->Invariant});
  if (!Settings->HasUndefinedInputs)
    setInputs(Signature);
  for (const WideLiteral &Literal : P.WideLiterals)
    Registers.setPair(
        Literal.Where,
        {Source->keepsWideLiterals() ? Literal.Written : Literal.Encoded, 0});
  FirstExec = Source->exec();
  Registers.setPair(slot::Exec, {FirstExec, 0});
  Registers.setPair(slot::Live, {FirstExec, 0});
  Registers.setScalar(slot::Mode, {P.Mode, 0});
  Registers.setScalar(slot::MemoryVersion, {0, 0});
  if (Settings->Junk)
    Registers.defineAs(*Settings->Junk);
  startTracking();
}

} // namespace mirfix
