#include "tool/shortcuts/RegisterList.h"

#include "tool/syntax/References.h"

namespace mirfix {

static bool isBeforeDefinition(char C) { return C == ' ' || isLower(C); }

/// For the ids below Count, the class in a `%5:class` that starts a line.
static std::vector<StringRef> classesInBody(StringRef Body, size_t Count) {
  std::vector<StringRef> Classes(Count);
  while (!Body.empty()) {
    StringRef Line = takeLine(Body);
    do {
      // Skip the indentation, and flags such as `dead`.
      take<isBeforeDefinition>(Line);
      std::optional<unsigned> Id = Line.consume_front("%")
                                       ? decimalValue(take<isDigit>(Line))
                                       : std::nullopt;
      if (!Id || *Id >= Count)
        break;
      RegisterSuffixes Suffixes(Line);
      if (!Suffixes.Class.empty())
        Classes[*Id] = Suffixes.className();
      Line = between(Suffixes.Type.end(), Line.end());
    } while (Line.consume_front(","));
  }
  return Classes;
}

std::optional<ShortRegisterList>
shortenRegisterList(const MirFile &File, const FunctionText &Function) {
  const Field *List = Function.field("registers");
  if (!List || !List->Nested.starts_with("  - { id: ") ||
      hasLongComment(Function.Body))
    return std::nullopt;
  std::vector<StringRef> Classes =
      classesInBody(Function.Body, List->Nested.size() / 16);
  ShortRegisterList Short = {File.replace(List->Nested, "")};
  std::string &Kept = Short.Edit.Text;
  for (StringRef Lines = List->Nested; !Lines.empty();) {
    StringRef Line = takeLine(Lines), Rest = Line;
    std::optional<unsigned> Id = Rest.consume_front("  - { id: ")
                                     ? yamlNumber(take<isDigit>(Rest))
                                     : std::nullopt;
    // A hint may bring in a register out of order, and an id may be repeated.
    if (!Id || *Id > INT_MAX || !Rest.consume_front(", class: ") ||
        Rest.contains('%') || (!Short.Ids.empty() && *Id <= Short.Ids.back()))
      return std::nullopt;
    Short.Ids.push_back(*Id);
    StringRef Class = take<isWordChar>(Rest);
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
