// Removes lines and YAML members, and keeps the comments among them.

#include "tool/syntax/Erase.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static StringRef commentOn(StringRef Line, char Marker) {
  bool IsYaml = Marker == '#';
  char Quote = 0;
  for (size_t I = 0; I < Line.size(); ++I) {
    char C = Line[I];
    if (Quote)
      Quote = C == Quote ? 0 : Quote;
    else if (C == '"' || (IsYaml && C == '\''))
      Quote = C;
    else if (C == Marker && (!IsYaml || I == 0 || isSpace(Line[I - 1])))
      return Line.drop_front(I).rtrim("\r\n");
  }
  return {};
}

SmallVector<StringRef, 2> commentsIn(StringRef Text, char Marker) {
  SmallVector<StringRef, 2> Comments;
  for (size_t At; (At = Text.find(Marker)) != StringRef::npos;) {
    Text = Text.drop_front(Text.rfind('\n', At) + 1);
    if (StringRef Comment = commentOn(takeLine(Text), Marker); !Comment.empty())
      Comments.push_back(Comment);
  }
  return Comments;
}

TextEdit eraseLines(const MirFile &File, StringRef Part,
                    ArrayRef<StringRef> Comments) {
  StringRef Lines = wholeLines(File.text(), Part.rtrim("\r\n"));
  Lines.consume_front("\xEF\xBB\xBF"); // The byte-order mark stays.
  std::string Kept;
  for (StringRef Comment : Comments)
    Kept += (indentOf(Lines) + Comment + File.newline()).str();
  return File.replace(Lines, std::move(Kept));
}

TextEdit eraseYaml(const MirFile &File, StringRef Part) {
  Part = Part.rtrim();
  return eraseLines(File, Part, commentsIn(wholeLines(File.text(), Part), '#'));
}

TextEdit eraseStatement(const MirFile &File, StringRef Statement) {
  StringRef Line = wholeLines(File.text(), Statement);
  return eraseLines(File, Statement, commentsIn(Line, ';'));
}

void eraseItems(const MirFile &File, ArrayRef<StringRef> Items,
                function_ref<bool(size_t)> Chosen, EditList &Edits) {
  bool KeptOne = false;
  for (auto [I, Item] : enumerate(Items)) {
    if (!Chosen(I)) {
      KeptOne = true;
      continue;
    }
    StringRef Gone = Item;
    if (KeptOne)
      Gone = between(Items[I - 1].end(), Item.end());
    else if (I + 1 < Items.size())
      Gone = between(Item.begin(), Items[I + 1].begin());
    Edits.push_back(File.replace(Gone, ""));
  }
}

/// Splits at the commas that are outside YAML's quotes and brackets.
static SmallVector<StringRef, 16> splitFlow(StringRef Text) {
  SmallVector<StringRef, 16> Members;
  const char *Start = Text.begin();
  char Quote = 0;
  int Depth = 0;
  for (const char &C : Text) {
    if (Quote || C == '"' || C == '\'')
      Quote = !Quote ? C : C == Quote ? 0 : Quote;
    else if (C == ',' && Depth == 0)
      Members.push_back(between(std::exchange(Start, &C + 1), &C).trim());
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
  }
  if (StringRef Last = between(Start, Text.end()).trim(); !Last.empty())
    Members.push_back(Last);
  return Members;
}

Mapping Mapping::ofBraces(StringRef Text) {
  Mapping Result;
  Result.InBraces = true;
  StringRef Inside = Text.slice(Text.find('{') + 1, Text.rfind('}'));
  if (!commentsIn(Inside, '#').empty())
    return Result;
  for (StringRef Member : splitFlow(Inside)) {
    auto [Key, Value] = Member.split(':');
    Result.Members.push_back({Key.trim(), Value.trim(), {}, Member});
  }
  return Result;
}

Mapping Mapping::valueOf(const Field &Parent) {
  if (Parent.Value.starts_with("{"))
    return ofBraces(between(Parent.Value.begin(), Parent.Text.end()));
  Mapping Result;
  if (Parent.Value.empty())
    Result.Members = splitFields(Parent.Nested);
  return Result;
}

Mapping Mapping::ofEntry(StringRef Entry) {
  if (Entry.ltrim(" \t-").starts_with("{"))
    return ofBraces(Entry);
  // The first member shares its line with the dash, so it is never offered.
  takeLine(Entry);
  Mapping Result;
  Result.Members = splitFields(Entry);
  return Result;
}

void Mapping::erase(const MirFile &File,
                    function_ref<bool(const Field &)> Chosen,
                    EditList &Edits) const {
  if (InBraces) {
    SmallVector<StringRef, 16> Items(
        map_range(Members, [](const Field &F) { return F.Text; }));
    eraseItems(
        File, Items, [&](size_t I) { return Chosen(Members[I]); }, Edits);
    return;
  }
  for (const Field &Member : Members)
    if (Chosen(Member))
      Edits.push_back(eraseYaml(File, Member.Text));
}

void forEachYamlReference(StringRef Text, function_ref<void(Reference)> Visit) {
  while (!Text.empty()) {
    StringRef Line = takeLine(Text);
    if (StringRef Comment = commentOn(Line, '#'); !Comment.empty())
      Line = between(Line.begin(), Comment.begin());
    for (StringRef Piece : split(Line, '"'))
      forEachReference(Piece, Visit);
  }
}

} // namespace mirfix
