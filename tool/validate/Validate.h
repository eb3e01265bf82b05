// Judges whether two versions of a function behave the same, by a proof or else
// by running both on the same inputs.

#ifndef MIRFIX_TOOL_VALIDATE_VALIDATE_H
#define MIRFIX_TOOL_VALIDATE_VALIDATE_H

#include "tool/mir/ParsedFile.h"
#include "tool/support/ExitCode.h"
#include "tool/validate/Replay.h"

#include <memory>
#include <tuple>

namespace mirfix {

class SourceMap;
struct Program;

enum class ValidateMethod : uint8_t { ProofThenRuns, Runs, Proof };

struct ValidateOptions {
  uint64_t Seed = 0;
  /// 0 lets the validator choose: small functions get more runs, and so do
  /// changes that are hard to reach.
  unsigned Runs = 0;
  /// Whether the second version is in a file, so that a run of it can be
  /// repeated.
  bool AfterIsOnDisk = false;

  /// Whether a version is past si-insert-waitcnts, if the caller knows.
  std::optional<bool> BeforeHasWaits, AfterHasWaits;
  /// Any product and sum may be fused, as under llc's -fp-contract=fast.
  bool FusesAny = false;
  /// With Proof alone, the verdict is `unknown` where there is none.
  ValidateMethod Method = ValidateMethod::ProofThenRuns;
  /// A search among many candidates can do without it, unless it found the
  /// fault.
  bool UsesSolver = true;
};

struct Verdict {
  enum Kind : uint8_t { Identical, Proved, Agrees, Differs, Unknown };
  Kind Is = Identical;
  /// What follows the verdict on its line. May be empty.
  std::string Summary;
  /// For Differs, indented lines: the event's values and its places.
  std::string Details;
  /// For Differs, the event's line in each version, or 0 where it has none.
  unsigned BeforeLine = 0, AfterLine = 0;
  /// For Differs, the runs that show it: of the first version, and of the
  /// second if that is on disk.
  std::vector<Replay> Replays;
  /// For Differs, whether it took the solver to find the input.
  bool IsFromSolver = false;
  /// For Unknown, whether a proof failed for a reason that no solver removes.
  bool IsUnprovable = false;

  bool passes() const { return Is <= Agrees; }
  /// "identical", "proved", "agrees", "differs" or "unknown".
  StringRef name() const;
  /// The name, the summary and the details, with no final newline.
  std::string text() const;
  ExitCode exitCode() const;

  auto fields() {
    return std::tie(Is, Summary, Details, BeforeLine, AfterLine, Replays,
                    IsFromSolver, IsUnprovable);
  }
};

/// A function as it is now. Later changes to the function do not affect it.
using Snapshot = std::shared_ptr<const Program>;

/// Map gives lines and register names, and Path is the file they are in. The
/// function may have changed since Map was made.
Snapshot takeSnapshot(const MachineFunction &MF, const SourceMap &Map,
                      StringRef Path);
/// For a caller that shows no lines.
Snapshot takeSnapshot(const MachineFunction &MF);

Verdict validate(const Snapshot &Before, const Snapshot &After,
                 const ValidateOptions &With = {});

Verdict validate(const MirFile &BeforeFile, const ParsedFunction &Before,
                 const MirFile &AfterFile, const ParsedFunction &After,
                 const ValidateOptions &With = {});

} // namespace mirfix

#endif
