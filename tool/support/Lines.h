// Lines of a text, as slices of it. A line ends in LF or CRLF.

#ifndef MIRFIX_TOOL_SUPPORT_LINES_H
#define MIRFIX_TOOL_SUPPORT_LINES_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace mirfix {

/// The slice from Begin up to End.
inline StringRef between(const char *Begin, const char *End) {
  return StringRef(Begin, End - Begin);
}

/// As StringRef::find, and several times faster in a long text.
size_t findText(StringRef Text, StringRef Needle, size_t From = 0);

/// Removes the first line from Rest and returns it, with its line ending.
inline StringRef takeLine(StringRef &Rest) {
  size_t Newline = Rest.find('\n');
  StringRef Line =
      Newline == StringRef::npos ? Rest : Rest.take_front(Newline + 1);
  Rest = Rest.drop_front(Line.size());
  return Line;
}

/// Widens Part, a slice of Text, to whole lines with the last line's ending.
StringRef wholeLines(StringRef Text, StringRef Part);

/// The blanks that a line starts with.
inline StringRef indentOf(StringRef Line) {
  return Line.take_while([](char C) { return C == ' ' || C == '\t'; });
}

/// "\r\n" if the first line of Text ends that way, else "\n".
StringRef lineEndingOf(StringRef Text);

/// Both count from 1.
struct Position {
  unsigned Line = 0, Column = 0;
};

/// Finds the line of an offset in logarithmic time.
class LineTable {
public:
  explicit LineTable(StringRef Text);
  Position position(size_t Offset) const;
  size_t offset(Position Where) const;

private:
  std::vector<unsigned> Starts;
};

} // namespace mirfix

#endif
