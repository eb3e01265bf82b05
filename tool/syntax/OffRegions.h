// The parts of a file that `mirfix: off` comments protect.

#ifndef MIRFIX_TOOL_SYNTAX_OFFREGIONS_H
#define MIRFIX_TOOL_SYNTAX_OFFREGIONS_H

#include "tool/syntax/MirFile.h"

namespace mirfix {

class OffRegions {
public:
  explicit OffRegions(const MirFile &File);

  bool coversFile() const { return CoversFile; }
  /// Whether any of the slice is protected. An empty slice is a place at which
  /// text might be inserted.
  bool touches(StringRef Slice) const;
  bool touches(ArrayRef<TextEdit> Edits) const;

private:
  StringRef Text;
  bool CoversFile = false;
  /// Whole lines, the markers' included, in order.
  std::vector<StringRef> Regions;
};

/// Refuses a comment such as `# mirfix: skip`, which may be meant as a guard.
Error checkMarkers(const MirFile &File);

} // namespace mirfix

#endif
