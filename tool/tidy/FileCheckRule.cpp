// Finds out from a file's comments whether it is a test that inspects output.

#include "tool/tidy/FileCheckRule.h"

#include "tool/support/Lines.h"
#include "tool/syntax/RunLines.h"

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

static bool runsAnyOf(ArrayRef<ShellCommand> Commands,
                      ArrayRef<StringRef> Programs) {
  return any_of(Commands, [&](const ShellCommand &Command) {
    return any_of(Programs, [&](StringRef P) { return Command.runs(P); });
  });
}

static bool isCheckLine(StringRef Comment) {
  auto InDirective = [](char C) { return isAlnum(C) || C == '-'; };
  return Comment.split("CHECK").second.drop_while(InDirective).starts_with(":");
}

static bool usesFileCheck(StringRef Text, ArrayRef<ShellCommand> Commands) {
  // It also goes by names such as `%FileCheckWithOptions`.
  auto NamesIt = [](StringRef Word) { return Word.contains("FileCheck"); };
  return any_of(
             Commands,
             [&](const ShellCommand &C) { return any_of(C.Words, NamesIt); }) ||
         anyComment(Text, isCheckLine);
}

bool hasFileCheckLines(StringRef Text) {
  return usesFileCheck(Text, runCommands(Text));
}

Preserve whatToPreserve(const TextRewriter &R) {
  if (R.isTested())
    return Preserve::Meaning;
  StringRef Text = R.file().text();
  std::vector<ShellCommand> Commands = runCommands(Text);
  if (!usesFileCheck(Text, Commands) &&
      !runsAnyOf(Commands, {"grep", "diff", "cmp"}))
    return Preserve::Meaning;
  bool DependsOnText = runsAnyOf(Commands, {"sed"}) ||
                       findText(Text, "@LINE") != StringRef::npos;
  return DependsOnText ? Preserve::Text : Preserve::Printout;
}

} // namespace mirfix
