#include "tool/syntax/Yaml.h"

#include "tool/syntax/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace mirfix {
namespace {

enum class Piece { Character, Quoted, Comment };

} // namespace

static bool isQuote(char C) { return C == '\'' || C == '"'; }

/// The quoted scalar that Text starts with.
static StringRef leadingQuoted(StringRef Text) {
  char Quote = Text.front();
  for (size_t I = 1; I < Text.size(); ++I) {
    bool IsEscape =
        Quote == '"' ? Text[I] == '\\' : Text.substr(I).starts_with("''");
    if (IsEscape)
      ++I;
    else if (Text[I] == Quote)
      return Text.take_front(I + 1);
  }
  return Text;
}

/// Visits each quoted scalar, comment and other character, until Visit returns
/// false. All knowledge of YAML's quoting is here.
template <typename Visitor> static void scan(StringRef Text, Visitor Visit) {
  // A quote inside a plain scalar is an ordinary character.
  bool MayStartScalar = true;
  for (size_t I = 0; I < Text.size();) {
    char C = Text[I];
    Piece Kind = Piece::Character;
    StringRef Slice = Text.substr(I, 1);
    if (isQuote(C) && MayStartScalar) {
      Kind = Piece::Quoted;
      Slice = leadingQuoted(Text.substr(I));
    } else if (C == '#' && (I == 0 || isSpace(Text[I - 1]))) {
      Kind = Piece::Comment;
      Slice = Text.slice(I, Text.find('\n', I)).rtrim('\r');
    }
    if (!Visit(Kind, Slice))
      return;
    if (C != ' ' && C != '\t')
      MayStartScalar =
          C == ':' || C == ',' || C == '[' || C == '{' || C == '-' || C == '\n';
    I += Slice.size();
  }
}

static int depthChange(Piece Kind, StringRef Slice) {
  char C = Kind == Piece::Character ? Slice.front() : ' ';
  return (C == '[' || C == '{') - (C == ']' || C == '}');
}

SmallVector<StringRef, 2> yamlComments(StringRef Text) {
  SmallVector<StringRef, 2> Comments;
  if (Text.contains('#'))
    scan(Text, [&](Piece Kind, StringRef Slice) {
      if (Kind == Piece::Comment)
        Comments.push_back(Slice);
      return true;
    });
  return Comments;
}

void forEachUnquotedPart(StringRef Text, function_ref<void(StringRef)> Visit) {
  const char *Start = Text.begin();
  scan(Text, [&](Piece Kind, StringRef Slice) {
    if (Kind != Piece::Character)
      Visit(between(std::exchange(Start, Slice.end()), Slice.begin()));
    if (Kind == Piece::Quoted)
      Visit(unquoted(Slice));
    return true;
  });
  Visit(between(Start, Text.end()));
}

static StringRef withoutComment(StringRef Line) {
  SmallVector<StringRef, 2> Comments = yamlComments(Line);
  if (!Comments.empty())
    Line = between(Line.begin(), Comments.front().begin());
  while (!Line.empty() && isSpace(Line.back()))
    Line = Line.drop_back();
  return Line;
}

StringRef unquoted(StringRef Scalar) {
  bool IsQuoted = Scalar.size() >= 2 && isQuote(Scalar.front());
  return IsQuoted ? Scalar.drop_front().drop_back() : Scalar;
}

std::optional<unsigned> yamlNumber(StringRef Scalar) {
  if (!Scalar.starts_with("0"))
    return decimalValue(Scalar);
  unsigned Number = 0;
  return Scalar.getAsInteger(0, Number) ? std::nullopt : std::optional(Number);
}

bool Field::isList() const {
  StringRef Start = Value.empty() ? Nested : Value;
  while ((Start = Start.ltrim()).starts_with("#"))
    takeLine(Start);
  return Start.starts_with("-") || Start.starts_with("[");
}

std::optional<bool> Field::asBool() const {
  return yaml::parseBool(bareValue());
}

