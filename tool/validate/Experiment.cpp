#include "tool/validate/Experiment.h"

#include "tool/interpreter/Print.h"
#include "tool/validate/Assumptions.h"
#include "tool/validate/Difference.h"
#include "tool/validate/Repetition.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace mirfix {

Experiment::Side::Side(const Pairing &Versions, const Version &Own)
    : Wave(Own.P), Plain{.Versions = {&Versions.Before.P, &Versions.After.P},
                         .Frame = &Own.Frame,
                         .IgnoresFences = Versions.IgnoresFences,
                         .TracksWaits = Versions.After.HasWaits},
      Free(Own.P) {}

void Experiment::Side::reset() {
  Settings = Plain;
  Free.HeedsFlags = false;
  Free.Undefined = nullptr;
  Free.Fuses = nullptr;
}

Experiment::Experiment(const Pairing &Versions)
    : Versions(Versions), Before(Versions, Versions.Before),
      After(Versions, Versions.After) {}

/// A run keeps what it stores, so the bound is one on memory too.
uint64_t Experiment::limitOf(Length Allowed) const {
  constexpr uint64_t MostBeyondBrief = 2'000'000;
  uint64_t Brief = defaultStepLimit(Before.program()) / 8;
  return std::min(Brief * unsigned(Allowed), Brief + MostBeyondBrief);
}

void Experiment::runBefore() {
  Before.Settings.MaxSteps = StepLimit;
  NumSteps += Before.run(*Source, Before.Settings).NumSteps;
  Before.Settings.Watcher = nullptr;
}

void Experiment::runAfter(uint64_t Patience) {
  const Trace &Old = Before.trace();
  After.Settings.MaxSteps = Patience * Old.NumSteps +
                            (Old.Ended ? defaultStepLimit(After.program()) : 0);
  if (const Trace &New = After.run(*Source, After.Settings); !New.Ended)
    NumSteps += New.NumSteps;
  After.Settings.Watcher = nullptr;
}

Outcome Experiment::describe(const Difference &Seen) const {
  const Trace::Event &Old = Before.trace().Events[Seen.Old],
                     &New = After.trace().Events[Seen.New];
  if (Seen.Is == Difference::Incomparable)
    return {Before.trace().Ended ? Outcome::Undefined : Outcome::NoEnd};
  if (Seen.Is != Difference::Respelled)
    return {Outcome::Differs,
            formatv("event {0}, {1}", Seen.Old + 1,
                    nameOfEvent(Before.program(), Old)),
            Seen.What, Old.Origin, New.Origin};
  const Version &First = Versions.Before, &Second = Versions.After;
  return {Outcome::Unknown,
          (First.Unmatched[Old.Origin] ? First.describe(Old.Origin)
           : Second.Unmatched[New.Origin]
               ? Second.describe(New.Origin)
               : First.describe(First.Unmatched.find_first())) +
              " has no definition, and is not in the other version",
          "", Old.Origin, New.Origin};
}

/// A version that lacks a wait itself may be changed in that place at will.
std::optional<Outcome> Experiment::findNewHazard() const {
  const ChangedEntries &Changed = Versions.Changed;
  for (const Hazard &New : After.hazards()) {
    bool IsOfCaller = New.Load == Hazard::FromCaller;
    auto Excuses = [&](const Hazard &Old) {
      return (Old.Load == Hazard::FromCaller) == IsOfCaller &&
             (Changed.Partners[Old.Use] == New.Use || Changed.After[New.Use]);
    };
    if ((IsOfCaller && !Versions.AwaitsArguments) ||
        (Versions.Before.HasWaits && any_of(Before.hazards(), Excuses)))
      continue;
    return Outcome{Outcome::Differs,
                   "a wait is missing",
                   describeHazard(After.program(), New),
                   std::nullopt,
                   New.Use,
                   true};
  }
  return std::nullopt;
}

std::optional<Outcome> Experiment::compare(UndefinedAfter Meaning) {
  const Trace &Old = Before.trace(), &New = After.trace();
  Found = findDifference(runs(Meaning));
  if (Found)
    Amiss = describe(*Found);
  else if (Old.Ended && !New.Ended &&
           !(Old.Events.back().Is == step::Event::EndOfCode &&
             Before.program().function().Signature.IsKnown))
    Amiss = {Outcome::NoEnd};
  else if (New.FirstStray && !Old.FirstStray && !Old.ReadsPastObject &&
           Old.Ended)
    Amiss = {Outcome::Differs, "an access misses its object",
             describeStray(After), std::nullopt, New.FirstStray->Origin};
  else
    Amiss.reset();
  return Amiss;
}

