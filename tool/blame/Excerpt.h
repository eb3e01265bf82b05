// Picks the instructions to show for a difference.

#ifndef MIRFIX_TOOL_BLAME_EXCERPT_H
#define MIRFIX_TOOL_BLAME_EXCERPT_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

struct ExcerptSide {
  const MirFile &File;
  const FunctionText &Function;
  /// The line of the event that differs, or 0.
  unsigned EventLine;
};

/// The changed instructions of each version that lead most directly to the
/// event, as indented lines that start with `-` or `+`.
std::string excerptOf(const ExcerptSide &Before, const ExcerptSide &After);

} // namespace mirfix

#endif