std::string Field::bareValue() const {
  std::string Bare;
  for (StringRef Text : {Value, Nested})
    forEachUnquotedPart(Text, [&](StringRef Part) {
      for (char C : Part)
        if (!isSpace(C) && C != '[' && C != ']' && C != '{' && C != '}')
          Bare += C;
    });
  return Bare;
}

/// The end of the list, mapping or quoted scalar that Text starts with.
static const char *endOfFlowValue(StringRef Text) {
  const char *End = Text.end();
  int Depth = 0;
  scan(Text, [&](Piece Kind, StringRef Slice) {
    Depth += depthChange(Kind, Slice);
    if (Depth > 0)
      return true;
    End = Slice.end();
    return false;
  });
  return End;
}

std::vector<Field> splitFields(StringRef Lines) {
  std::vector<Field> Fields;
  size_t KeyIndent = 0;
  // The lines of a value in brackets or quotes need no indentation.
  const char *ValueEnd = Lines.begin();
  while (!Lines.empty()) {
    StringRef Line = takeLine(Lines);
    size_t Indent = indentOf(Line).size();
    StringRef Content = Line.drop_front(Indent);
    if (Content.empty() || Content[0] == '#' || isSpace(Content[0]))
      continue;
    if (Fields.empty())
      KeyIndent = Indent;
    // A list may be indented no further than its key.
    bool IsNested =
        Indent > KeyIndent || Content[0] == '-' || Line.begin() < ValueEnd;
    size_t Colon = IsNested ? StringRef::npos : Content.find(':');
    if (Colon != StringRef::npos) {
      StringRef Value = Content.drop_front(Colon + 1);
      Value = withoutComment(Value.drop_front(indentOf(Value).size()));
      Fields.push_back({unquoted(trimmed(Content.take_front(Colon))), Value,
                        Line.take_back(0), Line});
      if (!Value.empty() && strchr("[{'\"", Value.front()))
        ValueEnd = endOfFlowValue(between(Value.begin(), Lines.end()));
    } else if (!Fields.empty()) {
      Field &Last = Fields.back();
      Last.Nested = between(Last.Nested.begin(), Line.end());
      Last.Text = between(Last.Text.begin(), Line.end());
    }
  }
  return Fields;
}

const Field *findField(ArrayRef<Field> Fields, StringRef Key) {
  const Field *Found =
      find_if(Fields, [&](const Field &F) { return F.Key == Key; });
  return Found == Fields.end() ? nullptr : Found;
}

/// What stands between the commas of the list or mapping in brackets that Text
/// holds, less blanks and comments at either end.
static std::vector<StringRef> splitFlow(StringRef Text) {
  std::vector<StringRef> Items;
  bool StartsItem = true;
  int Depth = 0;
  scan(Text, [&](Piece Kind, StringRef Slice) {
    bool WasInside = Depth > 0;
    Depth += depthChange(Kind, Slice);
    if (Depth == 1 && Slice == ",")
      StartsItem = true;
    else if (!WasInside || Depth == 0 || Kind == Piece::Comment ||
             isSpace(Slice.front()))
      return Depth > 0 || !WasInside;
    else if (std::exchange(StartsItem, false))
      Items.push_back(Slice);
    else
      Items.back() = between(Items.back().begin(), Slice.end());
    return true;
  });
  return Items;
}

std::vector<StringRef> splitEntries(const Field &List) {
  std::vector<StringRef> Entries;
  size_t DashIndent = 0;
  StringRef Value = between(List.Value.begin(), List.Text.end());
  for (StringRef Rest = Value; !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    size_t Indent = indentOf(Line).size();
    char First = Indent < Line.size() ? Line[Indent] : '\n';
    if (First == '#' || isSpace(First))
      continue;
    if (Entries.empty() && First == '[') {
      Entries = splitFlow(between(Line.begin(), Value.end()));
      erase_if(Entries, [](StringRef Item) { return !Item.contains(':'); });
      break;
    }
    if (Entries.empty() && First != '-')
      break;
    if (Entries.empty())
      DashIndent = Indent;
    if (Indent <= DashIndent && First == '-')
      Entries.push_back(Line);
    else
      Entries.back() = between(Entries.back().begin(), Line.end());
  }
  return Entries;
}

