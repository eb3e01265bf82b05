#include "tool/validate/Trial.h"

#include "passes/isa/Traits.h"
#include "tool/support/Diagnostic.h"
#include "tool/validate/Coverage.h"
#include "tool/validate/Experiment.h"
#include "tool/validate/Steering.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

constexpr unsigned RequiredPercent = 90;
/// Every change gets the first number of runs. It gets more, up to the second,
/// while they are cheap.
constexpr unsigned MinRuns = 32, MaxRuns = 2048;
/// Selection changes all of a function, so its faults have many ways to show.
constexpr unsigned MaxRunsAcrossSelection = 256;
/// In steps: what is cheap when all of the change has been reached, when enough
/// has, and when too little has.
constexpr uint64_t CheapWhenAll = 4'000, CheapWhenEnough = 100'000,
                   CheapWhenTooLittle = 2'000'000;
/// A small change has few ways to show, and may need rare inputs for them.
constexpr unsigned SmallChange = 64;
constexpr uint64_t CheapWhenSmall = 1'000'000;
/// Once runs that did not end have taken so many steps, runs are brief unless
/// length has proved to help.
constexpr uint64_t MostWasted = 4'000'000;

class Trial {
public:
  Trial(const Pairing &Versions, const ValidateOptions &With)
      : Versions(Versions), With(With), Runs(Versions),
        Steer(Versions.Before.P, Versions.After.P, Versions.Changed, With.Seed),
        OldCoverage(Versions.Before.P, Versions.Changed.Before),
        NewCoverage(Versions.After.P, Versions.Changed.After) {}

  Verdict run();
  std::optional<Verdict> runOnce(Inputs Given);

private:
  bool widensLess() const;
  bool widensDemotedLanes() const;
  unsigned percentReached();
  bool wantsAnotherRun();
  /// If many runs do not end, most of the rest get inputs with which loops do.
  bool wantsSmallInputs() const {
    return NumRuns >= 8 && NumRuns % 8 != 7 && 8 * NumEndless > NumRuns;
  }
  Experiment::Length lengthFor(const Inputs &Given) const;
  Replay replayOf(const Program &P, const Inputs &Given,
                  const Outcome &Shown) const;
  Verdict verdictFor(const Outcome &Shown, const Inputs &Given) const;
  std::optional<Verdict> findRemovedDelay() const;
  Verdict describeCoverage();
  Verdict conclude();

  const Pairing &Versions;
  const ValidateOptions &With;
  Experiment Runs;
  Steering Steer;
  Coverage OldCoverage, NewCoverage;
  unsigned NumRuns = 0, NumAgreed = 0, NumLong = 0, NumVeryLong = 0,
           NumUndefined = 0, NumEndless = 0;
  uint64_t NumWasted = 0;
  BitVector EverReached;
  std::optional<Verdict> FirstUnknown;
  /// Where the first version was when it last ran out of steps or made a
  /// choice.
  unsigned StuckAt = 0;
};

/// Code that stops feeding a STRICT_WWM or the like loses its extra lanes. Only
/// that marker may rely on them, but a run can't tell what else did.
bool Trial::widensLess() const {
  auto NumWidened = [](const Program &P) {
    return count_if(
        P.Steps, [](const Step &Each) { return Each.Lanes != Reach::Active; });
  };
  auto IsMarker = [](const ListingEntry &Entry) {
    return traitsOf(Entry.Opcode).WidensLanes;
  };
  auto NumReached = [&](const Wave &Running) {
    return count_if(Running.trace().Reached.set_bits(), [&](unsigned Entry) {
      return IsMarker(Running.program().Listing[Entry]);
    });
  };
  const Program &Old = Versions.Before.P, &New = Versions.After.P;
  auto NumMarkers = count_if(Old.Listing, IsMarker);
  // The two runs may have gone different ways, and past different markers.
  bool KeepsMarkers = count_if(New.Listing, IsMarker) >= NumMarkers ||
                      NumReached(Runs.after()) >= NumReached(Runs.before());
  return NumMarkers && KeepsMarkers && NumWidened(New) < NumWidened(Old);
}

/// A demoted lane goes on as a helper, along paths of its own, which the
/// interpreter does not follow.
bool Trial::widensDemotedLanes() const {
  const Program &Old = Versions.Before.P;
  return Old.Stage.HasDemotes && any_of(Old.Steps, [](const Step &Each) {
           return Each.Lanes == Reach::WholeQuads;
         });
}

unsigned Trial::percentReached() {
  auto Percent = [&] {
    uint64_t All = OldCoverage.numWanted() + NewCoverage.numWanted();
    return All ? (All - OldCoverage.numMissed() - NewCoverage.numMissed()) *
                     100 / All
               : 100;
  };
  if (Percent() < RequiredPercent) {
    OldCoverage.excuseDeadCode();
    NewCoverage.excuseDeadCode();
  }
  return Percent();
}

