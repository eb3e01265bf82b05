#include "tool/commands/Selection.h"

#include "tool/support/Diagnostic.h"
#include "tool/support/Git.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

namespace mirfix {

using LineRange = std::pair<unsigned, unsigned>;

static std::optional<LineRange> parseRange(StringRef Text) {
  auto [First, Last] = Text.split(':');
  LineRange Range;
  if (First.getAsInteger(10, Range.first) ||
      Last.getAsInteger(10, Range.second) || Range.first == 0 ||
      Range.first > Range.second)
    return std::nullopt;
  return Range;
}

Error Selection::check() const {
  for (const std::string &Pattern : Patterns)
    if (std::string Cause; !Regex(Pattern).isValid(Cause))
      return usageError("--function: '" + Twine(Pattern) +
                        "' is not a regular expression: " + Cause);
  for (const std::string &Range : Lines)
    if (!parseRange(Range))
      return usageError("--lines: '" + Range +
                        "' is not FIRST:LAST, counting from 1");
  if (Revision && (Revision->empty() || Revision->starts_with("-")))
    return usageError("--changed-since: '" + *Revision + "' is not a revision");
  return Error::success();
}

std::vector<std::string> Selection::findUnmatched(const MirFile &File) const {
  std::vector<std::string> Unmatched = Patterns;
  erase_if(Unmatched, [&](StringRef Pattern) {
    Regex Name(Pattern);
    return any_of(File.functions(),
                  [&](const FunctionText &F) { return Name.match(F.Name); });
  });
  return Unmatched;
}

/// Git may store other line endings than it checks out.
static bool hasSameLines(StringRef A, StringRef B) {
  while (!A.empty() || !B.empty())
    if (takeLine(A).rtrim("\r\n") != takeLine(B).rtrim("\r\n"))
      return false;
  return true;
}

/// From its first field to its last, since the markers and comments around
/// them change when a neighbour is added.
static StringRef fieldsOf(const FunctionText &Function) {
  return between(Function.Fields.front().Text.begin(),
                 Function.Fields.back().Text.end());
}

Expected<SelectedFunctions> Selection::apply(const MirFile &File) const {
  if (Patterns.empty() && Lines.empty() && !Revision)
    return SelectedFunctions();
  std::string OldText;
  if (Revision)
    if (Error E = textAtMergeBase(File.path(), *Revision).moveInto(OldText))
      return E;
  if (Revision && hasSameLines(OldText, File.text()))
    return SelectedFunctions{.IsUntouched = true};
  MirFile Old(File.path(), OldText);
  StringMap<StringRef> OldFunctions;
  for (const FunctionText &Function : Old.functions())
    OldFunctions[Function.Name] = fieldsOf(Function);
  std::vector<Regex> Names(Patterns.begin(), Patterns.end());

  StringSet<> Selected;
  for (const FunctionText &Function : File.functions()) {
    auto Matches = [&](const Regex &Name) { return Name.match(Function.Name); };
    auto Overlaps = [&](StringRef Text) {
      auto [First, Last] = *parseRange(Text);
      return First <= File.positionOf(Function.Text.take_back()).Line &&
             Last >= File.positionOf(Function.Text).Line;
    };
    if ((Names.empty() || any_of(Names, Matches)) &&
        (Lines.empty() || any_of(Lines, Overlaps)) &&
        !hasSameLines(OldFunctions.lookup(Function.Name), fieldsOf(Function)))
      Selected.insert(Function.Name);
  }
  return SelectedFunctions{[Selected = std::move(Selected)](StringRef Name) {
    return Selected.contains(Name);
  }};
}

} // namespace mirfix
