// Which functions may change: --function, --lines and --changed-since.

#ifndef MIRFIX_TOOL_COMMANDS_SELECTION_H
#define MIRFIX_TOOL_COMMANDS_SELECTION_H

#include "tool/syntax/MirFile.h"

#include <functional>

namespace mirfix {

struct SelectedFunctions {
  /// The test for PipelineOptions::Selects. It is null if nothing was given.
  std::function<bool(StringRef)> Selects;
  /// Whether --changed-since rules out the whole file, which then need not even
  /// be valid.
  bool IsUntouched = false;
};

struct Selection {
  /// As they were typed. A function must match one of each list that is given.
  std::vector<std::string> Patterns, Lines;
  std::optional<std::string> Revision;

  /// Refuses a malformed pattern or range.
  Error check() const;

  /// The patterns that match no function of the file.
  std::vector<std::string> findUnmatched(const MirFile &File) const;

  Expected<SelectedFunctions> apply(const MirFile &File) const;
};

} // namespace mirfix

#endif
