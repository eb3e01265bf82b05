#include "tool/validate/Validate.h"

#include "tool/mir/SourceMap.h"
#include "tool/validate/Trial.h"

namespace mirfix {

StringRef Verdict::name() const {
  constexpr StringLiteral Names[] = {"identical", "agrees", "differs",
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

  Verdict Result = runTrial(*Before, *After, Changed, With);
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