StringRef entryValue(StringRef Entry, StringRef Key) {
  // The usual case, which comes up once for each register that llc prints.
  if (StringRef Rest = Entry; Key == "id" && Rest.consume_front("  - { id: "))
    if (StringRef Id = take<isDigit>(Rest); Rest.starts_with(","))
      return Id;
  bool IsFound = false;
  StringRef Word, Value;
  scan(Entry, [&](Piece Kind, StringRef Slice) {
    char C = Slice.front();
    if (!IsFound) {
      IsFound = Slice == ":" && unquoted(Word) == Key;
      if (Kind == Piece::Quoted || isNameChar(C))
        Word = Word.end() == Slice.begin() ? between(Word.begin(), Slice.end())
                                           : Slice;
      return true;
    }
    if (C == ',' || C == '}' ||
        (!Value.empty() && (C == '\n' || Kind == Piece::Comment)))
      return false;
    if (!isSpace(C) && Kind != Piece::Comment)
      Value =
          between(Value.empty() ? Slice.begin() : Value.begin(), Slice.end());
    return true;
  });
  return unquoted(Value);
}

static Mapping mappingInBraces(StringRef Text) {
  Mapping Result = {{}, /*InBraces=*/true};
  std::vector<StringRef> Items = splitFlow(Text);
  if (Items.empty() ||
      !yamlComments(between(Items.front().begin(), Items.back().end())).empty())
    return Result;
  for (StringRef Member : Items) {
    StringRef Key = Member.split(':').first;
    Result.Members.push_back({unquoted(Key.trim()),
                              Member.substr(Key.size() + 1).ltrim(),
                              Member.take_back(0), Member});
  }
  return Result;
}

Mapping Mapping::valueOf(const Field &Parent) {
  StringRef Value = between(Parent.Value.begin(), Parent.Text.end());
  if (Value.ltrim().starts_with("{"))
    return mappingInBraces(Value);
  if (!Parent.Value.empty() || Parent.isList())
    return {};
  return {splitFields(Parent.Nested)};
}

Mapping Mapping::ofEntry(StringRef Entry) {
  if (Entry.ltrim(" \t\r\n-").starts_with("{"))
    return mappingInBraces(Entry);
  takeLine(Entry);
  return {splitFields(Entry)};
}

static void visitNode(yaml::Node *Node, StringRef Key, unsigned Depth,
                      function_ref<void(const Scalar &)> Visit) {
  // No MIR document is nearly as deep, and the stack has a limit.
  if (!Node || Depth > 64)
    return;
  SmallString<64> Storage;
  StringRef Source = between(Node->getSourceRange().Start.getPointer(),
                             Node->getSourceRange().End.getPointer());
  if (auto *Plain = dyn_cast<yaml::ScalarNode>(Node)) {
    Visit({Key, Depth, Plain->getValue(Storage), Source});
  } else if (auto *Block = dyn_cast<yaml::BlockScalarNode>(Node)) {
    Visit({Key, Depth, Block->getValue(), Source});
  } else if (auto *List = dyn_cast<yaml::SequenceNode>(Node)) {
    for (yaml::Node &Entry : *List)
      visitNode(&Entry, Key, Depth + 1, Visit);
  } else if (auto *Map = dyn_cast<yaml::MappingNode>(Node)) {
    for (yaml::KeyValueNode &Member : *Map) {
      auto *Name = dyn_cast_or_null<yaml::ScalarNode>(Member.getKey());
      visitNode(Member.getValue(), Name ? Name->getValue(Storage) : "",
                Depth + 1, Visit);
    }
  }
}

void forEachScalar(StringRef Document,
                   function_ref<void(const Scalar &)> Visit) {
  // LLVM's parser skips a collection by recursion.
  int Depth = 0;
  scan(Document, [&](Piece Kind, StringRef Slice) {
    return (Depth += depthChange(Kind, Slice)) <= 1000;
  });
  if (Depth > 1000)
    return;
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Document, Sources);
  visitNode(Stream.begin()->getRoot(), "", 0, Visit);
}

} // namespace mirfix
