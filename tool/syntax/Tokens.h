// The names, strings and comments that MIR bodies and IR have in common. Every
// StringRef is a slice of the text that was passed in.

#ifndef MIRFIX_TOOL_SYNTAX_TOKENS_H
#define MIRFIX_TOOL_SYNTAX_TOKENS_H

#include "tool/support/Lines.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

#include <array>
#include <optional>

namespace mirfix {

/// A set of bytes that is quick to search for.
class ByteSet {
public:
  constexpr explicit ByteSet(std::string_view Members) {
    for (char C : Members)
      Contains[static_cast<unsigned char>(C)] = true;
  }

  /// The first member at or after From, or the text's size.
  size_t findIn(StringRef Text, size_t From) const {
    while (From < Text.size() &&
           !Contains[static_cast<unsigned char>(Text.data()[From])])
      ++From;
    return std::min(From, Text.size());
  }

private:
  std::array<bool, 256> Contains = {};
};

inline bool isWordChar(char C) { return isAlnum(C) || C == '_'; }
inline bool isNameChar(char C) {
  return isWordChar(C) || C == '-' || C == '.' || C == '$';
}

/// The longest prefix of characters that satisfy Accepts. Unlike
/// StringRef::take_while, it makes no indirect call for each.
template <auto Accepts> StringRef leading(StringRef Text) {
  size_t Size = 0;
  while (Size < Text.size() && Accepts(Text.data()[Size]))
    ++Size;
  return Text.take_front(Size);
}

/// Removes that prefix from Rest and returns it.
template <auto Accepts> StringRef take(StringRef &Rest) {
  StringRef Taken = leading<Accepts>(Rest);
  Rest = Rest.drop_front(Taken.size());
  return Taken;
}

/// As StringRef::trim, and faster.
inline StringRef trimmed(StringRef Text) {
  take<isSpace>(Text);
  while (!Text.empty() && isSpace(Text.back()))
    Text = Text.drop_back();
  return Text;
}

/// The value of decimal digits, unless it needs more than 32 bits.
inline std::optional<unsigned> decimalValue(StringRef Digits) {
  uint64_t Value = 0;
  for (char C : Digits) {
    Value = Value * 10 + (C - '0');
    if (!isDigit(C) || Value > UINT32_MAX)
      return std::nullopt;
  }
  return Digits.empty() ? std::nullopt : std::optional(unsigned(Value));
}

/// The index after the "string", `IR constant` or /* comment */ that starts at
/// I, or I + 1 if none does. A string holds no quote, not even escaped.
size_t skipOpaque(StringRef Text, size_t I);

/// The first member of Special that is no quote or slash, or the text's size.
/// A quote or slash among the members is skipped as by skipOpaque.
inline size_t findInCode(StringRef Text, const ByteSet &Special) {
  size_t I = 0;
  while ((I = Special.findIn(Text, I)) < Text.size() &&
         (Text[I] == '"' || Text[I] == '`' || Text[I] == '/'))
    I = skipOpaque(Text, I);
  return I;
}

/// The plain or quoted name that Text starts with.
StringRef leadingName(StringRef Text);

/// What a plain or quoted name stands for: `"a\20b"` is `a b`.
std::string unescapedName(StringRef Name);

/// The comments that start with `;`, without their line endings.
SmallVector<StringRef, 2> codeComments(StringRef Text);

/// Whether a `/* */` comment may span lines, so that a line cannot be read
/// alone.
bool hasLongComment(StringRef Text);

/// The `/*` of a comment that is never closed, or an empty string.
StringRef findUnclosedComment(StringRef Text);

} // namespace mirfix

#endif
