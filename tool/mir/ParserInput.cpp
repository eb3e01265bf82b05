#include "tool/mir/ParserInput.h"

#include "tool/mir/Repair.h"


#include "llvm/ADT/StringSet.h"

namespace mirfix {

/// Visits the name and the inner lines of each IR function that is laid out as
/// LLVM prints one.
static void forEachIRBody(StringRef IR,
                          function_ref<void(StringRef, StringRef)> Visit) {
  StringRef Name;
  const char *Start = nullptr;
  while (!IR.empty()) {
    StringRef Line = takeLine(IR);
    StringRef Content = Line.drop_front(indentOf(Line).size());
    if (Content.starts_with("define ")) {
      Name = Content.split('@').second.split('(').first.trim('"');
      Start = Content.rtrim().ends_with("{") ? Line.end() : nullptr;
    } else if (Start && Content.starts_with("}")) {
      Visit(Name, between(Start, Line.begin()));
      Start = nullptr;
    }
  }
}

size_t sharedIRSize(const MirFile &File) {
  size_t Size = File.ir().size();
  forEachIRBody(File.ir(),
                [&](StringRef, StringRef Body) { Size -= Body.size(); });
  return Size;
}

static void dropOtherFunctions(const MirFile &File, ArrayRef<unsigned> Only,
                               EditList &Edits) {
  StringSet<> Dropped;
  for (auto [Index, Function] : enumerate(File.functions())) {
    if (binary_search(Only, Index))
      continue;
    Edits.push_back(File.replace(Function.Text, ""));
    Dropped.insert(Function.Name);
  }
  if (Dropped.empty())
    return;
  // An IR function with no machine function is checked with the first.
  StringSet<> Kept;
  for (unsigned Index : Only)
    Kept.insert(File.functions()[Index].Name);
  forEachIRBody(File.ir(), [&](StringRef Name, StringRef Body) {
    bool IsOther = Dropped.contains(Name) ||
                   (!binary_search(Only, 0U) && !Name.contains('\\'));
    if (IsOther && !Kept.contains(Name))
      Edits.push_back(File.replace(
          Body, (indentOf(File.ir().ltrim("\r\n")) + "unreachable\n").str()));
  });
}

bool isVerificationDeferred(const FunctionText &Function) {
  const Field *Failed = Function.field("failedISel");
  return Failed ? Failed->Value == "false"
                : Function.field("name") && Function.field("body");
}

static TextEdit deferVerification(const MirFile &File,
                                  const FunctionText &Function) {
  if (const Field *Failed = Function.field("failedISel"))
    return File.replace(Failed->Value, "true");
  StringRef Line = Function.field("body")->Text;
  return File.replace(Line.take_front(0),
                      (indentOf(Line) + "failedISel: true\n").str());
}

ParserInput prepareParserInput(const MirFile &File, ArrayRef<unsigned> Only) {
  ParserInput Input;
  dropOtherFunctions(File, Only, Input.Edits);
  for (unsigned Index : Only) {
    const FunctionText &Function = File.functions()[Index];
    if (isVerificationDeferred(Function))
      Input.Edits.push_back(deferVerification(File, Function));
    
    std::optional<StringRef> &HalfVcc = Input.HalfVcc.emplace_back();
    for (Repair &Needed : findRepairs(File, Function)) {
      if (Needed.Kind == Repair::HalfVcc && !HalfVcc)
        HalfVcc = File.text().substr(Needed.Edit.Offset - strlen("$vcc"));
      Input.Edits.push_back(std::move(Needed.Edit));
    }
  }
  // The parser rejects a last `...` that has no line ending.
  if (!File.text().ends_with("\n"))
    Input.Edits.push_back({File.text().size(), 0, "\n"});
  sortEdits(Input.Edits);
  return Input;
}

} // namespace mirfix
