#include "tool/validate/Validate.h"

#include "tool/mir/SourceMap.h"
#include "tool/prove/Prove.h"
#include "tool/validate/Provable.h"
#include "tool/validate/Trial.h"

namespace mirfix {

StringRef Verdict::name() const {
  constexpr StringLiteral Names[] = {"identical", "proved", "agrees", "differs",
                                     "unknown"};
  return Names[Is];
}

std::string Verdict::text() const {
  return name().str() + (Summary.empty() ? "" : ": " + Summary) +
         (Details.empty() ? "" : "\n" + Details);
}

ExitCode Verdict::exitCode() const {
  return passes()        ? ExitCode::Done
         : Is == Differs ? ExitCode::Differs
                         : ExitCode::Unjudged;
}

Snapshot takeSnapshot(const MachineFunction &MF, const SourceMap &Map,
                      StringRef Path) {
  auto Decoded = std::make_shared<Program>(decodeFunction(MF, {.Map = &Map}));
  Decoded->Path = Path;
  return Decoded;
}

Snapshot takeSnapshot(const MachineFunction &MF) {
  return std::make_shared<Program>(decodeFunction(MF));
}

static Verdict withoutProof(const Pairing &Versions,
                            const ProofResult &Failed) {
  const Version &Before = Versions.Before, &After = Versions.After;
  Verdict Result{Verdict::Unknown, "no proof"};
  Result.IsUnprovable = !Failed.MayNeedSolver;
  if (Failed.BeforeEntry || Failed.AfterEntry)
    Result.Summary +=
        " for " + (Failed.BeforeEntry ? Before.describe(*Failed.BeforeEntry)
                                      : After.describe(*Failed.AfterEntry));
  Result.Summary += ": " + Failed.Obstacle;
  if (Failed.BeforeEntry)
    Result.BeforeLine = Before.P.Listing[*Failed.BeforeEntry].Line;
  if (Failed.AfterEntry)
    Result.AfterLine = After.P.Listing[*Failed.AfterEntry].Line;
  return Result;
}

/// Its questions are small, and seldom bridge selection or a long function that
/// is all new.
static bool isTooFarForSolver(const Pairing &Versions) {
  constexpr size_t MostRecompiled = 40;
  const Program &Old = Versions.Before.P, &New = Versions.After.P;
  return Versions.IsRecompiled &&
         (Old.Listing.size() > MostRecompiled ||
          Old.Stage.HasGeneric != New.Stage.HasGeneric);
}

/// The cheapest way comes first: a proof without the solver, then the runs,
/// which find most faults at once, and then the solver.
static Verdict judge(const Pairing &Versions, const ValidateOptions &With) {
  if (With.Method == ValidateMethod::Runs)
    return runTrial(Versions, With);

  auto Prove = [&](ProofEffort Effort) {
    auto SideOf = [&](const Version &V) {
      return ProofSide{V.P, V.Frame, V.CountsAsRestoring,
                       V.HasWaits && !V.P.Timings.empty(),
                       Versions.AwaitsArguments};
    };
    return prove(SideOf(Versions.Before), SideOf(Versions.After), Effort);
  };
  std::optional<StringRef> Reason = findReasonNotToProve(Versions);
  ProofResult Tried = Reason ? ProofResult{.Obstacle = Reason->str()}
                             : Prove(ProofEffort::WithoutSolver);
  if (Tried.IsProved)
    return {Verdict::Proved};
  std::optional<Verdict> Tested;
  if (With.Method != ValidateMethod::Proof)
    Tested = runTrial(Versions, With);
  if (Tested && Tested->Is == Verdict::Differs)
    return *Tested;
  if (Tried.MayNeedSolver && With.UsesSolver &&
      !(Tested && Tested->passes() && isTooFarForSolver(Versions)))
    Tried = Prove(ProofEffort::WithSolver);
  if (Tried.IsProved)
    return {Verdict::Proved};
  for (const Inputs &Suspect : Tried.Suspects)
    if (std::optional<Verdict> Shown = runOnce(Versions, With, Suspect)) {
      Shown->IsFromSolver = true;
      return *Shown;
    }
  return Tested ? *Tested : withoutProof(Versions, Tried);
}

Verdict validate(const Snapshot &Before, const Snapshot &After,
                 const ValidateOptions &With) {
  if (Before->WaveSize != After->WaveSize)
    return {Verdict::Unknown, "the wave sizes are not the same"};
  ChangedEntries Changed = findChanges(*Before, *After);
  bool IsSame = Changed.none() && Before->Context == After->Context;
  // A pass that should have added a wait may have changed nothing.
  if (IsSame && (With.AfterHasWaits != true || With.BeforeHasWaits != false))
    return {Verdict::Identical};
  for (const Snapshot &Version : {Before, After})
    if (!Version->Unsupported.empty())
      return {Verdict::Unknown, "unsupported: " + Version->Unsupported};

  // Only a kernel can give it an address, so llc makes a trap of it.
  if (Before->Stage.UsesUnplacedLds && !Before->function().Frame.IsBottom &&
      Before->function().Signature.IsKnown && Before->Stage.HasGeneric &&
      !After->Stage.UsesUnplacedLds && After->Stage.HasTrap)
    return {Verdict::Agrees, "the first version uses LDS that no kernel "
                             "allocates, so it may become a trap"};

  Verdict Result = judge(Pairing(*Before, *After, Changed, With), With);
  return IsSame && Result.Is != Verdict::Differs ? Verdict() : Result;
}

Verdict validate(const MirFile &BeforeFile, const ParsedFunction &Before,
                 const MirFile &AfterFile, const ParsedFunction &After,
                 const ValidateOptions &With) {
  return validate(
      takeSnapshot(Before.MF, SourceMap(BeforeFile, Before), BeforeFile.path()),
      takeSnapshot(After.MF, SourceMap(AfterFile, After), AfterFile.path()),
      With);
}

} // namespace mirfix
