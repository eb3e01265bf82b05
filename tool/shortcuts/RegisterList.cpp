#include "tool/shortcuts/RegisterList.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

static bool isWordChar(char C) { return isAlnum(C) || C == '_'; }

/// Takes a short number off the front. This is on the path of every line.
static std::optional<unsigned> takeNumber(StringRef &Text) {
  unsigned Number = 0, Digits = 0;
  for (; Digits < Text.size() && isDigit(Text[Digits]); ++Digits)
    Number = Number * 10 + (Text[Digits] - '0');
  Text = Text.drop_front(Digits);
  return Digits == 0 || Digits > 8 ? std::nullopt : std::optional(Number);
}

static StringRef takeWord(StringRef &Text) {
  StringRef Word = Text.take_while(isWordChar);
  Text = Text.drop_front(Word.size());
  return Word;
}

/// For the ids below Count, the class in a `%5:class` that starts a line.
static std::vector<StringRef> classesInBody(StringRef Body, size_t Count) {
  std::vector<StringRef> Classes(Count);
  while (!Body.empty()) {
    StringRef Line = takeLine(Body);
    do {
      // Skip the indentation, and flags such as `dead`.
      Line = Line.drop_while([](char C) { return C == ' ' || isLower(C); });
      std::optional<unsigned> Id =
          Line.consume_front("%") ? takeNumber(Line) : std::nullopt;
      if (Line.consume_front("."))
        takeWord(Line);
      if (!Id || *Id >= Count || !Line.consume_front(":"))
        break;
      Classes[*Id] = takeWord(Line);
    } while (Line.consume_front(","));
  }
  return Classes;
}

std::optional<ShortRegisterList>
shortenRegisterList(const MirFile &File, const FunctionText &Function) {
  const Field *List = Function.field("registers");
  if (!List || !List->Nested.starts_with("  - { id: "))
    return std::nullopt;
  std::vector<StringRef> Classes =
      classesInBody(Function.Body, List->Nested.size() / 16);
  ShortRegisterList Short = {File.replace(List->Nested, "")};
  std::string &Kept = Short.Edit.Text;
  for (StringRef Lines = List->Nested; !Lines.empty();) {
    StringRef Line = takeLine(Lines), Rest = Line;
    std::optional<unsigned> Id =
        Rest.consume_front("  - { id: ") ? takeNumber(Rest) : std::nullopt;
    // A hint may bring in a register out of order, and an id may be repeated.
    if (!Id || !Rest.consume_front(", class: ") || Rest.contains('%') ||
        (!Short.Ids.empty() && *Id <= Short.Ids.back()))
      return std::nullopt;
    Short.Ids.push_back(*Id);
    StringRef Class = takeWord(Rest);
    Rest.consume_front(", preferred-register: ''");
    Rest.consume_front(", flags: [  ]");
    if (Class.empty() || (Rest != " }\n" && Rest != " }\r\n"))
      Kept += Line;
    else if (*Id >= Classes.size() || Classes[*Id] != Class)
      Kept += ("  - id: " + Twine(*Id) + "\n    class: " + Class + "\n").str();
  }
  return Short;
}

} // namespace mirfix
