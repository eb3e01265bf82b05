#include "tool/syntax/Tokens.h"

namespace mirfix {

/// As in LLVM's MIR lexer, `/*/` is a whole comment.
static size_t findCommentEnd(StringRef Text, size_t Start) {
  return findText(Text, "*/", Start + 1);
}

size_t skipOpaque(StringRef Text, size_t I) {
  assert(I < Text.size());
  if (Text[I] == '"' || Text[I] == '`') {
    size_t End = I + 1;
    while (End < Text.size() && Text[End] != Text[I] && Text[End] != '\n')
      ++End;
    return End < Text.size() && Text[End] != '\n' ? End + 1 : End;
  }
  if (!Text.substr(I).starts_with("/*"))
    return I + 1;
  size_t End = findCommentEnd(Text, I);
  return End == StringRef::npos ? Text.size() : End + 2;
}

StringRef leadingName(StringRef Text) {
  return Text.starts_with("\"") ? Text.take_front(skipOpaque(Text, 0))
                                : leading<isNameChar>(Text);
}

std::string unescapedName(StringRef Name) {
  std::string Result;
  for (StringRef Rest = Name.trim('"'); !Rest.empty();) {
    uint8_t Byte = Rest.front();
    bool IsHex = Byte == '\\' && Rest.size() >= 3 &&
                 tryGetHexFromNibbles(Rest[1], Rest[2], Byte);
    Result += Byte;
    Rest = Rest.drop_front(IsHex ? 3 : Rest.starts_with("\\\\") ? 2 : 1);
  }
  return Result;
}

SmallVector<StringRef, 2> codeComments(StringRef Text) {
  static constexpr ByteSet Special(";\"/");
  SmallVector<StringRef, 2> Comments;
  for (size_t At; (At = Text.find(';')) != StringRef::npos;) {
    Text = Text.drop_front(Text.rfind('\n', At) + 1);
    StringRef Line = takeLine(Text);
    if (size_t I = findInCode(Line, Special); I < Line.size())
      Comments.push_back(Line.drop_front(I).rtrim("\r\n"));
  }
  return Comments;
}

bool hasLongComment(StringRef Text) {
  for (size_t At = 1; (At = Text.find('*', At)) != StringRef::npos; ++At)
    if (Text[At - 1] == '/' &&
        !Text.slice(At, Text.find('\n', At)).contains("*/"))
      return true;
  return false;
}

StringRef findUnclosedComment(StringRef Text) {
  static constexpr ByteSet Special(";\"`/");
  for (size_t I = 0; (I = Special.findIn(Text, I)) < Text.size();) {
    if (Text.substr(I).starts_with("/*") &&
        findCommentEnd(Text, I) == StringRef::npos)
      return Text.substr(I, 2);
    I = Text[I] == ';' ? Text.find_first_of("\r\n", I) : skipOpaque(Text, I);
  }
  return "";
}

} // namespace mirfix
