// Finds out from a file's comments whether it is a test that inspects output.

#include "tool/tidy/FileCheckRule.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

/// Whether Accepts holds for what follows some occurrence of Word on its line.
static bool anyAfter(StringRef Text, StringRef Word,
                     function_ref<bool(StringRef)> Accepts) {
  for (size_t At; (At = Text.find(Word)) != StringRef::npos;) {
    Text = Text.drop_front(At + Word.size());
    if (Accepts(takeLine(Text)))
      return true;
  }
  return false;
}

static bool runsAnyOf(StringRef Text, ArrayRef<StringRef> Programs) {
  return anyAfter(Text, "RUN:", [&](StringRef Command) {
    SmallVector<StringRef> Words;
    SplitString(Command, Words, " \t\r\n|%/");
    return any_of(Words,
                  [&](StringRef W) { return is_contained(Programs, W); });
  });
}

bool hasFileCheckLines(StringRef Text) {
  auto EndsDirective = [](StringRef Rest) {
    return Rest.drop_while([](char C) { return isAlnum(C) || C == '-'; })
        .starts_with(":");
  };
  return anyAfter(Text, "RUN:",
                  [](StringRef Run) { return Run.contains("FileCheck"); }) ||
         anyAfter(Text, "CHECK", EndsDirective);
}

Preserve whatToPreserve(const TextRewriter &R) {
  StringRef Text = R.file().text();
  if (R.isTested())
    return Preserve::Meaning;
  if (!hasFileCheckLines(Text) && !runsAnyOf(Text, {"grep", "diff", "cmp"}))
    return Preserve::Meaning;
  if (Text.contains("@LINE") || runsAnyOf(Text, {"sed"}))
    return Preserve::Text;
  return Preserve::Printout;
}

} // namespace mirfix
