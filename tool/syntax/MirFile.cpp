#include "tool/syntax/MirFile.h"

#include "tool/support/Diagnostic.h"
#include "tool/syntax/Items.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace mirfix {

static bool isQuote(char C) { return C == '\'' || C == '"'; }

/// The length of the quoted YAML scalar that Text starts with.
static size_t quotedLength(StringRef Text) {
  char Quote = Text.front();
  for (size_t I = 1; I < Text.size(); ++I) {
    bool IsEscape =
        Quote == '"' ? Text[I] == '\\' : Text.substr(I).starts_with("''");
    if (IsEscape)
      ++I;
    else if (Text[I] == Quote)
      return I + 1;
  }
  return Text.size();
}

/// Visits each character that is outside quoted scalars and comments, until
/// Visit returns false.
static void scanYaml(StringRef Text, function_ref<bool(const char *)> Visit) {
  for (size_t I = 0; I < Text.size(); ++I) {
    char Previous = I == 0 ? ' ' : Text[I - 1];
    if (isQuote(Text[I]) && (isSpace(Previous) || strchr("[{,:", Previous)))
      I += quotedLength(Text.substr(I)) - 1;
    else if (Text[I] == '#' && isSpace(Previous))
      I = std::min(Text.find('\n', I), Text.size()) - 1;
    else if (!Visit(&Text.data()[I]))
      return;
  }
}

static StringRef withoutComment(StringRef Value) {
  if (Value.contains('#')) {
    size_t From = isQuote(Value.front()) ? quotedLength(Value) : 0;
    while ((From = Value.find('#', From)) != StringRef::npos && From != 0 &&
           !isSpace(Value[From - 1]))
      ++From;
    Value = Value.take_front(From);
  }
  return Value.rtrim();
}

static StringRef withoutQuotes(StringRef Scalar) {
  bool Quoted = Scalar.size() >= 2 && isQuote(Scalar.front());
  return Quoted ? Scalar.drop_front().drop_back() : Scalar;
}

/// The string that a YAML scalar stands for.
static std::string scalarValue(StringRef Scalar) {
  if (Scalar.empty() || !isQuote(Scalar.front()))
    return Scalar.str();
  SourceMgr Sources;
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Stream(Scalar, Sources);
  auto *Node = dyn_cast_or_null<yaml::ScalarNode>(Stream.begin()->getRoot());
  SmallString<64> Storage;
  return Node ? Node->getValue(Storage).str() : "";
}

static bool isBlankOrComment(StringRef Content) {
  return Content.empty() || StringRef("#\r\n").contains(Content.front());
}

std::vector<Field> splitFields(StringRef Lines) {
  std::vector<Field> Fields;
  size_t KeyIndent = 0;
  while (!Lines.empty()) {
    StringRef Line = takeLine(Lines);
    size_t Indent = indentOf(Line).size();
    StringRef Content = Line.drop_front(Indent);
    if (isBlankOrComment(Content))
      continue;
    if (Fields.empty())
      KeyIndent = Indent;
    // A list may be indented no further than its key.
    bool IsNested = Indent > KeyIndent || strchr("-]}", Content.front());
    size_t Colon = IsNested ? StringRef::npos : Content.find(':');
    if (Colon != StringRef::npos) {
      StringRef Value = Content.drop_front(Colon + 1).ltrim(" \t");
      Fields.push_back({withoutQuotes(Content.take_front(Colon).rtrim()),
                        withoutComment(Value), Line.take_back(0), Line});
    } else if (!Fields.empty()) {
      Field &Last = Fields.back();
      Last.Nested = between(Last.Nested.begin(), Line.end());
      Last.Text = between(Last.Text.begin(), Line.end());
    }
  }
  return Fields;
}

static std::vector<StringRef> splitFlowEntries(const Field &List) {
  std::vector<StringRef> Entries;
  const char *Start = nullptr;
  int Depth = 0;
  scanYaml(between(List.Value.begin(), List.Text.end()), [&](const char *C) {
    if (*C == '{' && Depth == 0)
      Start = C;
    if (*C == '}' && Depth == 1)
      Entries.push_back(between(Start, C + 1));
    Depth += (*C == '{') - (*C == '}');
    return true;
  });
  return Entries;
}

std::vector<StringRef> splitEntries(const Field &List) {
  if (List.Value.starts_with("[") || List.Nested.ltrim().starts_with("["))
    return splitFlowEntries(List);
  std::vector<StringRef> Entries;
  size_t DashIndent = 0;
  for (StringRef Rest = List.Nested; !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    size_t Indent = indentOf(Line).size();
    if (isBlankOrComment(Line.drop_front(Indent)))
      continue;
    if (Entries.empty())
      DashIndent = Indent;
    if (Entries.empty() || (Indent <= DashIndent && Line[Indent] == '-'))
      Entries.push_back(Line);
    else
      Entries.back() = between(Entries.back().begin(), Line.end());
  }
  return Entries;
}

