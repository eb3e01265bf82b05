#include "tool/validate/Trial.h"

#include "passes/isa/Names.h"
#include "passes/isa/Traits.h"
#include "tool/interpreter/Print.h"
#include "tool/validate/DeadBlocks.h"
#include "tool/validate/Difference.h"
#include "tool/validate/Steering.h"

#include "llvm/Support/FormatVariadic.h"

namespace mirfix {
namespace {

constexpr unsigned RequiredPercent = 90;
/// Every change gets the first number of runs. It gets more, up to the second,
/// while they are cheap.
constexpr unsigned MinRuns = 32, MaxRuns = 2048;
/// In steps: what is cheap when all of the change has been reached, when enough
/// has, and when too little has.
constexpr uint64_t CheapWhenAll = 4'000, CheapWhenEnough = 100'000,
                   CheapWhenTooLittle = 1'000'000;

constexpr unsigned SmallChange = 64;
constexpr uint64_t CheapWhenThorough = 1'000'000;

Replay replayOf(const Program &P, const Inputs &Given) {
  Replay Run{P.Path,
             P.Cpu,
             P.Features.empty() && P.WaveSize == 32 ? "+wavefrontsize32"
                                                    : P.Features,
             P.Name,
             Given.Seed,
             Given.Favourites,
             {},
             Given.KeepsWideLiterals};
  for (const auto &[Word, Values] : Given.Given)
    Run.Registers.push_back({nameOfWord(Word), Values});
  return Run;
}

/// One version of the function.
struct Side {
  Side(const Program &P, const BitVector &Changed)
      : P(P), Running(P), Changed(Changed), ToReach(Changed),
        Reached(Changed.size()) {
    for (unsigned Entry : Changed.set_bits())
      ToReach[Entry] = P.Listing[Entry].Is != ListingEntry::Label;
  }

  unsigned numMissed() const {
    BitVector Missed = ToReach;
    return Missed.reset(Reached).count();
  }
  size_t numWidenedSteps() const {
    return count_if(
        P.Steps, [](const Step &Each) { return Each.Lanes != Reach::Active; });
  }
  /// Of STRICT_WWM and its kin, in the last run.
  size_t numMarkersReached() const {
    return count_if(Running.trace().Reached.set_bits(), [&](unsigned Entry) {
      return traitsOf(P.Listing[Entry].Opcode).WidensLanes;
    });
  }
  std::string placeOf(unsigned Entry) const {
    unsigned Line = P.Listing[Entry].Line;
    return Line ? P.Path + ":" + std::to_string(Line) : P.Path;
  }

  const Program &P;
  Wave Running;
  const BitVector &Changed;
  BitVector ToReach, Reached;
  /// The changed entries with inexact results for which the other side has no
  /// entry with the same key.
  BitVector Unmatched;
};

class Trial {
public:
  Trial(const Program &Old, const Program &New, const ChangedEntries &Changed,
        const ValidateOptions &With)
      : Before(Old, Changed.Before), After(New, Changed.After),
        Changed(Changed), With(With), Steer(Old, New, Changed, With.Seed) {
    findUnmatchedInexact();
  }

  Verdict run();

private:
  void findUnmatchedInexact();
  void excuseDeadCode();
  bool widensLess() const;
  bool wantsAnotherRun();
  unsigned percentReached() const;
  std::optional<Difference> runBoth(const Inputs &Given,
                                    UndefinedAfter Meaning);
  std::optional<Difference> tryInputs(const Inputs &Given);
  Verdict describe(const Difference &Found, const Inputs &Given) const;
  std::string describeUnmatched() const;
  std::optional<std::string> findRemovedWait() const;
  Verdict conclude();

