// Which functions may change: --function, --lines and --changed-since.

#ifndef MIRFIX_TOOL_COMMANDS_SELECTION_H
#define MIRFIX_TOOL_COMMANDS_SELECTION_H

#include "tool/syntax/MirFile.h"

#include <functional>

namespace mirfix {

struct Selection {
  /// As they were typed. A function must match one of each list that is given.
  std::vector<std::string> Patterns, Lines;
  std::optional<std::string> Revision;

  /// Refuses a malformed pattern or range.
  Error check() const;

  /// The patterns that match no function of the file.
  std::vector<std::string> findUnmatched(const MirFile &File) const;

  /// The test for PipelineOptions::Selects. It is null if nothing was given.
  Expected<std::function<bool(StringRef)>> apply(const MirFile &File) const;
};

} // namespace mirfix

#endif
