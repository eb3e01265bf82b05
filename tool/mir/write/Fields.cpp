#include "tool/mir/write/Fields.h"

#include "tool/syntax/Erase.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

/// Gives the lines the file's line ending, and the first of them this indent.
void FieldEditor::replaceLines(StringRef Old, StringRef Lines,
                               StringRef Indent) {
  std::string New;
  size_t Own = indentOf(Lines).size();
  while (!Lines.empty())
    New +=
        (Indent + takeLine(Lines).substr(Own).rtrim() + File.newline()).str();
  replace(Old, std::move(New));
}

void FieldEditor::removeLines(StringRef Lines) {
  Edits.push_back(eraseYaml(File, Lines));
}

void FieldEditor::finish() {
  StringRef Body = Function.field("body")->Text;
  replaceLines(Body.take_front(0), NewFields, indentOf(Body));
}

void FieldEditor::set(StringRef Key, StringRef Value) {
  if (const Field *Old = Function.field(Key))
    replace(Old->Value, Value.str());
  else
    NewFields += (Key + ": " + Value + "\n").str();
}

void FieldEditor::editFlowList(const Field &List, ArrayRef<StringRef> Removed,
                               ArrayRef<std::string> Added) {
  for (StringRef Entry : Removed) {
    StringRef After = between(Entry.end(), List.Text.end()).ltrim(' ');
    After.consume_front(",");
    replace(between(Entry.begin(), After.ltrim(' ').begin()), "");
  }
  for (const std::string &Entry : Added)
    replace(List.Text.substr(List.Text.find('[') + 1, 0), " " + Entry + ",");
}

void FieldEditor::editList(StringRef Key, ArrayRef<StringRef> Removed,
                           ArrayRef<std::string> Added) {
  if (Removed.empty() && Added.empty())
    return;
  std::string Lines;
  for (const std::string &Entry : Added)
    Lines += "  - " + Entry + "\n";
  std::string Whole = Added.empty() ? "" : (Key + ":\n" + Lines).str();
  const Field *List = Function.field(Key);
  if (!List) {
    NewFields += Whole;
    return;
  }
  std::vector<StringRef> Entries = splitEntries(*List);
  bool AnyKept = Removed.size() < Entries.size();
  bool IsFlow = Entries.empty() || Entries.front().starts_with("{");
  if (IsFlow && AnyKept)
    return editFlowList(*List, Removed, Added);
  if (IsFlow)
    return replaceLines(List->Text, Whole, indentOf(List->Text));
  if (!AnyKept && Added.empty())
    removeLines(List->Text.drop_back(List->Nested.size()));
  for (StringRef Entry : Removed)
    removeLines(Entry);
  replaceLines(List->Text.take_back(0), Lines, indentOf(Entries.front()));
}

/// Whether the field holds a block mapping, as opposed to a list or a word.
static bool isMapping(const Field *F) {
  if (!F || !F->Value.empty())
    return false;
  Mapping Value = Mapping::valueOf(*F);
  return !Value.InBraces && !Value.Members.empty();
}

/// Updates the author's fields, and returns the lines of those that it lacks.
std::string FieldEditor::merge(ArrayRef<Field> Own, ArrayRef<Field> Before,
                               ArrayRef<Field> After, bool IsTopLevel) {
  for (const Field &Then : Before)
    if (const Field *Old = findField(Own, Then.Key);
        Old && !findField(After, Then.Key))
      removeLines(Old->Text);

  std::string Missing;
  for (const Field &Now : After) {
    const Field *Then = findField(Before, Now.Key);
    const Field *Old = findField(Own, Now.Key);
    // The caller states the properties that the parser can infer.
    if ((Then && Then->Text == Now.Text) ||
        is_contained({"isSSA", "noPhis", "noVRegs"}, Now.Key))
      continue;
    if (IsTopLevel && isMapping(Then) && isMapping(&Now) &&
        (!Old || isMapping(Old))) {
      std::vector<Field> Inner = splitFields(Old ? Old->Nested : "");
      std::string Lines = merge(Inner, splitFields(Then->Nested),
                                splitFields(Now.Nested), /*IsTopLevel=*/false);
      if (!Inner.empty())
        replaceLines(Old->Text.take_back(0), Lines,
                     indentOf(Inner.front().Text));
      else if (!Lines.empty())
        Missing += (Now.Key + ":\n" + Lines).str();
    } else if (!Old) {
      Missing += Now.Text;
    } else if (Old->Nested.empty() && Now.Nested.empty() &&
               !Old->Value.empty()) {
      replace(Old->Value, Now.Value.str());
    } else {
      replaceLines(Old->Text, Now.Text, indentOf(Old->Text));
    }
  }
  return Missing;
}

void FieldEditor::update(StringRef Before, StringRef After) {
  NewFields += merge(Function.Fields, splitFields(Before), splitFields(After),
                     /*IsTopLevel=*/true);
}

} // namespace mirfix