bool Trial::wantsAnotherRun() {
  if (With.Runs || NumRuns < MinRuns)
    return NumRuns < (With.Runs ? With.Runs : MinRuns);
  if (FirstUnknown)
    return NumRuns < 4 * MinRuns && Runs.numSteps() < CheapWhenEnough;
  unsigned Percent = NumAgreed ? percentReached() : 0;
  uint64_t Cheap =
      Percent == 100 ? CheapWhenAll
      : Percent >= RequiredPercent
          ? CheapWhenEnough
          : CheapWhenTooLittle + 128 * Versions.Before.P.Steps.size();
  if (OldCoverage.numWanted() + NewCoverage.numWanted() <= SmallChange)
    Cheap = std::max(Cheap, CheapWhenSmall);
  bool IsSelected =
      Versions.Before.P.Stage.HasGeneric && !Versions.After.P.Stage.HasGeneric;
  unsigned Most =
      IsSelected && Percent == 100 ? MaxRunsAcrossSelection : MaxRuns;
  return NumRuns < Most && Runs.numSteps() < Cheap;
}

/// Most runs that are long never end, but a loop may also have a fixed count.
Experiment::Length Trial::lengthFor(const Inputs &Given) const {
  using enum Experiment::Length;
  if (NumRuns % 16 == 11 && NumRuns < MinRuns && NumVeryLong == NumAgreed)
    return Long;
  bool IsWorthATry = InputSource::isOrdinary(Given.Seed) ||
                     NumRuns % (NumAgreed || NumRuns < MinRuns ? 16 : 4) == 3;
  bool HasHelped = (NumLong - NumVeryLong) * 2 > NumAgreed;
  return HasHelped || (IsWorthATry && NumWasted < MostWasted) ? Usual : Brief;
}

Replay Trial::replayOf(const Program &P, const Inputs &Given,
                       const Outcome &Shown) const {
  Replay Run{P.Path,
             P.Cpu,
             P.Features.empty() && P.WaveSize == 32 ? "+wavefrontsize32"
                                                    : P.Features,
             P.Name,
             Given.Seed,
             Given.Favourites,
             {},
             Given.KeepsWideLiterals,
             Versions.IgnoresFences && P.Stage.HasFences,
             Shown.IsAboutWaits && &P == &Versions.After.P};
  for (const auto &[Word, Values] : Given.Given)
    Run.Registers.push_back({nameOfWord(Word), Values});
  for (auto [Address, Value] : Given.Words)
    Run.Registers.push_back(
        {"*0x" + utohexstr(Address, /*LowerCase=*/true), {Value}});
  return Run;
}

Verdict Trial::verdictFor(const Outcome &Shown, const Inputs &Given) const {
  const Version &Before = Versions.Before, &After = Versions.After;
  Verdict Result{
      .Is = Shown.Is == Outcome::Differs ? Verdict::Differs : Verdict::Unknown,
      .Summary = Shown.Summary,
      .BeforeLine = Shown.Old ? Before.P.Listing[*Shown.Old].Line : 0,
      .AfterLine = Shown.New ? After.P.Listing[*Shown.New].Line : 0};
  if (Result.Is == Verdict::Unknown)
    return Result;
  if (widensLess() || widensDemotedLanes()) {
    Result.Is = Verdict::Unknown;
    Result.Summary =
        "the results may depend on which code si-wqm runs with more lanes";
    if (Shown.Old)
      Result.Summary += ", at " + Before.placeOf(*Shown.Old);
    return Result;
  }
  if (StringRef Open = Versions.findOpenResult();
      !Open.empty() && !Shown.IsAboutWaits) {
    Result.Is = Verdict::Unknown;
    Result.Summary = "two compilations give different results" +
                     (Shown.Old ? " at " + Before.placeOf(*Shown.Old) : "") +
                     ", which they may, since their IR has " + Open.str();
    return Result;
  }
  Result.Details = "  " + Shown.Details;
  if (Shown.Old)
    Result.Details += "\n  before: " + Before.placeOf(*Shown.Old);
  if (Shown.New)
    Result.Details += "\n  after:  " + After.placeOf(*Shown.New) +
                      (With.AfterIsOnDisk ? "" : ", as rewritten");
  Result.Replays = {replayOf(Before.P, Given, Shown)};
  if (With.AfterIsOnDisk)
    Result.Replays.push_back(replayOf(After.P, Given, Shown));
  return Result;
}

/// Where the instructions on both sides of it have stayed, it may have been the
/// wait state between them.
std::optional<Verdict> Trial::findRemovedDelay() const {
  const ChangedEntries &Changed = Versions.Changed;
  const Version &Before = Versions.Before, &After = Versions.After;
  std::map<uint64_t, int> Added;
  for (unsigned Entry : Changed.After.set_bits())
    if (After.P.Listing[Entry].Is == ListingEntry::Delay)
      ++Added[After.P.Listing[Entry].Shape];
  for (unsigned Entry : Changed.Before.set_bits()) {
    const ListingEntry &Old = Before.P.Listing[Entry];
    bool IsAlone =
        !Changed.Before[Entry - (Entry > 0)] &&
        (Entry + 1 == Changed.Before.size() || !Changed.Before[Entry + 1]);
    if (Old.Is == ListingEntry::Delay && OldCoverage.hasReached(Entry) &&
        --Added[Old.Shape] < 0 && IsAlone && !Versions.GoesBack)
      return Verdict{.Is = Verdict::Unknown,
                     .Summary = Before.describe(Entry) +
                                " is gone, and wait states are not modelled",
                     .BeforeLine = Old.Line};
  }
  return std::nullopt;
}

