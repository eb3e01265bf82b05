// The outline of a MIR file: where its IR section, its functions and their YAML
// fields are. Every StringRef is a slice of the file's text. It judges nothing:
// any bytes have an outline, and LLVM's parser says whether they are MIR.

#ifndef MIRFIX_TOOL_SYNTAX_MIRFILE_H
#define MIRFIX_TOOL_SYNTAX_MIRFILE_H

#include "tool/support/TextEdit.h"
#include "tool/syntax/IRText.h"
#include "tool/syntax/Versions.h"
#include "tool/syntax/Yaml.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace mirfix {

inline StringRef withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

/// The YAML document of one function.
struct FunctionText {
  std::string Name;
  /// Whole lines, from `---` to `...`, where the document has these.
  StringRef Text;
  /// Never empty. A document that does not have one key to a line, such as one
  /// in flow style, has only `name`, whose Text covers all the keys.
  std::vector<Field> Fields;
  /// The lines under `body: |`. If the body is written in another way, this is
  /// empty, and the function can be read but not edited.
  StringRef Body;

  const Field *field(StringRef Key) const { return findField(Fields, Key); }
  /// Whether it may have instructions that Body does not show.
  bool hidesBody() const;
  /// Its first key, where messages about the whole function point.
  StringRef place() const { return Fields.front().Key; }
};

class MirFile {
public:
  /// Text must outlive this. Path is for messages.
  MirFile(StringRef Path, StringRef Text);

  StringRef path() const { return Path; }
  StringRef text() const { return Text; }
  /// The IR section's whole lines, `--- |` and `...` included. May be empty.
  StringRef irDocument() const { return IRDocument; }
  /// The lines of IR in it.
  StringRef ir() const { return IR; }
  ArrayRef<IRFunctionText> irFunctions() const;
  /// The names of the synchronisation scopes, in the order of first mention.
  ArrayRef<std::string> syncScopes() const;
  /// Everything before the first document.
  StringRef preamble() const { return Preamble; }
  ArrayRef<FunctionText> functions() const { return Functions; }
  /// The function whose document holds this offset, if any does.
  const FunctionText *functionAt(size_t Offset) const;
  /// The first line in a document that starts with `%`, if there is one. YAML
  /// takes it for a directive, and LLVM silently stops at it.
  StringRef strayDirective() const { return StrayDirective; }
  /// The versions of LLVM that the file may be for, going by its triples and
  /// the keys of its first function.
  VersionRange version() const;
  /// The line ending for new lines.
  StringRef newline() const { return lineEndingOf(Text); }

  size_t offsetOf(StringRef Slice) const {
    assert(Text.begin() <= Slice.begin() && Slice.end() <= Text.end() &&
           "it is not a slice of this file");
    return Slice.data() - Text.data();
  }
  Position positionOf(StringRef Slice) const;
  TextEdit replace(StringRef Slice, std::string New) const {
    return {offsetOf(Slice), Slice.size(), std::move(New)};
  }
  Error errorAt(StringRef Slice, const Twine &Cause) const;

private:
  void addDocument(StringRef Document, StringRef Content);

  std::string Path;
  StringRef Text, Preamble, IRDocument, IR, StrayDirective;
  std::vector<FunctionText> Functions;
  mutable std::optional<std::vector<IRFunctionText>> IRFunctions;
  mutable std::optional<std::vector<std::string>> SyncScopes;
  mutable std::optional<VersionRange> Version;
  mutable std::optional<LineTable> Lines;
};

} // namespace mirfix

#endif
