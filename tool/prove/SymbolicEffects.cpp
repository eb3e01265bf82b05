// The steps of a symbolic wave that reach memory or the outside.

#include "tool/prove/SymbolicWave.h"

namespace mirfix::proof {

using step::Event;

Val SymbolicWave::resultOf(Val Effect, uint64_t Key, bool IsUniform,
                           uint32_t Possible) {
  return G.add({.Is = Form::Opaque,
                .IsUniform = IsUniform,
                .Arguments = {Effect},
                .Number = mix(Key, IsUniform),
                .Possible = Possible});
}

Action SymbolicWave::actionFor(const step::Access &Access) {
  Cond Care = Access.IsPerLane ? lanes() : Path;
  Val Low = use(Access.Address.Lo, Care, 2),
      High = use(Access.Address.Hi, Care, 3);
  return {.Access = &Access,
          .Rules = &P.Accesses[Access.Rules],
          .Origin = Current->Origin,
          .Path = Path,
          .Lanes = Care,
          .Address = shared(A.Rules.apply(Primitive::Join, Low, High), Care)};
}

/// Any other access to these bytes has a partner in the first version, which
/// then misses all of its objects.
std::optional<Slot> SymbolicWave::spillWordOf(const Action &Made) {
  using enum Primitive;
  if (Spills.empty() || Made.Access->Space != AddressSpace::Private ||
      Made.Access->Bytes != 4 || !Made.Rules->StackObject ||
      A.Rules.apply(High, Made.Address) != G.Zero)
    return std::nullopt;
  std::optional<uint64_t> Offset = G.constantIn(
      A.Rules.apply(Sub, A.Rules.apply(Low, Made.Address), FrameBase));
  auto Found = Offset && *Offset < A.After.Frame.Size ? Spills.find(*Offset)
                                                      : Spills.end();
  return Found == Spills.end() ? std::nullopt : std::optional(Found->second);
}

/// One that has no lanes does nothing, but may be where waits are checked.
bool SymbolicWave::canSkip(const Action &Made) const {
  return Made.Lanes == Never &&
         !(IsFirstVersion && A.storesOrderedBefore(Made.Origin));
}

void SymbolicWave::perform(const step::Access &Access) {
  Action Made = actionFor(Access);
  Cond Care = Made.Lanes;
  bool IsSeen = Access.IsStore || Made.Rules->isOrdered();
  if (canSkip(Made))
    return;
  if (!Access.IsPerLane &&
      (Access.Data.IsVector || Access.Space != AddressSpace::Global))
    return refuse("it is a scalar access to something that has lanes");
  if (std::optional<Slot> Word = spillWordOf(Made))
    return Access.IsStore ? write(*Word, read(Access.Data, Care), Care)
                          : write(Access.Data, read(*Word, Care), Care);
  if (!IsSeen) {
    Val Loaded = Outside.load(Made, IsFirstVersion);
    if (A.Deeper && IsFirstVersion)
      A.LoadSteps.try_emplace(Loaded, &Access);
    return write(Access.Data, Loaded, Care);
  }
  if (Access.IsStore)
    Made.Words.push_back({read(Access.Data, Care), Care});
  // The outside sees a scalar access in the active lanes.
  if (!Access.IsPerLane)
    Made.Words.push_back({G.truth(active()), Care});
  Val Effect = Outside.perform(std::move(Made), IsFirstVersion);
  if (!Access.IsStore)
    write(Access.Data,
          resultOf(Effect, 0, !Access.IsPerLane, lowBitMask(8 * Access.Bytes)),
          Care);
}

void SymbolicWave::perform(const step::Atomic &Atomic) {
  Action Made = actionFor(Atomic.Where);
  Cond Care = Made.Lanes;
  if (canSkip(Made))
    return;
  Made.Update = Atomic.Does;
  const Formula *F = formulaOf(*Atomic.Does);
  if (!F)
    return refuse("the float mode is not known");
  for (auto [I, Word] :
       enumerate(std::array{Atomic.Data.Lo, Atomic.Data.Hi, Atomic.Expected.Lo,
                            Atomic.Expected.Hi}))
    Made.Words.push_back(
        {F->reads(input::sourceWord(1, false) + I) ? read(Word, Care) : G.Zero,
         Care});
  Made.Words.push_back({read(slot::Mode, Path), Care});
  Val Effect = Outside.perform(std::move(Made), IsFirstVersion);
  write(Atomic.Old.Lo, resultOf(Effect, 0, false, UINT32_MAX), Care);
  write(Atomic.Old.Hi,
        Atomic.Where.Bytes > 4 ? resultOf(Effect, 1, false, UINT32_MAX)
                               : G.Zero,
        Care);
}

/// The callee-saved registers, and the lanes of any VGPR that are inactive both
/// on entry and now.
void SymbolicWave::addCallersRegisters(Action &Leaves) {
  if (A.After.CountsAsRestoring || A.After.Frame.IsBottom)
    return;
  const Program &Old = A.Before.P, &New = A.After.P;
  WordSet Used = Old.Mentioned | New.Mentioned;
  Cond Inactive =
      Conds.both(Conds.both(Path, ~Leaves.Lanes), ~A.Lanes.activeOnEntry());
  for (unsigned Word = 0; Word < word::End; ++Word) {
    bool IsKept = Old.function().keeps(Word) || New.function().keeps(Word);
    if (!Used[Word] || (!IsKept && Word < word::Vgpr0))
      continue;
    Cond Care = IsKept ? Path : Inactive;
    Leaves.Words.push_back({IsFirstVersion && A.Before.CountsAsRestoring
                                ? Registers.initial(physicalSlot(Word))
                                : read(physicalSlot(Word), Care),
                            Care});
  }
}

/// Returns the lanes that die.
Cond SymbolicWave::kill(ArrayRef<Slot> Mask) {
  std::array<Val, 2> Dying;
  for (auto [I, Word] : enumerate(slot::Live.words())) {
    Val Alive = use(Word, Path);
    Dying[I] = A.Lanes.applyToScalars(Primitive::And, use(Mask[I], Path), Alive,
                                      NoValue, Path);
    write(
        Word,
        A.Lanes.applyToScalars(Primitive::Xor, Alive, Dying[I], NoValue, Path),
        Path);
  }
  return Conds.both(Path, A.Lanes.ownBit(Dying[0], Dying[1]));
}

void SymbolicWave::perform(const Event &Event) {
  if (Event.Is == Event::Fence && A.LowersFences)
    return;
  Action Made{.Event = &Event,
              .Origin = Current->Origin,
              .Path = Path,
              .Lanes = active()};
  if (Event.Is == Event::Kill) {
    Made.Lanes = kill(Event.Operands[0].Value);
  } else {
    for (const Event::Operand &Operand : Event.Operands)
      for (Slot Word : Operand.Value) {
        Cond Care = Word.IsVector || Event.NeedsLanes ? Made.Lanes : Path;
        Made.Words.push_back({read(Word, Care), Care});
      }
  }
  if (Event.Is == Event::Return || Event.Is == Event::TailCall)
    addCallersRegisters(Made);
  Cond Lanes = Made.Lanes;
  bool NeverHappens =
      Lanes == Never && (Event.NeedsLanes || Event.Is == Event::Kill);
  LastEvent = NeverHappens ? G.newSymbol(Source::Other, true)
                           : Outside.perform(std::move(Made), IsFirstVersion);
  if (Event.ends())
    setPath(Event.NeedsLanes ? Conds.both(Path, ~A.Lanes.inAnyLane(Lanes))
                             : Never);
}

void SymbolicWave::perform(const step::Receive &Receive) {
  if (!LastEvent)
    return refuse("it has a result but no event");
  const ValuePart &Promise = Receive.Promise;
  uint64_t Key = Receive.Key;
  for (uint64_t Part : std::initializer_list<uint64_t>{
           Promise.Width, Promise.Rest, Promise.AlignmentBits, Promise.Least,
           Promise.Span, Promise.Excluded})
    Key = mix(Key, Promise.promisesAnything() ? Part : 0);
  write(Receive.To, resultOf(LastEvent, Key, !Receive.To.IsVector, UINT32_MAX),
        careFor(Receive.To));
}

void SymbolicWave::perform(const step::EndIfZero &End) {
  Cond Zero = isZero(End.Condition), GoesOn = Conds.both(Path, ~Zero);
  setPath(Conds.both(Path, Zero));
  if (Path != Never)
    perform(step::EndIfZero::event());
  setPath(GoesOn);
}

} // namespace mirfix::proof