Verdict Trial::describeCoverage() {
  unsigned Percent = percentReached();
  bool IsEnough = Percent >= RequiredPercent;
  Verdict Result{IsEnough ? Verdict::Agrees : Verdict::Unknown,
                 formatv("{0} reached {1}{2}% of the changed instructions",
                         counted(NumAgreed, "run"), IsEnough ? "" : "only ",
                         Percent)};
  if (IsEnough)
    return Result;
  bool IsNew = NewCoverage.numMissed() &&
               (With.AfterIsOnDisk || !OldCoverage.numMissed());
  const Coverage &Missing = IsNew ? NewCoverage : OldCoverage;
  (IsNew ? Result.AfterLine : Result.BeforeLine) =
      (IsNew ? Versions.After : Versions.Before)
          .P.Listing[Missing.missed().find_first()]
          .Line;
  if (std::string Lines = Missing.describeMissed(); !Lines.empty())
    Result.Summary += "; none reached " + Lines;
  return Result;
}

Verdict Trial::conclude() {
  if (FirstUnknown)
    return *FirstUnknown;
  if (!NumAgreed) {
    std::string Where = Versions.Before.placeOf(StuckAt);
    return {.Is = Verdict::Unknown,
            .Summary =
                NumUndefined
                    ? "every run that ended had undefined behaviour, or "
                      "took a branch on an undefined value, at or before " +
                          Where
                    : formatv("no run ended, of {0}; the last stopped at {1}",
                              NumRuns, Where)
                          .str(),
            .BeforeLine = Versions.Before.P.Listing[StuckAt].Line};
  }
  std::optional<Verdict> Delay = findRemovedDelay();
  return Delay ? *Delay : describeCoverage();
}

Verdict Trial::run() {
  for (; wantsAnotherRun(); ++NumRuns) {
    bool HasMissed =
        NumRuns >= MinRuns && OldCoverage.numMissed() + NewCoverage.numMissed();
    Inputs Given = NumRuns >= MinRuns && NumRuns % (HasMissed ? 2 : 4) == 1
                       ? Steer.steered()
                       : Steer.fresh(wantsSmallInputs());

    uint64_t StepsSoFar = Runs.numSteps();
    Outcome Shown = Runs.run(Given, &Steer, lengthFor(Given));
    const Trace &Old = Runs.before().trace();
    // A run that goes on for ever can be steered to its end.
    bool ReachesMore = Old.Reached.test(EverReached);
    EverReached |= Old.Reached;

    if (Shown.Is == Outcome::Agrees) {
      ++NumAgreed;
      NumLong += Old.NumSteps > Runs.limitOf(Experiment::Length::Brief);
      NumVeryLong += Old.NumSteps > Runs.limitOf(Experiment::Length::Usual);
      ReachesMore |= OldCoverage.add(Old.Reached);
      NewCoverage.add(Runs.after().trace().Reached);
    } else if (Shown.Is == Outcome::Undefined) {
      ++NumUndefined;
      StuckAt = Old.Choices.empty() ? Runs.before().lastInstruction()
                                    : Old.Choices[0].Origin;
    } else if (Shown.Is == Outcome::NoEnd) {
      ++NumEndless;
      NumWasted += Runs.numSteps() - StepsSoFar;
      StuckAt = NumUndefined ? StuckAt : Runs.before().lastInstruction();
    } else if (Verdict Result = verdictFor(Shown, Given);
               Result.Is == Verdict::Differs) {
      return Result;
    } else if (!FirstUnknown) {
      FirstUnknown = std::move(Result);
    }
    Steer.finishRun(Given, ReachesMore);
  }
  return conclude();
}

std::optional<Verdict> Trial::runOnce(Inputs Given) {
  Outcome Shown = Runs.run(Given, nullptr, Experiment::Length::Usual);
  if (Shown.Is != Outcome::Differs)
    return std::nullopt;
  Verdict Result = verdictFor(Shown, Given);
  return Result.Is == Verdict::Differs ? std::optional(Result) : std::nullopt;
}

} // namespace

std::optional<Verdict> runOnce(const Pairing &Versions,
                               const ValidateOptions &With,
                               const Inputs &Given) {
  return Trial(Versions, With).runOnce(Given);
}

Verdict runTrial(const Pairing &Versions, const ValidateOptions &With) {
  return Trial(Versions, With).run();
}

} // namespace mirfix
