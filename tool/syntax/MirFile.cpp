#include "tool/syntax/MirFile.h"

#include "tool/support/Diagnostic.h"
#include "tool/syntax/Keys.h"
#include "tool/syntax/RunLines.h"
#include "tool/syntax/Tokens.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace mirfix {

static bool isMarker(StringRef Line, StringRef Marker) {
  return Line.consume_front(Marker) && (Line.empty() || isSpace(Line.front()));
}

MirFile::MirFile(StringRef Path, StringRef Text)
    : Path(Path), Text(Text), Preamble(Text) {
  const char *Start = nullptr, *Content = nullptr;
  auto EndDocument = [&](const char *ContentEnd, const char *End) {
    if (Start)
      addDocument(between(Start, End), between(Content, ContentEnd));
    Start = nullptr;
  };
  for (StringRef Rest = withoutByteOrderMark(Text); !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    if (Start && Line.front() == ' ')
      continue;
    if (isMarker(Line, "...")) {
      EndDocument(Line.begin(), Line.end());
    } else if (isMarker(Line, "---")) {
      EndDocument(Line.begin(), Line.begin());
      Start = Line.begin();
      Content = Start + strlen("---");
    } else if (Line.front() == '%') {
      if (Start && StrayDirective.empty())
        StrayDirective = Line;
    } else if (!Start && !Line.ltrim().empty() &&
               !Line.ltrim().starts_with("#")) {
      // A document may start without a marker.
      Start = Content = Line.begin();
    }
  }
  EndDocument(Text.end(), Text.end());
}

/// Skips blanks, comments, and the tag or anchor that a node may have.
static StringRef startOfNode(StringRef Text) {
  while (!(Text = Text.ltrim()).empty()) {
    if (Text.front() == '#')
      takeLine(Text);
    else if (Text.front() == '!' || Text.front() == '&')
      Text = Text.drop_until(isSpace);
    else
      break;
  }
  return Text;
}

/// Whether YAML would see a line break where we see none.
static bool hasLoneCarriageReturn(StringRef Text) {
  for (size_t At = 0; (At = Text.find('\r', At)) != StringRef::npos; ++At)
    if (!Text.substr(At).starts_with("\r\n"))
      return true;
  return false;
}

static bool isPlainField(const Field &F) {
  return !F.Key.empty() && all_of(F.Key, isNameChar) &&
         !F.Value.starts_with("!") && !F.Value.starts_with("&");
}

/// Has LLVM's YAML parser find the name in a document or in its field.
static StringRef readName(StringRef Yaml, std::string &Name) {
  StringRef Source = Yaml.take_front(0);
  forEachScalar(Yaml, [&](const Scalar &S) {
    if (S.Depth == 1 && S.Key == "name") {
      Name = S.Value;
      Source = S.Source;
    }
  });
  return Source;
}

static FunctionText outlineFunction(StringRef Document, StringRef Content) {
  FunctionText Function = {"", Document, splitFields(Content),
                           Content.take_back(0)};
  StringRef Node = startOfNode(Content);
  if (Function.Fields.empty() || Function.place().begin() - Node.begin() > 1 ||
      Function.Fields.front().Text.begin() ==
          Document.begin() + strlen("---") ||
      !all_of(Function.Fields, isPlainField) ||
      hasLoneCarriageReturn(Content)) {
    StringRef Name = readName(Document, Function.Name);
    size_t At = Name.empty() ? StringRef::npos : Node.find("name");
    StringRef Key = At == StringRef::npos ? Node.take_front()
                                          : Node.substr(At, strlen("name"));
    Function.Fields = {{Key, Name, Content.take_back(0), Node}};
    return Function;
  }
  if (const Field *Name = Function.field("name")) {
    if (Name->Nested.empty() && all_of(Name->Value, isNameChar))
      Function.Name = Name->Value;
    else
      readName(Name->Text, Function.Name);
  }
  if (const Field *Body = Function.field("body");
      Body && Body->Value.starts_with("|"))
    Function.Body = Body->Nested;
  return Function;
}

bool FunctionText::hidesBody() const {
  const Field *Stated = field("body");
  return Stated ? !Stated->Value.starts_with("|")
                : Fields.back().Text.contains("body");
}

void MirFile::addDocument(StringRef Document, StringRef Content) {
  if (Preamble.size() == Text.size())
    Preamble = between(Text.begin(), Document.begin());
  StringRef Node = startOfNode(Content);
  if (Node.empty())
    return;
  // Only empty documents may come before the IR section.
  if ((Node.front() == '|' || Node.front() == '>') && IRDocument.empty() &&
      Functions.empty()) {
    takeLine(Node);
    IRDocument = Document;
    IR = Node;
    return;
  }
  Functions.push_back(outlineFunction(Document, Content));
}

ArrayRef<IRFunctionText> MirFile::irFunctions() const {
  if (!IRFunctions)
    IRFunctions = findPrintedFunctions(IR);
  return *IRFunctions;
}

ArrayRef<std::string> MirFile::syncScopes() const {
  if (SyncScopes)
    return *SyncScopes;
  SyncScopes.emplace();
  DenseSet<StringRef> Seen;
  for (StringRef Scope : syncScopesIn(Text))
    if (Seen.insert(Scope).second)
      SyncScopes->push_back(unescapedName(Scope));
  return *SyncScopes;
}

VersionRange MirFile::version() const {
  if (Version)
    return *Version;
  Version.emplace();
  // What we lack is the surer sign, so it counts first.
  SmallVector<VersionRange, 4> Others;
  auto SeeKeys = [&](const Mapping &Map) {
    for (const Field &F : Map.Members) {
      const VersionRule *Row = findRule(VersionRule::Key, F.Key);
      if (Row && !Row->Versions.isForeign())
        Others.push_back(Row->Versions);
      else if (Row && !isLinkedField(F))
        Version->narrowTo(Row->Versions);
    }
  };
  if (!Functions.empty())
    forEachMapping(Functions.front(), /*RegisterLines=*/1, SeeKeys);
  for (const VersionRule &Row : rulesFor(VersionRule::TripleArch)) {
    auto IsTheirs = [&](const LlcCall &Call) {
      return Call.value("mtriple").starts_with(Row.Theirs);
    };
    // A triple and RUN lines stand near the top.
    if (findStringValue(IR.take_front(4096), "target triple")
            .starts_with(Row.Theirs) ||
        (Preamble.contains(Row.Theirs) && any_of(llcCalls(Preamble), IsTheirs)))
      Version->narrowTo(Row.Versions);
  }
  for (const VersionRule &Row : rulesFor(VersionRule::GpuName))
    if (Preamble.contains(Row.Theirs) &&
        any_of(llcCalls(Preamble), [&](const LlcCall &Call) {
          return Call.value("mcpu") == Row.Theirs;
        }))
      Version->narrowTo(Row.Versions);
  for (VersionRange Other : Others)
    Version->narrowTo(Other);
  return *Version;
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