  Side Before, After;
  const ChangedEntries &Changed;
  const ValidateOptions &With;
  Steering Steer;
  unsigned NumRuns = 0, NumEnded = 0, NumAgreed = 0;
  uint64_t NumSteps = 0;
  bool HasExcused = false, DiffersByInexact = false, OnlyBeforeEnded = false;
};

void Trial::findUnmatchedInexact() {
  std::map<uint64_t, int> Surplus;
  for (Side *S : {&Before, &After})
    for (unsigned Entry : S->Changed.set_bits())
      if (uint64_t Key = S->P.Listing[Entry].InexactKey)
        Surplus[Key] += S == &Before ? 1 : -1;
  for (Side *S : {&Before, &After}) {
    S->Unmatched.resize(S->Changed.size());
    for (unsigned Entry : S->Changed.set_bits())
      if (uint64_t Key = S->P.Listing[Entry].InexactKey)
        S->Unmatched[Entry] = Surplus[Key] != 0;
  }
}

/// Code that could never run need not be reached to be deleted.
void Trial::excuseDeadCode() {
  if (std::exchange(HasExcused, true) || !Before.numMissed())
    return;
  BitVector Dead = findDeadBlocks(Before.P);
  for (auto [Index, Entry] : enumerate(Before.P.Listing))
    if (Dead[Entry.Block] && !Before.Reached[Index])
      Before.ToReach.reset(Index);
}

/// Code that stops feeding a STRICT_WWM or the like loses its extra lanes. Only
/// that marker may rely on them, but a run can't tell what else did.
bool Trial::widensLess() const {
  return After.numWidenedSteps() < Before.numWidenedSteps() &&
         any_of(
             Before.P.Listing,
             [](const ListingEntry &Entry) {
               return traitsOf(Entry.Opcode).WidensLanes;
             }) &&
         After.numMarkersReached() >= Before.numMarkersReached();
}

unsigned Trial::percentReached() const {
  uint64_t All = Before.ToReach.count() + After.ToReach.count();
  return All ? (All - Before.numMissed() - After.numMissed()) * 100 / All : 100;
}

bool Trial::wantsAnotherRun() {
  if (With.Runs || NumRuns < MinRuns)
    return NumRuns < (With.Runs ? With.Runs : MinRuns);
  if (percentReached() < RequiredPercent)
    excuseDeadCode();
  unsigned Percent = NumAgreed ? percentReached() : 0;
  uint64_t Cheap = Percent == 100 ? CheapWhenAll
                   : Percent >= RequiredPercent
                       ? CheapWhenEnough
                       : CheapWhenTooLittle + 128 * Before.P.Steps.size();
  // A small change has few ways to show, and may need rare inputs for them.
  if (With.IsThorough &&
      Before.ToReach.count() + After.ToReach.count() <= SmallChange)
    Cheap = std::max(Cheap, CheapWhenThorough);
  return NumRuns < MaxRuns && NumSteps < Cheap;
}

std::optional<Difference> Trial::runBoth(const Inputs &Given,
                                         UndefinedAfter Meaning) {
  bool Undefines = Meaning == UndefinedAfter::MightAgree;
  InputSource Source(Given);
  RunSettings Settings{.MaxSteps = defaultStepLimit(Before.P),
                       .AlsoSet = Before.P.Mentioned | After.P.Mentioned,
                       .UndefinedResults =
                           Undefines ? &Before.Unmatched : nullptr,
                       .Watcher = &Steer};
  const Trace &Old = Before.Running.run(Source, Settings);
  NumSteps += Old.NumSteps;
  if (Old.Ended)
    Settings.MaxSteps = 2 * Old.NumSteps + defaultStepLimit(After.P);
  Settings.UndefinedResults = Undefines ? &After.Unmatched : nullptr;
  Settings.Watcher = nullptr;
  if (const Trace &New = After.Running.run(Source, Settings); !New.Ended)
    NumSteps += New.NumSteps;
  return findDifference(Before.Running, After.Running, Meaning);
}

/// Returns a difference only if it is certain.
std::optional<Difference> Trial::tryInputs(const Inputs &Given) {
  const Trace &Old = Before.Running.trace(), &New = After.Running.trace();
  std::optional<Difference> Found = runBoth(Given, UndefinedAfter::Differs);
  bool Agreed = !Found && Old.Ended && New.Ended;
  Steer.finishRun(Given, Agreed && Old.Reached.test(Before.Reached));
  NumEnded += Old.Ended;
  OnlyBeforeEnded |= !Found && Old.Ended && !New.Ended && Old.Choices.empty();
  if (Agreed) {
    ++NumAgreed;
    Before.Reached |= Old.Reached;
    After.Reached |= New.Reached;
  }
  if (!Found || mayBeChance(*Found, Old, New, Changed, UndefinedAfter::Differs))
    return std::nullopt;
  // Whatever an unknown opcode gives, it is not undefined.
  if (After.Unmatched.none() &&
      (Before.Unmatched.none() || Found->LosesDefinition))
    return Found;

  Found = runBoth(Given, UndefinedAfter::MightAgree);
  Steer.finishRun(Given, false);
  if (Found &&
      !mayBeChance(*Found, Old, New, Changed, UndefinedAfter::MightAgree))
    return Found;
  DiffersByInexact = true;
  return std::nullopt;
}

Verdict Trial::describe(const Difference &Found, const Inputs &Given) const {
  const Trace::Event &Old = Before.Running.trace().Events[Found.Event];
  const Trace::Event &New = After.Running.trace().Events[Found.Event];
  Verdict Result{.Is = Verdict::Differs,
                 .BeforeLine = Before.P.Listing[Old.Origin].Line,
                 .AfterLine = After.P.Listing[New.Origin].Line};
  Result.Summary =
      formatv("event {0}, {1}", Found.Event + 1, nameOfEvent(Before.P, Old));
  raw_string_ostream OS(Result.Details);
  OS << "  " << Found.What << "\n  before: " << Before.placeOf(Old.Origin)
     << "\n  after:  " << After.placeOf(New.Origin)
     << (With.AfterIsOnDisk ? "" : ", as rewritten");
  Result.Replays = {replayOf(Before.P, Given)};
  if (With.AfterIsOnDisk)
    Result.Replays.push_back(replayOf(After.P, Given));
  return Result;
}

std::string Trial::describeUnmatched() const {
  const Side &S = Before.Unmatched.any() ? Before : After;
  unsigned Entry = S.Unmatched.find_first();
  return formatv(
      "{0} at {1} has no exact definition, and the results depend on it",
      opcodeTable().getName(S.P.Listing[Entry].Opcode), S.placeOf(Entry));
}

std::optional<std::string> Trial::findRemovedWait() const {
  std::map<uint64_t, int> Added;
  for (unsigned Entry : After.Changed.set_bits())
    if (After.P.Listing[Entry].Is == ListingEntry::Wait)
      ++Added[After.P.Listing[Entry].Shape];
  for (unsigned Entry : Before.Changed.set_bits()) {
    const ListingEntry &Old = Before.P.Listing[Entry];
    if (Old.Is == ListingEntry::Wait && Before.Reached[Entry] &&
        --Added[Old.Shape] < 0)
      return formatv("{0} at {1} is gone, and timing is not modelled",
                     opcodeTable().getName(Old.Opcode), Before.placeOf(Entry));
  }
  return std::nullopt;
}

Verdict Trial::conclude() {
  if (DiffersByInexact)
    return {Verdict::Unknown, describeUnmatched()};
  if (!NumEnded)
    return {Verdict::Unknown, formatv("no run ended, of {0}", NumRuns)};
  if (OnlyBeforeEnded)
    return {Verdict::Unknown,
            "a run ended before the change, but not after it"};
  if (!NumAgreed)
    return {Verdict::Unknown, "every run took a branch on an undefined value"};
  if (std::optional<std::string> Wait = findRemovedWait())
    return {Verdict::Unknown, *Wait};
  if (percentReached() < RequiredPercent)
    excuseDeadCode();
  unsigned Percent = percentReached();
  std::string Figures =
      formatv("{0} run{1} reached {2}{3}% of the changed instructions",
              NumAgreed, NumAgreed == 1 ? "" : "s",
              Percent < RequiredPercent ? "only " : "", Percent);
  return {Percent < RequiredPercent ? Verdict::Unknown : Verdict::Agrees,
          Figures};
}

Verdict Trial::run() {
  for (; wantsAnotherRun(); ++NumRuns) {
    Inputs Given =
        NumRuns >= MinRuns && NumRuns % (percentReached() < 100 ? 2 : 4) == 1
            ? Steer.steered()
            : Steer.fresh();
    // Hand-written tests often have such literals, and mean them as written.
    Given.KeepsWideLiterals = !Before.P.WideLiterals.empty();
    if (std::optional<Difference> Found = tryInputs(Given))
      return widensLess()
                 ? Verdict{Verdict::Unknown, "the results may depend on which "
                                             "code si-wqm runs with more lanes"}
                 : describe(*Found, Given);
  }
  return conclude();
}

} // namespace

Verdict runTrial(const Program &Before, const Program &After,
                 const ChangedEntries &Changed, const ValidateOptions &With) {
  return Trial(Before, After, Changed, With).run();
}

} // namespace mirfix
