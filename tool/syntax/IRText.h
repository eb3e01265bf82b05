// Finds the top-level items of an IR section and the words in them. Every
// StringRef is a slice of the text that was passed in.

#ifndef MIRFIX_TOOL_SYNTAX_IRTEXT_H
#define MIRFIX_TOOL_SYNTAX_IRTEXT_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mirfix {

struct IRItem {
  enum KindType {
    Definition,   // define
    Declaration,  // declare
    Variable,     // @name =
    Attributes,   // attributes #0 =
    Metadata,     // !0 =, !name =
    TypeOrComdat, // %name =, $name =
    Triple,       // target triple
    Incidental,   // target datalayout, source_filename
    Other,        // module asm, or anything unknown
    Comment,      // a line with nothing else
    Blank,        // a line
  };
  KindType Kind;
  /// From the first word to the last. For a comment or blank line, the line.
  StringRef Text;
  /// What others call it, sigil included. See canonicalName.
  std::string Name;
  /// A definition's body, with its braces.
  StringRef Body;

  /// All but the body.
  StringRef head() const { return Text.drop_back(Body.size()); }
  /// The attributes of a group, or the elements of a metadata list.
  SmallVector<StringRef, 16> elements() const;
  /// A function's text from after `define` or `declare` to the end of its
  /// parameters.
  StringRef signature() const;
};

std::vector<IRItem> splitItems(StringRef IR);

/// A definition that is laid out as LLVM prints one.
struct IRFunctionText {
  /// Less its quotes.
  StringRef Name;
  /// The lines between its braces.
  StringRef Body;
};

/// It looks only at how lines start, so it is much faster than splitItems.
std::vector<IRFunctionText> findPrintedFunctions(StringRef IR);

/// The string in the first `Key = "..."` that is not in a comment, less quotes.
StringRef findStringValue(StringRef IR, StringRef Key);

/// Removes the next token from Rest and returns it, skipping blanks and
/// comments. A name with its sigil, and a string, are one token each.
StringRef takeToken(StringRef &Rest);

/// Splits at the blanks that are outside strings and round brackets.
SmallVector<StringRef, 16> splitWords(StringRef Text);

/// The strings in `syncscope("agent")` and the like, with their quotes.
SmallVector<StringRef, 2> syncScopesIn(StringRef Text);

/// `@"a\20b"` becomes `@a b`.
std::string canonicalName(StringRef Token);

} // namespace mirfix

#endif
