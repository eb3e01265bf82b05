#include "test/stages/Assembly.h"

#include "tool/support/Lines.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace mirfix {

/// Adds Step to the count of each mnemonic.
static void countMnemonics(StringRef Assembly, int Step,
                           std::map<StringRef, int> &Counts) {
  for (StringRef Line : split(Assembly, '\n'))
    if (Line.consume_front("\t") && !Line.empty() && isAlpha(Line.front()))
      Counts[Line.take_until(isSpace)] += Step;
}

/// The lists under `.args:`.
static std::string argumentMetadata(StringRef Assembly) {
  std::string Lists;
  size_t KeyColumn = StringRef::npos;
  for (StringRef Line : split(Assembly, '\n')) {
    if (KeyColumn != StringRef::npos && indentOf(Line).size() > KeyColumn)
      Lists += (Line + "\n").str();
    else
      KeyColumn = Line.find(".args:");
  }
  return Lists;
}

Error compareSelection(StringRef Before, StringRef After) {
  if (argumentMetadata(Before) != argumentMetadata(After))
    return createStringError("the arguments' metadata differs");
  std::map<StringRef, int> Counts;
  countMnemonics(Before, -1, Counts);
  countMnemonics(After, 1, Counts);
  std::string Changes;
  for (auto [Mnemonic, Change] : Counts)
    if (Change != 0)
      Changes +=
          (" " + Mnemonic + (Change > 0 ? " +" : " ") + Twine(Change)).str();
  return Changes.empty()
             ? Error::success()
             : createStringError("other instructions are selected:" + Changes);
}

} // namespace mirfix
