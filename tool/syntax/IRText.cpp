#include "tool/syntax/IRText.h"

#include "tool/syntax/Tokens.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

static bool isSigil(char C) {
  return C == '@' || C == '%' || C == '!' || C == '#' || C == '$';
}

static void skipComments(StringRef &Rest) {
  for (take<isSpace>(Rest); !Rest.empty(); take<isSpace>(Rest)) {
    if (Rest.front() == ';')
      takeLine(Rest);
    else if (Rest.starts_with("/*"))
      Rest = Rest.drop_front(skipOpaque(Rest, 0));
    else
      break;
  }
}

StringRef takeToken(StringRef &Rest) {
  skipComments(Rest);
  if (Rest.empty())
    return Rest;
  size_t Size = isSigil(Rest.front()) ? 1 : 0;
  // Unlike one in a body, a string may span lines.
  if (Rest.substr(Size).starts_with("\""))
    Size = std::min(Rest.find('"', Size + 1), Rest.size() - 1) + 1;
  else
    Size += leading<isNameChar>(Rest.substr(Size)).size();
  StringRef Token = Rest.take_front(std::max<size_t>(Size, 1));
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
  return Token.take_front().str() + unescapedName(Token.substr(1));
}

StringRef findStringValue(StringRef IR, StringRef Key) {
  for (size_t At = 0; (At = findText(IR, Key, At)) != StringRef::npos;) {
    StringRef Line = wholeLines(IR, IR.substr(At, 1));
    StringRef Rest = IR.substr(At + Key.size());
    if (codeComments(between(Line.begin(), Rest.begin())).empty() &&
        takeToken(Rest) == "=")
      return takeToken(Rest).trim('"');
    At = Line.end() - IR.begin();
  }
  return "";
}

std::vector<IRFunctionText> findPrintedFunctions(StringRef IR) {
  std::vector<IRFunctionText> Functions;
  StringRef Name;
  const char *Start = nullptr;
  while (!IR.empty()) {
    StringRef Line = takeLine(IR);
    StringRef Content = Line.drop_front(indentOf(Line).size());
    if (Content.starts_with("define ")) {
      Name = leadingName(Content.split('@').second).trim('"');
      Start = Content.rtrim().ends_with("{") ? Line.end() : nullptr;
    } else if (Start && Content.starts_with("}")) {
      Functions.push_back({Name, between(Start, Line.begin())});
      Start = nullptr;
    }
  }
  return Functions;
}

SmallVector<StringRef, 16> IRItem::elements() const {
  auto Words = splitWords(Text.slice(Text.find('{') + 1, Text.rfind('}')));
  for (StringRef &Word : Words)
    Word.consume_back(",");
  return Words;
}

StringRef IRItem::signature() const {
  assert(Kind == Definition || Kind == Declaration);
  SmallVector<StringRef, 16> Words = splitWords(head());
  auto *Named = find_if(Words, [](StringRef W) { return W.starts_with("@"); });
  auto *Last = std::find_if(Named, Words.end(),
                            [](StringRef W) { return W.ends_with(")"); });
  return Last == Words.end() ? "" : between(Words[1].begin(), Last->end());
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
  StringRef Token = takeToken(Rest);
  while (!Token.empty()) {
    char C = Token.front();
    Item.Text = between(Item.Text.empty() ? Token.begin() : Item.Text.begin(),
                        Token.end());
    if (C == '@' && IsFunction && Item.Name.empty())
      Item.Name = canonicalName(Token);
    else if ((C == '{' || C == '(' || C == '[') && Depth++ == 0)
      Opened = Token.begin();
    else if (C == '}' || C == ')' || C == ']')
      --Depth;
    Rest = Rest.drop_front(indentOf(Rest).size());
    if (Depth <= 0 && (Rest.empty() || strchr(";\r\n", Rest.front()))) {
      takeLine(Rest);
      break;
    }
    Token = takeToken(Rest);
  }
  if (Item.Kind == IRItem::Definition && Opened && Item.Text.ends_with("}"))
    Item.Body = between(Opened, Item.Text.end());
}

std::vector<IRItem> splitItems(StringRef IR) {
  std::vector<IRItem> Items;
  auto IsCode = [](const IRItem &Item) { return Item.Kind < IRItem::Comment; };
  while (!IR.empty()) {
    StringRef Rest = IR;
    StringRef Line = takeLine(Rest), Code = Line.trim();
    if (Code.starts_with("/*")) {
      StringRef Comment = between(Code.begin(), IR.end());
      Rest = Comment.drop_front(skipOpaque(Comment, 0));
      Items.push_back({IRItem::Comment, between(Line.begin(), Rest.begin())});
      if (StringRef After = Rest; takeLine(After).trim().empty())
        Rest = After;
      IR = Rest;
      continue;
    }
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
