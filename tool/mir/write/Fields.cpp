#include "tool/mir/write/Fields.h"

#include "llvm/ADT/STLExtras.h"

namespace mirfix {

/// Gives the lines the file's line ending, and the first of them this indent.
static std::string reindent(const MirFile &File, StringRef Lines,
                            StringRef Indent) {
  std::string Result;
  size_t Own = indentOf(Lines).size();
  while (!Lines.empty())
    Result +=
        (Indent + takeLine(Lines).substr(Own).rtrim() + File.newline()).str();
  return Result;
}

/// Adds lines just before the body.
static TextEdit insertFields(const MirFile &File, const FunctionText &Function,
                             StringRef Lines) {
  StringRef Text = Function.field("body")->Text;
  return File.replace(Text.take_front(0),
                      reindent(File, Lines, indentOf(Text)));
}

TextEdit setField(const MirFile &File, const FunctionText &Function,
                  StringRef Key, StringRef Value) {
  if (const Field *Old = Function.field(Key))
    return File.replace(Old->Value, Value.str());
  return insertFields(File, Function, (Key + ": " + Value).str());
}

/// Removes whole lines, but for a comment on the first.
static TextEdit removeLines(const MirFile &File, StringRef Lines) {
  StringRef Rest = Lines, First = takeLine(Rest);
  size_t Comment = First.find(" #");
  if (Comment == StringRef::npos)
    return File.replace(Lines, "");
  return File.replace(Lines,
                      (indentOf(First) + First.substr(Comment + 1)).str());
}

static void editFlowList(const MirFile &File, const Field &List,
                         ArrayRef<StringRef> Removed,
                         ArrayRef<std::string> Added, EditList &Edits) {
  for (StringRef Entry : Removed) {
    StringRef After = between(Entry.end(), List.Text.end()).ltrim(' ');
    After.consume_front(",");
    Edits.push_back(
        File.replace(between(Entry.begin(), After.ltrim(' ').begin()), ""));
  }
  StringRef Start = List.Text.substr(List.Text.find('[') + 1, 0);
  for (const std::string &Entry : Added)
    Edits.push_back(File.replace(Start, " " + Entry + ","));
}

void editList(const MirFile &File, const FunctionText &Function, StringRef Key,
              ArrayRef<StringRef> Removed, ArrayRef<std::string> Added,
              bool AnyKept, EditList &Edits) {
  if (Removed.empty() && Added.empty())
    return;
  std::string Lines;
  for (const std::string &Entry : Added)
    Lines += "  - " + Entry + "\n";
  const Field *List = Function.field(Key);
  if (!List) {
    Edits.push_back(insertFields(File, Function, (Key + ":\n" + Lines).str()));
    return;
  }
  bool IsFlow =
      between(List->Value.begin(), List->Text.end()).ltrim().starts_with("[");
  if (IsFlow && AnyKept)
    return editFlowList(File, *List, Removed, Added, Edits);
  if (IsFlow || List->Nested.empty()) {
    Lines = Added.empty() ? "" : (Key + ":\n" + Lines).str();
    Edits.push_back(
        File.replace(List->Text, reindent(File, Lines, indentOf(List->Text))));
    return;
  }
  if (!AnyKept && Added.empty())
    Edits.push_back(
        removeLines(File, List->Text.drop_back(List->Nested.size())));
  for (StringRef Entry : Removed)
    Edits.push_back(removeLines(File, Entry));
  if (!Added.empty())
    Edits.push_back(File.replace(
        List->Text.take_back(0),
        reindent(File, Lines, indentOf(splitEntries(*List).front()))));
}

void forgetInFields(const MirFile &File, const FunctionText &Function,
                    StringRef Register, EditList &Edits) {
  for (auto [Key, ValueKey] : {std::pair("liveins", "virtual-reg"),
                               std::pair("registers", "preferred-register")})
    if (const Field *List = Function.field(Key))
      for (StringRef Entry : splitEntries(*List))
        if (StringRef Value = entryValue(Entry, ValueKey); Value == Register)
          Edits.push_back(File.replace(Value, ""));
}

static const Field *findField(ArrayRef<Field> Fields, StringRef Key) {
  auto Found = find_if(Fields, [&](const Field &F) { return F.Key == Key; });
  return Found == Fields.end() ? nullptr : Found;
}

/// Whether the field holds a block mapping, as opposed to a list or a word.
static bool isMapping(const Field *F) {
  StringRef Nested = F ? F->Nested.ltrim() : "";
  return !Nested.empty() && F->Value.empty() && !strchr("-[{", Nested.front());
}

/// Updates the author's fields, and returns the lines of those that it lacks.
static std::string mergeFields(const MirFile &File, ArrayRef<Field> Own,
                               ArrayRef<Field> Before, ArrayRef<Field> After,
                               bool IsTopLevel, EditList &Edits) {
  std::string Missing;
  for (const Field &Then : Before)
    if (const Field *Old = findField(Own, Then.Key);
        Old && !findField(After, Then.Key))
      Edits.push_back(removeLines(File, Old->Text));

  for (const Field &Now : After) {
    const Field *Then = findField(Before, Now.Key);
    const Field *Old = findField(Own, Now.Key);
    // The parser infers the last three, so the writer states them itself.
    if ((Then && Then->Text == Now.Text) ||
        is_contained({"isSSA", "noPhis", "noVRegs"}, Now.Key))
      continue;
    if (IsTopLevel && isMapping(Then) && isMapping(&Now) &&
        (!Old || isMapping(Old))) {
      std::vector<Field> Inner = splitFields(Old ? Old->Nested : "");
      std::string Lines = mergeFields(File, Inner, splitFields(Then->Nested),
                                      splitFields(Now.Nested), false, Edits);
      if (Old)
        Edits.push_back(
            File.replace(Old->Text.take_back(0),
                         reindent(File, Lines, indentOf(Inner.front().Text))));
      else if (!Lines.empty())
        Missing += (Now.Key + ":\n" + Lines).str();
    } else if (!Old) {
      Missing += Now.Text;
    } else if (Old->Nested.empty() && Now.Nested.empty() &&
               !Old->Value.empty()) {
      Edits.push_back(File.replace(Old->Value, Now.Value.str()));
    } else {
      Edits.push_back(File.replace(
          Old->Text, reindent(File, Now.Text, indentOf(Old->Text))));
    }
  }
  return Missing;
}

void updateFields(const MirFile &File, const FunctionText &Function,
                  StringRef Before, StringRef After, EditList &Edits) {
  std::string Missing = mergeFields(File, Function.Fields, splitFields(Before),
                                    splitFields(After), true, Edits);
  if (!Missing.empty())
    Edits.push_back(insertFields(File, Function, Missing));
}

} // namespace mirfix