StringRef entryValue(StringRef Entry, StringRef Key) {
  // The usual case, which comes up once for each register that llc prints.
  if (StringRef Rest = Entry; Key == "id" && Rest.consume_front("  - { id: "))
    if (StringRef Id = Rest.take_while(isDigit);
        Rest.substr(Id.size(), 1) == ",")
      return Id;
  StringRef Value;
  scanYaml(Entry, [&](const char *C) {
    if (*C != ':')
      return true;
    StringRef Before = between(Entry.begin(), C).rtrim(' ');
    if (!Before.consume_back(Key) ||
        (!Before.empty() && !strchr(" \t\n{,", Before.back())))
      return true;
    Value = between(C + 1, Entry.end()).ltrim();
    if (!Value.empty() && isQuote(Value.front()))
      Value = withoutQuotes(Value.take_front(quotedLength(Value)));
    else
      Value = withoutComment(Value.take_until(
          [](char End) { return End == ',' || End == '}' || End == '\n'; }));
    return false;
  });
  return Value;
}

const Field *findField(ArrayRef<Field> Fields, StringRef Key) {
  const Field *Found =
      find_if(Fields, [&](const Field &F) { return F.Key == Key; });
  return Found == Fields.end() ? nullptr : Found;
}

static bool isMarker(StringRef Line, StringRef Marker) {
  return Line.consume_front(Marker) && (Line.empty() || isSpace(Line.front()));
}

MirFile::MirFile(StringRef Path, StringRef Text)
    : Path(Path), Text(Text), Preamble(Text) {
  StringRef Rest = Text;
  Rest.consume_front("\xEF\xBB\xBF");
  const char *Start = nullptr, *Content = nullptr;
  bool IsIR = false;
  auto EndDocument = [&](const char *ContentEnd, const char *End) {
    if (Start)
      addDocument(between(Start, End), between(Content, ContentEnd), IsIR);
    Start = nullptr;
  };
  while (!Rest.empty()) {
    StringRef Line = takeLine(Rest);
    if (Start && Line.front() == ' ')
      continue;
    if (isMarker(Line, "...")) {
      EndDocument(Line.begin(), Line.end());
    } else if (isMarker(Line, "---")) {
      EndDocument(Line.begin(), Line.begin());
      Start = Line.begin();
      Content = Line.end();
      IsIR = Line.drop_front(3).ltrim().starts_with("|");
    } else if (!Start && !isBlankOrComment(Line.ltrim(" \t"))) {
      // A document may start without a marker.
      Start = Content = Line.begin();
      IsIR = false;
    }
  }
  EndDocument(Text.end(), Text.end());
}

void MirFile::addDocument(StringRef Document, StringRef Content, bool IsIR) {
  if (Preamble.size() == Text.size())
    Preamble = between(Text.begin(), Document.begin());
  // Only empty documents may come before the IR section.
  if (IsIR && IRDocument.empty() && Functions.empty()) {
    IRDocument = Document;
    IR = Content;
    return;
  }
  FunctionText Function = {"", Document, splitFields(Content)};
  if (Function.Fields.empty())
    return;
  if (const Field *Name = Function.field("name"))
    Function.Name =
        scalarValue(Name->Value.empty() ? Name->Nested.trim() : Name->Value);
  const Field *Body = Function.field("body");
  Function.Body = Body && Body->Value.starts_with("|") ? Body->Nested
                                                       : Content.take_back(0);
  Functions.push_back(std::move(Function));
}

ArrayRef<IRFunctionText> MirFile::irFunctions() const {
  if (IRFunctions)
    return *IRFunctions;
  IRFunctions.emplace();
  StringRef Name;
  const char *Start = nullptr;
  for (StringRef Rest = IR; !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    StringRef Content = Line.drop_front(indentOf(Line).size());
    if (Content.starts_with("define ")) {
      Name = Content.split('@').second.split('(').first.trim('"');
      Start = Content.rtrim().ends_with("{") ? Line.end() : nullptr;
    } else if (Start && Content.starts_with("}")) {
      IRFunctions->push_back({Name, between(Start, Line.begin())});
      Start = nullptr;
    }
  }
  return *IRFunctions;
}

ArrayRef<std::string> MirFile::syncScopes() const {
  if (SyncScopes)
    return *SyncScopes;
  SyncScopes.emplace();
  DenseSet<StringRef> Seen;
  for (StringRef Scope : syncScopesIn(Text))
    if (Seen.insert(Scope).second)
      SyncScopes->push_back(canonicalName(("@" + Scope).str()).substr(1));
  return *SyncScopes;
}

const FunctionText *MirFile::functionAt(size_t Offset) const {
  auto Found = partition_point(Functions, [&](const FunctionText &Function) {
    return offsetOf(Function.Text) + Function.Text.size() <= Offset;
  });
  return Found != Functions.end() && offsetOf(Found->Text) <= Offset ? &*Found
                                                                     : nullptr;
}

Position MirFile::positionOf(StringRef Slice) const {
  if (!Lines)
    Lines.emplace(Text);
  return Lines->position(offsetOf(Slice));
}

Error MirFile::errorAt(StringRef Slice, const Twine &Cause) const {
  return mirfix::errorAt(Path, positionOf(Slice), Cause);
}

} // namespace mirfix
