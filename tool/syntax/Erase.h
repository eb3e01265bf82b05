// Edits that remove lines and YAML members but keep the comments among them.

#ifndef MIRFIX_TOOL_SYNTAX_ERASE_H
#define MIRFIX_TOOL_SYNTAX_ERASE_H

#include "tool/syntax/BodyText.h"
#include "tool/syntax/MirFile.h"

namespace mirfix {

/// The comments that start with Marker: `#` in YAML, `;` in a body or in IR.
SmallVector<StringRef, 2> commentsIn(StringRef Text, char Marker);

/// Replaces the lines that Part lies on with these comments, one to a line.
TextEdit eraseLines(const MirFile &File, StringRef Part,
                    ArrayRef<StringRef> Comments);

/// Removes lines of YAML.
TextEdit eraseYaml(const MirFile &File, StringRef Part);

/// Removes a statement's line from a body.
TextEdit eraseStatement(const MirFile &File, StringRef Statement);

/// Removes the chosen items of a list on one or more lines, each with one of
/// its separators.
void eraseItems(const MirFile &File, ArrayRef<StringRef> Items,
                function_ref<bool(size_t)> Chosen, EditList &Edits);

/// A YAML mapping, in block style or between braces.
class Mapping {
public:
  /// The value of a field.
  static Mapping valueOf(const Field &Parent);
  /// One of splitEntries().
  static Mapping ofEntry(StringRef Entry);

  /// Empty if the text is not a mapping that can be edited.
  ArrayRef<Field> members() const { return Members; }

  /// Removes the chosen members, which must not be all of them.
  void erase(const MirFile &File, function_ref<bool(const Field &)> Chosen,
             EditList &Edits) const;

private:
  static Mapping ofBraces(StringRef Text);

  std::vector<Field> Members;
  bool InBraces = false;
};

/// As forEachReference, for YAML: it looks inside both kinds of quotes.
void forEachYamlReference(StringRef Text, function_ref<void(Reference)> Visit);

/// A scalar without its quotes.
inline StringRef unquoted(StringRef Scalar) { return Scalar.trim("'\""); }

} // namespace mirfix

#endif
