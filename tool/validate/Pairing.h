// What follows from the stages of two versions of a function for how they are
// run and compared. It is settled once, before the first run.

#ifndef MIRFIX_TOOL_VALIDATE_PAIRING_H
#define MIRFIX_TOOL_VALIDATE_PAIRING_H

#include "tool/validate/Changes.h"
#include "tool/validate/Validate.h"

namespace mirfix {

struct Version {
  const Program &P;
  /// Its own, with the identities that it shares with the other version, and
  /// where possible with the same addresses.
  StackFrame Frame;
  /// Whether it must have a wait wherever it needs one.
  bool HasWaits = false;
  /// Whether the caller's registers count as restored, whatever they hold.
  bool CountsAsRestoring = false;
  /// The changed entries with inexact results for which the other version has
  /// no entry with the same key.
  BitVector Unmatched;

  /// Its path and line.
  std::string placeOf(unsigned Entry) const;
  /// The same after its opcode.
  std::string describe(unsigned Entry) const;
};

struct Pairing {
  Pairing(const Program &Old, const Program &New, const ChangedEntries &Changed,
          const ValidateOptions &With);

  /// What in the IR may explain a difference between two compilations, if
  /// anything.
  StringRef findOpenResult() const;

  Version Before, After;
  const ChangedEntries &Changed;
  /// Only one version has the pseudo-instructions for these.
  bool IgnoresFences, IgnoresKills;
  /// The second version is the earlier one in the pipeline, so it lacks what
  /// passes add.
  bool GoesBack;
  /// Each stack object has one address in both versions.
  bool HasSameAddresses = false;
  /// So much has changed that the two may come from different compilations.
  bool IsRecompiled;
  /// They certainly do, and neither is generic. What the IR leaves open then
  /// shows in neither.
  bool AreSiblings;
  /// A product and a sum need no flag to be fused.
  bool FusesAny;
  /// The second version must wait for its arguments.
  bool AwaitsArguments;
};

} // namespace mirfix

#endif
