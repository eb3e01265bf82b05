// Splits IR text into items. It judges nothing: LLVM has parsed the text.

#include "tool/syntax/Items.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"

#include <optional>

namespace mirfix {

static bool isSigil(char C) {
  return C == '@' || C == '%' || C == '!' || C == '#' || C == '$';
}

static bool isInName(char C) {
  return isAlnum(C) || C == '_' || C == '.' || C == '-' || C == '$';
}

StringRef takeToken(StringRef &Rest) {
  while (!Rest.empty() && (isSpace(Rest.front()) || Rest.front() == ';'))
    Rest = Rest.substr(Rest.front() == ';' ? Rest.find('\n') : 1);
  if (Rest.empty())
    return Rest;
  size_t End = isSigil(Rest.front()) ? 1 : 0;
  if (End < Rest.size() && Rest[End] == '"')
    End = std::min(Rest.find('"', End + 1), Rest.size() - 1) + 1;
  else
    while (End < Rest.size() && isInName(Rest[End]))
      ++End;
  StringRef Token = Rest.take_front(std::max<size_t>(End, 1));
  Rest = Rest.drop_front(Token.size());
  return Token;
}

SmallVector<StringRef, 16> splitWords(StringRef Text) {
  SmallVector<StringRef, 16> Words;
  int Depth = 0;
  for (StringRef Token; !(Token = takeToken(Text)).empty();) {
    bool Touches = !Words.empty() && Words.back().end() == Token.begin();
    if (Depth > 0 || Touches)
      Words.back() = between(Words.back().begin(), Token.end());
    else
      Words.push_back(Token);
    Depth += (Token == "(") - (Token == ")");
  }
  return Words;
}

SmallVector<StringRef, 2> syncScopesIn(StringRef Text) {
  constexpr StringRef Keyword = "syncscope(";
  SmallVector<StringRef, 2> Scopes;
  for (size_t At; (At = findText(Text, Keyword)) != StringRef::npos;) {
    StringRef Line = wholeLines(Text, Text.substr(At, 1));
    Text = between(Line.end(), Text.end());
    if (Line.ltrim().starts_with("#"))
      continue;
    for (StringRef Token; !(Token = takeToken(Line)).empty();)
      if (Token == "syncscope" && takeToken(Line) == "(")
        Scopes.push_back(takeToken(Line));
  }
  return Scopes;
}

std::string canonicalName(StringRef Token) {
  std::string Name = Token.take_front().str();
  for (StringRef Rest = Token.drop_front().trim('"'); !Rest.empty();) {
    uint8_t Byte = Rest.front();
    bool IsHex = Byte == '\\' && Rest.size() >= 3 &&
                 tryGetHexFromNibbles(Rest[1], Rest[2], Byte);
    Name += Byte;
    Rest = Rest.drop_front(IsHex ? 3 : Rest.starts_with("\\\\") ? 2 : 1);
  }
  return Name;
}

/// The item that starts on this line, if one does, less its extent.
static std::optional<IRItem> itemStartingOn(StringRef Line) {
  StringRef First = takeToken(Line), Second = takeToken(Line);
  if (First == "define")
    return IRItem{IRItem::Definition};
  if (First == "declare")
    return IRItem{IRItem::Declaration};
  if (First == "attributes")
    return IRItem{IRItem::Attributes, {}, Second.str()};
  if (First == "target" && Second == "triple")
    return IRItem{IRItem::Triple};
  if (First == "target" || First == "source_filename")
    return IRItem{IRItem::Incidental};
  if (First == "module" || First == "^" || First.starts_with("uselistorder"))
    return IRItem{IRItem::Other};
  if (Second != "=" || !isSigil(First.front()))
    return std::nullopt;
  IRItem::KindType Kind = First.front() == '@'   ? IRItem::Variable
                          : First.front() == '!' ? IRItem::Metadata
                                                 : IRItem::TypeOrComdat;
  return IRItem{Kind, {}, canonicalName(First)};
}

/// Extends the item over Rest's first token, and on to the end of a line on
/// which all brackets are closed. Removes those lines from Rest.
static void extend(IRItem &Item, StringRef &Rest) {
  bool IsFunction =
      Item.Kind == IRItem::Definition || Item.Kind == IRItem::Declaration;
  int Depth = 0;
  const char *Opened = nullptr;
  do {
    StringRef Line = takeLine(Rest);
    for (StringRef Token; !(Token = takeToken(Line)).empty();) {
      char C = Token.front();
      Item.Text = between(Item.Text.empty() ? Token.begin() : Item.Text.begin(),
                          Token.end());
      if (C == '@' && IsFunction && Item.Name.empty())
        Item.Name = canonicalName(Token);
      else if ((C == '{' || C == '(' || C == '[') && Depth++ == 0)
        Opened = Token.begin();
      else if (C == '}' || C == ')' || C == ']')
        --Depth;
    }
  } while (Depth > 0 && !Rest.empty());
  if (Item.Kind == IRItem::Definition && Opened && Item.Text.ends_with("}"))
    Item.Body = between(Opened, Item.Text.end());
}

std::vector<IRItem> splitItems(StringRef IR) {
  std::vector<IRItem> Items;
  auto IsCode = [](const IRItem &Item) { return Item.Kind < IRItem::Comment; };
  while (!IR.empty()) {
    StringRef Rest = IR;
    StringRef Line = takeLine(Rest), Code = Line.trim();
    if (Code.empty() || Code.starts_with(";")) {
      Items.push_back({Code.empty() ? IRItem::Blank : IRItem::Comment, Line});
      IR = Rest;
      continue;
    }
    if (std::optional<IRItem> Item = itemStartingOn(Line)) {
      Items.push_back(std::move(*Item));
    } else {
      // The line continues the last item, which so takes in the comments.
      while (!Items.empty() && !IsCode(Items.back()))
        Items.pop_back();
      if (Items.empty())
        Items.push_back({IRItem::Other});
    }
    extend(Items.back(), IR);
  }
  return Items;
}

} // namespace mirfix