Outcome Experiment::agreed() const {
  if (std::optional<Outcome> Missing = findNewHazard())
    return *Missing;
  return {Before.trace().Ended ? Outcome::Agrees : Outcome::NoEnd};
}

std::optional<Outcome> Experiment::excludeUndefinedBehaviour(Inputs &Given) {
  constexpr unsigned MostAttempts = 5;
  uint32_t FrameBytes = 0;
  for (const Wave *Each : {&Before, &After})
    FrameBytes =
        std::max(FrameBytes, Each->frameBase() - Each->incomingStack() +
                                 Each->frame().Size);
  Before.Free.HeedsFlags = Before.Settings.HeedsWildStores = true;
  Before.Free.HeedsSelectedFlags = Versions.IsRecompiled;
  Before.Settings.Computes = &Before.Free;
  Before.Settings.Invariant = After.Settings.Invariant = &Invariant;
  Invariant.clear();
  for (unsigned Attempt = 0; Attempt < MostAttempts; ++Attempt) {
    DenseSet<uint64_t> Read = Invariant;
    Assumptions First(Before, Read, FrameBytes),
        Second(After, Read, FrameBytes);
    First.WantsUniformCopies = Before.program().Stage.HasVectorCopies &&
                               !After.program().Stage.HasVectorCopies;
    Before.Settings.Watcher = &First;
    After.Settings.Watcher = &Second;
    runBefore();
    runAfter();
    if (!compare())
      return agreed();
    uint64_t Broken = First.brokenLanes(),
             Left = Before.execOnEntry() & ~Broken;
    if (!Broken && Read.size() == Invariant.size())
      return std::nullopt;
    if (!Left)
      break;
    Invariant = std::move(Read);
    if (Broken)
      Given.setExec(Left);
  }
  return Outcome{Outcome::Undefined};
}

std::optional<Outcome> Experiment::tryOtherChoices() {
  constexpr unsigned MostAttempts = 6;
  if (Before.trace().Choices.empty())
    return std::nullopt;
  bool IsChance = !Found || mayBeChance(*Found, runs());
  while (++Before.Settings.ChoiceSeed <= MostAttempts) {
    runBefore();
    if (!compare())
      return agreed();
  }
  if (IsChance)
    return Outcome{Outcome::Undefined};
  Before.Settings.ChoiceSeed = 0;
  runBefore();
  compare();
  return std::nullopt;
}

/// The interpreter may take a bit for undefined that is not, as in x - x.
std::optional<Outcome> Experiment::tryRealValues(const Inputs &Given) {
  bool RestsOnUndefined =
      (Found && Found->Is == Difference::LosesDefinition) ||
      (After.trace().NumChoices && !Before.trace().NumChoices);
  if (!RestsOnUndefined)
    return std::nullopt;
  std::optional<Outcome> WithUndefined = Amiss;
  for (uint64_t Seed : {Given.Seed + 2, uint64_t(0), uint64_t(1)}) {
    After.Settings.Junk = {Seed};
    runAfter();
    if (compare()) {
      // A replay shows the undefined bits.
      if (Amiss->Is == Outcome::Differs &&
          WithUndefined->Is == Outcome::Differs)
        Amiss = WithUndefined;
      return std::nullopt;
    }
  }
  return agreed();
}

std::optional<Outcome> Experiment::tryInexactResults() {
  Contraction Fuses(Versions.FusesAny);
  if (!MayContract)
    MayContract = Fuses.findCandidates(Before.program(), After.program());
  const Version &First = Versions.Before, &Second = Versions.After;
  // Whatever an unknown opcode gives, it is not undefined.
  if (MayContract->none() && Second.Unmatched.none() &&
      (First.Unmatched.none() ||
       (After.Settings.Junk && !First.P.Stage.HasGeneric)))
    return std::nullopt;
  After.Settings.Computes = &After.Free;
  if (MayContract->any()) {
    Before.Free.Fuses = After.Free.Fuses = &Fuses;
    runAfter();
    Fuses.startChoosing();
    runBefore();
    Before.Free.Fuses = After.Free.Fuses = nullptr;
    if (!compare())
      return agreed();
  }

  BitVector Open = First.Unmatched;
  Open |= *MayContract;
  Before.Settings.UndefinedResults = Before.Free.Undefined = &Open;
  After.Settings.UndefinedResults = After.Free.Undefined = &Second.Unmatched;
  After.Settings.Junk.reset();
  runBefore();
  runAfter();
  compare(UndefinedAfter::MightAgree);
  if (Found && Amiss->Is != Outcome::Undefined &&
      !mayBeChance(*Found, runs(UndefinedAfter::MightAgree)))
    return Amiss;
  BitVector Ran = Open;
  Ran &= Before.trace().Reached;
  bool IsOld = Ran.any() || Second.Unmatched.none();
  unsigned Entry = (Ran.any() ? Ran
                    : IsOld   ? Open
                              : Second.Unmatched)
                       .find_first();
  Outcome Result{Outcome::Unknown,
                 (IsOld ? First : Second).describe(Entry) +
                     " has no exact definition, and the results depend on it"};
  (IsOld ? Result.Old : Result.New) = Entry;
  return Result;
}

