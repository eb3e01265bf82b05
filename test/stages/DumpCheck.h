// Applies our passes to the dumps of one compilation, and has the compiler go
// on with each result.

#ifndef MIRFIX_TEST_STAGES_DUMPCHECK_H
#define MIRFIX_TEST_STAGES_DUMPCHECK_H

#include "test/stages/Compiler.h"
#include "tool/validate/Validate.h"

#include <tuple>

namespace mirfix {

struct CheckOptions {
  /// Each is a value of -passes, or "each" for every pass that `cleanup` used,
  /// alone, or "one" for one of those.
  std::vector<std::string> PassLists;
  /// Whether llc and llvm-mc do all the work, and not only confirm a fault.
  bool External = false;
  /// Whether the validator compares the two versions of the final code.
  bool Validates = false;
  /// Whether to check a dump also where it equals the ones before and after it.
  bool Repeats = false;
  uint64_t Seed = 0;
  /// For the sweep of verdicts: as in ValidateOptions, and whether it compares
  /// only the final code, with that of -O2.
  unsigned Runs = 0;
  ValidateMethod Method = ValidateMethod::ProofThenRuns;
  bool Across = false;
};

struct StageFault {
  std::string After, Passes, Cause;
  /// The dump, with the commands that show the fault.
  std::string Reproducer;
  /// In the sweep of verdicts, the dump that it was compared with.
  std::string Earlier;
  bool Fails = true;

  auto fields() {
    return std::tie(After, Passes, Cause, Reproducer, Earlier, Fails);
  }
};

struct CheckCounts {
  uint64_t Dumps = 0;
  /// Those that were left out because they equal both of their neighbours.
  uint64_t Repeated = 0;
  /// The changed results that were compiled on.
  uint64_t Results = 0;
  /// Those whose input does not compile from there either.
  uint64_t Excused = 0;
  /// Those that failed with the linked compiler only.
  uint64_t Unconfirmed = 0;
  /// The compilations that fail with no help from us.
  uint64_t Uncompilable = 0;
  /// Of the functions that a sweep of verdicts has judged, or could not read.
  uint64_t Unknown = 0, Unreadable = 0;

  void operator+=(const CheckCounts &More);
};

/// A verdict on a function that a pass of llc has changed.
struct PassVerdict {
  std::string Pass;
  Verdict::Kind Is;

  auto fields() { return std::tie(Pass, Is); }
};

struct CheckReport {
  CheckCounts Counts;
  std::vector<StageFault> Faults;
  std::vector<PassVerdict> Verdicts;

  auto fields() { return std::tie(Counts, Faults, Verdicts); }
};

/// Checks the dumps of an IR file.
CheckReport checkDumps(StringRef Path, const Compilation &How,
                       ArrayRef<StopPoint> At, const CheckOptions &Options);

/// Checks MIR that is no dump, as if it came from each of these places.
CheckReport checkMir(StringRef Text, const Compilation &How,
                     ArrayRef<StopPoint> At, const CheckOptions &Options);

} // namespace mirfix

#endif
