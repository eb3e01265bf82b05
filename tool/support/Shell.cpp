// LLVM's cl::TokenizeGNUCommandLine is not a shell's quoting: it drops empty
// words, and backslashes inside quotes.

#include "tool/support/Shell.h"

#include "tool/support/Escape.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

Expected<std::vector<std::string>> splitShellWords(StringRef Line) {
  std::vector<std::string> Words;
  bool InWord = false;
  char OpenQuote = 0;
  while (!Line.empty()) {
    if (OpenQuote != '\'' && Line.consume_front("\\\n"))
      continue;
    char C = Line.front();
    Line = Line.drop_front();
    if (!OpenQuote && StringRef(" \t\n").contains(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    if (OpenQuote ? C == OpenQuote : C == '\'' || C == '"') {
      OpenQuote = OpenQuote ? 0 : C;
      continue;
    }
    if (C == '\\' && !Line.empty() &&
        (!OpenQuote ||
         (OpenQuote == '"' && StringRef("$`\"\\").contains(Line.front())))) {
      C = Line.front();
      Line = Line.drop_front();
    }
    Words.back() += C;
  }
  if (OpenQuote)
    return createStringError("a " + Twine(OpenQuote) + " is not closed");
  return Words;
}

std::string quoteForShell(StringRef Word) {
  auto IsPlain = [](char C) {
    return isAlnum(C) || StringRef("+,-./:=@_").contains(C);
  };
  if (!Word.empty() && all_of(Word, IsPlain))
    return Word.str();
  std::string Quoted = "'" + join(split(Word, '\''), "'\\''") + "'";
  if (escapeLine(Quoted) == Quoted)
    return Quoted;
  Quoted = "$'";
  for (char C : Word)
    Quoted += IsPlain(C) ? std::string(1, C) : "\\x" + toHex(StringRef(&C, 1));
  return Quoted + "'";
}

} // namespace mirfix
