#include "tool/mir/ParserInput.h"

#include "tool/mir/Repair.h"
#include "tool/syntax/Tokens.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

size_t sharedIRSize(const MirFile &File) {
  size_t Size = File.ir().size();
  for (const IRFunctionText &Function : File.irFunctions())
    Size -= Function.Body.size();
  return Size;
}

static void dropOtherFunctions(const MirFile &File, ArrayRef<unsigned> Only,
                               EditList &Edits) {
  ArrayRef<FunctionText> All = File.functions();
  unsigned First = 0;
  auto DropUpTo = [&](unsigned End) {
    if (First < End)
      Edits.push_back(File.replace(
          between(All[First].Text.begin(), All[End - 1].Text.end()), ""));
    First = End + 1;
  };
  for (unsigned Index : Only)
    DropUpTo(Index);
  DropUpTo(All.size());
}

static void dropOtherIRBodies(const MirFile &File, ArrayRef<unsigned> Only,
                              EditList &Edits) {
  StringSet<> Kept, WithMachineFunction;
  for (unsigned Index : Only)
    Kept.insert(File.functions()[Index].Name);
  // An IR function with no machine function is checked with the first.
  bool HasFirst = !Only.empty() && Only.front() == 0;
  if (HasFirst)
    for (const FunctionText &Function : File.functions())
      WithMachineFunction.insert(Function.Name);
  for (const auto &[Name, Body] : File.irFunctions()) {
    // A name with an escape is spelled differently in YAML.
    bool IsNeeded = Kept.contains(Name) || Name.contains('\\') ||
                    (HasFirst && !WithMachineFunction.contains(Name));
    if (!IsNeeded && !Body.empty())
      Edits.push_back(File.replace(
          Body, (indentOf(Body.ltrim("\r\n")) + "unreachable\n").str()));
  }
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

/// LLVM's lexer looks for the end of a comment far beyond the end of its input.
/// It is given the body, and most quoted values.
static StringRef findEndlessComment(const FunctionText &Function) {
  StringRef Found;
  if (Function.Body.contains('*'))
    Found = findUnclosedComment(Function.Body);
  auto MayHaveOne = [](StringRef Yaml) {
    return Yaml.contains('*') || Yaml.contains('\\');
  };
  if (MayHaveOne(between(Function.Text.begin(), Function.Body.begin())) ||
      MayHaveOne(between(Function.Body.end(), Function.Text.end())))
    forEachScalar(Function.Text, [&](const Scalar &S) {
      if (Found.empty() && S.Key != "name" &&
          !findUnclosedComment(S.Value).empty())
        Found = S.Source;
    });
  return Found;
}

Expected<ParserInput> prepareParserInput(const MirFile &File,
                                         ArrayRef<unsigned> Only) {
  assert(is_sorted(Only) &&
         (Only.empty() || Only.back() < File.functions().size()));
  if (!File.strayDirective().empty())
    return File.errorAt(File.strayDirective(), "this line must be indented");
  ParserInput Input = {Only.vec()};
  if (Only.size() < File.functions().size()) {
    dropOtherFunctions(File, Only, Input.Edits);
    dropOtherIRBodies(File, Only, Input.Edits);
  }
  for (unsigned Index : Only) {
    const FunctionText &Function = File.functions()[Index];
    if (StringRef Comment = findEndlessComment(Function); !Comment.empty())
      return File.errorAt(Comment, "this '/*' comment is never closed");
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
