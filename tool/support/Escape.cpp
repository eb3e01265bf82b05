#include "tool/support/Escape.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static bool isControl(unsigned char C) {
  return (C < ' ' && C != '\t') || C == 0x7f;
}

/// GitHub skips white space before a command, Unicode's too. MIR's own `:: (`
/// is no command.
static size_t findCommandMarker(StringRef Line) {
  StringRef Rest =
      Line.drop_while([](char C) { return isSpace(C) || !isASCII(C); });
  return Rest.starts_with("::") && !Rest.starts_with(":: ")
             ? Line.size() - Rest.size()
             : StringRef::npos;
}

std::string escapeLine(StringRef Text) {
  size_t Marker = findCommandMarker(Text), Copied = 0;
  // --check may print a line for every instruction, and these scans are fast.
  if (Marker == StringRef::npos && !Text.contains('#') &&
      count_if(Text, [](char C) { return isControl(C); }) == 0)
    return Text.str();
  std::string Result;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (!isControl(C) && At != Marker &&
        !(C == '[' && Text.take_front(At).ends_with("##")))
      continue;
    Result += Text.slice(Copied, At);
    Result += C == '\n'   ? "\\n"
              : C == '\r' ? "\\r"
                          : "\\x" + toHex(Text.substr(At, 1));
    Copied = At + 1;
  }
  Result += Text.substr(Copied);
  return Result;
}

std::string escapeLines(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    StringRef Line = takeLine(Text), Content = Line;
    if (Content.consume_back("\n"))
      Content.consume_back("\r");
    Result += escapeLine(Content);
    Result += Line.drop_front(Content.size());
  }
  return Result;
}

} // namespace mirfix
