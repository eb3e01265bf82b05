#include "tool/syntax/Erase.h"

#include "tool/syntax/Tokens.h"

namespace mirfix {

TextEdit eraseLines(const MirFile &File, StringRef Part,
                    ArrayRef<StringRef> Comments) {
  StringRef Lines = wholeLines(File.text(), Part.rtrim("\r\n"));
  Lines = withoutByteOrderMark(Lines);
  std::string Kept;
  for (StringRef Comment : Comments)
    Kept += (indentOf(Lines) + Comment + File.newline()).str();
  return File.replace(Lines, std::move(Kept));
}

TextEdit eraseYaml(const MirFile &File, StringRef Part) {
  Part = Part.rtrim();
  return eraseLines(File, Part, yamlComments(wholeLines(File.text(), Part)));
}

TextEdit eraseStatement(const MirFile &File, StringRef Statement) {
  StringRef Line = wholeLines(File.text(), Statement);
  StringRef After = between(Statement.end(), Line.end()).trim();
  if (Line.ltrim().begin() != Statement.begin() ||
      !(After.empty() || After.starts_with(";")))
    return File.replace(Statement, "");
  return eraseLines(File, Statement, codeComments(Line));
}

void eraseItems(const MirFile &File, ArrayRef<StringRef> Items,
                function_ref<bool(size_t)> Chosen, EditList &Edits) {
  bool KeptOne = false;
  for (auto [I, Item] : enumerate(Items)) {
    if (!Chosen(I)) {
      KeptOne = true;
      continue;
    }
    StringRef Gone = Item;
    if (KeptOne)
      Gone = between(Items[I - 1].end(), Item.end());
    else if (I + 1 < Items.size())
      Gone = between(Item.begin(), Items[I + 1].begin());
    Edits.push_back(File.replace(Gone, ""));
  }
}

void eraseMembers(const MirFile &File, const Mapping &Map,
                  function_ref<bool(const Field &)> Chosen, EditList &Edits) {
  if (Map.InBraces) {
    SmallVector<StringRef, 16> Items(
        map_range(Map.Members, [](const Field &F) { return F.Text; }));
    eraseItems(
        File, Items, [&](size_t I) { return Chosen(Map.Members[I]); }, Edits);
    return;
  }
  for (const Field &Member : Map.Members)
    if (Chosen(Member))
      Edits.push_back(eraseYaml(File, Member.Text));
}

} // namespace mirfix
