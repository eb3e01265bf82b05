// Finds out from a file's comments whether it is a test that inspects output.

#include "tool/tidy/FileCheckRule.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

/// Whether Accepts holds for the rest of some line, from a `#` or `;` on.
static bool anyComment(StringRef Text, function_ref<bool(StringRef)> Accepts) {
  for (char Marker : {'#', ';'})
    for (StringRef Rest = Text;
         !(Rest = Rest.substr(Rest.find(Marker))).empty();)
      if (Accepts(takeLine(Rest)))
        return true;
  return false;
}

static bool runsAnyOf(StringRef Comment, ArrayRef<StringRef> Programs) {
  SmallVector<StringRef> Words;
  SplitString(Comment.split("RUN:").second, Words, " \t\r\n|%/");
  return any_of(Words, [&](StringRef W) { return is_contained(Programs, W); });
}

static bool isFileCheckLine(StringRef Comment) {
  auto InDirective = [](char C) { return isAlnum(C) || C == '-'; };
  return Comment.split("RUN:").second.contains("FileCheck") ||
         Comment.split("CHECK").second.drop_while(InDirective).starts_with(":");
}

bool hasFileCheckLines(StringRef Text) {
  return anyComment(Text, isFileCheckLine);
}

Preserve whatToPreserve(const TextRewriter &R) {
  auto InspectsOutput = [](StringRef Comment) {
    return isFileCheckLine(Comment) ||
           runsAnyOf(Comment, {"grep", "diff", "cmp"});
  };
  auto DependsOnText = [](StringRef Comment) {
    return findText(Comment, "@LINE") != StringRef::npos ||
           (findText(Comment, "RUN:") != StringRef::npos &&
            runsAnyOf(Comment, {"sed"}));
  };
  StringRef Text = R.file().text();
  if (R.isTested() || !anyComment(Text, InspectsOutput))
    return Preserve::Meaning;
  return anyComment(Text, DependsOnText) ? Preserve::Text : Preserve::Printout;
}

} // namespace mirfix
