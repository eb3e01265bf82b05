// Finds the fields, entries, scalars and comments in YAML. Every StringRef is a
// slice of the text that was passed in.
//
// Edits need the exact extent of each part, which LLVM's YAML parser does not
// give, and it is many times slower. It is used for what is rare: escapes, and
// documents that are not laid out as one key to a line.

#ifndef MIRFIX_TOOL_SYNTAX_YAML_H
#define MIRFIX_TOOL_SYNTAX_YAML_H

#include "tool/support/Lines.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace mirfix {

/// One `key: value` of a mapping.
struct Field {
  StringRef Key;
  /// What follows the colon on the key's line, less blanks and any comment.
  StringRef Value;
  /// The lines after the key's line that belong to the value.
  StringRef Nested;
  /// In block style, whole lines: the key's and Nested.
  StringRef Text;

  bool isList() const;
  /// YAML has many spellings of each, such as `yes` and `'False'`.
  std::optional<bool> asBool() const;
  /// The value without blanks, quotes, brackets and comments.
  std::string bareValue() const;
};

/// The fields of the block mapping in these lines, such as a Field's Nested.
std::vector<Field> splitFields(StringRef Lines);

const Field *findField(ArrayRef<Field> Fields, StringRef Key);

/// The mappings in a field that holds a list, in flow or in block style. An
/// entry that has its lines to itself is those whole lines.
std::vector<StringRef> splitEntries(const Field &List);

/// The scalar after `Key:` in an entry, less its quotes. Empty if absent.
StringRef entryValue(StringRef Entry, StringRef Key);

/// A mapping, in block style or between braces.
struct Mapping {
  static Mapping valueOf(const Field &Parent);
  /// One of splitEntries().
  static Mapping ofEntry(StringRef Entry);

  /// Those that can be removed. That excludes one that shares its line with a
  /// list's dash, and all that have comments between them inside braces.
  std::vector<Field> Members;
  bool InBraces = false;
};

/// A scalar without its quotes. Escapes stay.
StringRef unquoted(StringRef Scalar);

/// An unsigned scalar as LLVM reads it: `010` is eight and `0x10` sixteen.
std::optional<unsigned> yamlNumber(StringRef Scalar);

/// The comments, without their line endings.
SmallVector<StringRef, 2> yamlComments(StringRef Text);

/// Visits the stretches of text between the comments and the quotes.
void forEachUnquotedPart(StringRef Text, function_ref<void(StringRef)> Visit);

/// A scalar that LLVM's YAML parser has read.
struct Scalar {
  /// That of the nearest mapping around it, and how many collections deep.
  StringRef Key;
  unsigned Depth;
  StringRef Value;
  /// Where it stands in the text.
  StringRef Source;
};

/// Visits the scalars of one document in any style, up to its first error. Key
/// and Value last only for the call.
void forEachScalar(StringRef Document,
                   function_ref<void(const Scalar &)> Visit);

} // namespace mirfix

#endif