/// Then what it has shown so far is all that there is to compare.
bool Experiment::isEndless() {
  if (!MayEnd)
    MayEnd = findBlocksThatMayEnd(Before.program());
  if (!MayEnd->test(Before.block()))
    return true;
  if (!MayRepeat)
    return false;
  RepetitionFinder Finder(Before);
  Before.Settings.Watcher = &Finder;
  runBefore();
  MayRepeat += Finder.Repeated ? 1 : -1;
  return Finder.Repeated.has_value();
}

Outcome Experiment::judgeEndlessRun() {
  // A loop over the values of a divergent operand may run once for each lane.
  constexpr uint64_t Patience = 2 * MaxLanes;
  RepetitionFinder Finder(After);
  After.Settings.Watcher = &Finder;
  runAfter(Patience);
  if (After.trace().Ended)
    return compare() ? Outcome{Outcome::Undefined} : agreed();
  unsigned End = Before.trace().Events.back().Origin;
  if (!Finder.Repeated)
    return {Outcome::Unknown,
            "a run ended at " + Versions.Before.placeOf(End) +
                " before the change, but not after it",
            "", End};
  const Program &P = After.program();
  const auto *Start =
      find_if(ArrayRef(P.Listing), [&](const ListingEntry &Entry) {
        return Entry.Block >= *Finder.Repeated &&
               Entry.Is != ListingEntry::Label;
      });
  return {Outcome::Differs, "it never ends",
          "it ends before, and after it comes back to the same state for ever",
          End, unsigned(Start - P.Listing.data())};
}

/// One lane that loops for long hides the wrong results of all the others.
std::optional<Outcome> Experiment::tryLanesAlone(Inputs &Given) {
  SaveAndRestore Alone(IsLaneAlone, true);
  for (uint64_t Rest = Before.execOnEntry(); Rest && LoneRunsLeft;
       Rest &= Rest - 1, --LoneRunsLeft) {
    Inputs Fewer = Given;
    Fewer.setExec(Rest & -Rest);
    if (Outcome Shown = run(Fewer, nullptr, Length::Usual);
        Shown.Is == Outcome::Differs) {
      Given = std::move(Fewer);
      return Shown;
    }
  }
  return std::nullopt;
}

Outcome Experiment::run(Inputs &Given, Observer *Watcher, Length Allowed) {
  // Hand-written tests often have such literals, and mean them as written.
  Given.KeepsWideLiterals = !Before.program().WideLiterals.empty();
  Source.emplace(Given, Before.program().WaveSize);
  StepLimit = limitOf(Allowed);
  Before.reset();
  After.reset();
  Before.Settings.Watcher = Watcher;
  runBefore();
  if (Allowed == Length::Brief && !Before.trace().Ended && !isEndless())
    return {Outcome::NoEnd};
  runAfter();
  if (!compare() && !Before.trace().Ended && isEndless())
    return findNewHazard().value_or(Outcome{Outcome::Agrees});
  if (!Amiss)
    return agreed();
  if (Amiss->Is == Outcome::NoEnd && !Before.trace().Ended)
    return *Amiss;

  std::optional<Outcome> Settled = excludeUndefinedBehaviour(Given);
  if (!Settled)
    Settled = tryOtherChoices();
  if (!Settled && Amiss->Is != Outcome::Unknown)
    Settled = tryRealValues(Given);
  if (!Settled && Amiss->Is != Outcome::Unknown)
    Settled = tryInexactResults();
  if (Settled)
    return *Settled;
  if (Amiss->Is != Outcome::NoEnd || !Before.trace().Ended || IsLaneAlone)
    return *Amiss;
  Outcome Endless = judgeEndlessRun();
  return Endless.Is == Outcome::Unknown ? tryLanesAlone(Given).value_or(Endless)
                                        : Endless;
}

} // namespace mirfix
