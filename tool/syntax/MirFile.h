// The outline of a MIR file: where its IR section, its functions and their YAML
// fields are. Every StringRef is a slice of the file's text. It judges nothing:
// any bytes have an outline, and LLVM's parser says whether they are MIR.

#ifndef MIRFIX_TOOL_SYNTAX_MIRFILE_H
#define MIRFIX_TOOL_SYNTAX_MIRFILE_H

#include "tool/support/Lines.h"
#include "tool/support/TextEdit.h"

#include "llvm/Support/Error.h"

#include <optional>

namespace mirfix {

/// One `key: value` of a YAML block mapping.
struct Field {
  StringRef Key;
  /// What follows the colon on the key's line, less blanks and any comment.
  StringRef Value;
  /// The lines after the key's line that belong to the value.
  StringRef Nested;
  /// Whole lines: the key's and Nested.
  StringRef Text;
};

/// The fields of the block mapping in these lines, such as a Field's Nested.
std::vector<Field> splitFields(StringRef Lines);

const Field *findField(ArrayRef<Field> Fields, StringRef Key);

/// The mappings in a field that holds a YAML list, in flow or in block style.
/// An entry that has its lines to itself is those whole lines.
std::vector<StringRef> splitEntries(const Field &List);

/// The scalar after `Key:` in an entry, less its quotes. Empty if absent.
StringRef entryValue(StringRef Entry, StringRef Key);

/// The YAML document of one function.
struct FunctionText {
  std::string Name;
  /// Whole lines, from `---` to `...`, where the document has these.
  StringRef Text;
  std::vector<Field> Fields;
  /// The lines under `body: |`.
  StringRef Body;

  const Field *field(StringRef Key) const { return findField(Fields, Key); }
  /// Its first key, where messages about the whole function point.
  StringRef place() const { return Fields.front().Key; }
};

/// A function in the IR section that is laid out as LLVM prints one.
struct IRFunctionText {
  /// Less its quotes.
  StringRef Name;
  /// The lines between its braces.
  StringRef Body;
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
  /// The line ending for new lines.
  StringRef newline() const { return lineEndingOf(Text); }

  size_t offsetOf(StringRef Slice) const { return Slice.data() - Text.data(); }
  Position positionOf(StringRef Slice) const;
  TextEdit replace(StringRef Slice, std::string New) const {
    return replaceIn(Text, Slice, std::move(New));
  }
  Error errorAt(StringRef Slice, const Twine &Cause) const;

private:
  void addDocument(StringRef Document, StringRef Content, bool IsIR);

  std::string Path;
  StringRef Text, Preamble, IRDocument, IR;
  std::vector<FunctionText> Functions;
  mutable std::optional<std::vector<IRFunctionText>> IRFunctions;
  mutable std::optional<std::vector<std::string>> SyncScopes;
  mutable std::optional<LineTable> Lines;
};

} // namespace mirfix

#endif
