#include "tool/support/Lines.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

size_t findText(StringRef Text, StringRef Needle, size_t From) {
  assert(!Needle.empty() && "there is nothing to find");
  // Most searches find nothing. The compiler makes vector code of this loop,
  // which rules out a block by two of the needle's bytes. They are the
  // outermost that are no spaces, since spaces are everywhere.
  constexpr size_t Block = 128;
  const size_t Last = Needle.size() - 1;
  const size_t Left = std::min(Needle.find_first_not_of(' '), Last),
               Right = std::min(Needle.find_last_not_of(' '), Last);
  for (; From + Block + Last <= Text.size(); From += Block) {
    const char *Start = Text.data() + From;
    uint8_t MayMatch = 0;
    for (size_t I = 0; I < Block; ++I)
      MayMatch |= !((Start[I + Left] ^ Needle[Left]) |
                    (Start[I + Right] ^ Needle[Right]));
    if (MayMatch)
      if (const void *Found =
              memmem(Start, Block + Last, Needle.data(), Needle.size()))
        return static_cast<const char *>(Found) - Text.data();
  }
  return Text.find(Needle, From);
}

StringRef wholeLines(StringRef Text, StringRef Part) {
  assert(Text.begin() <= Part.begin() && Part.end() <= Text.end() &&
         "the part must be a slice of the text");
  size_t Offset = Part.data() - Text.data();
  // npos + 1 is 0, the start of the first line.
  size_t Begin = Text.rfind('\n', Offset) + 1;
  size_t Newline = Text.find('\n', Offset + Part.size() - !Part.empty());
  return Text.slice(Begin, Newline == StringRef::npos ? Newline : Newline + 1);
}

StringRef lineEndingOf(StringRef Text) {
  return takeLine(Text).ends_with("\r\n") ? "\r\n" : "\n";
}

LineTable::LineTable(StringRef Text) : Starts{0} {
  for (size_t At = Text.find('\n'); At != StringRef::npos;
       At = Text.find('\n', At + 1))
    Starts.push_back(At + 1);
}

Position LineTable::position(size_t Offset) const {
  unsigned Line = upper_bound(Starts, Offset) - Starts.begin();
  return {Line, unsigned(Offset - Starts[Line - 1] + 1)};
}

size_t LineTable::offset(Position Where) const {
  return Starts[std::clamp<size_t>(Where.Line, 1, Starts.size()) - 1] +
         std::max(Where.Column, 1U) - 1;
}

} // namespace mirfix
