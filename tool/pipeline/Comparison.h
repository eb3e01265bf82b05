// Compares two versions of a file, function by function and for every target.
// `validate`, --validate and --miscompile all get their verdicts here.

#ifndef MIRFIX_TOOL_PIPELINE_COMPARISON_H
#define MIRFIX_TOOL_PIPELINE_COMPARISON_H

#include "tool/mir/Parts.h"
#include "tool/validate/Validate.h"

namespace mirfix {

struct FunctionVerdict {
  std::string Name;
  Verdict Result;
  /// Why it could not be read, if that is why it is unknown.
  std::optional<Diagnostic> Failure;

  auto fields() { return std::tie(Name, Result, Failure); }
};

struct ComparisonOptions {
  /// The targets are those of the first file, unless it names none.
  TargetChoice Target;
  unsigned Jobs = 1;
  ValidateOptions Validator;
  /// If set, only the functions of the first file that it accepts are judged.
  FunctionFilter Wanted;
  /// Whether a function that can't be read is unknown, and not an error. Wanted
  /// then also applies to those that only the second file has.
  bool AllowsUnreadable = false;
  /// Functions whose proof has failed already. Where runs are allowed, it is
  /// not tried again.
  ArrayRef<std::string> Unprovable;
};

/// Pairs functions by name, and gives each the worst of its verdicts under the
/// targets for which its first version is valid. It is an error if the second
/// version is not valid for one of those. The order is that of Before, followed
/// by the functions that only After has.
Expected<std::vector<FunctionVerdict>>
compareFiles(const MirFile &Before, const MirFile &After,
             const ComparisonOptions &With);

} // namespace mirfix

#endif
