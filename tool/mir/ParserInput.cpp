#include "tool/mir/ParserInput.h"

#include "tool/mir/Repair.h"
#include "tool/mir/Translation.h"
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

EditList keepOnly(const MirFile &File, ArrayRef<unsigned> Only) {
  EditList Edits;
  if (Only.size() < File.functions().size()) {
    dropOtherFunctions(File, Only, Edits);
    dropOtherIRBodies(File, Only, Edits);
  }
  return Edits;
}

bool mayNeedEachOther(const MirFile &File) {
  // Without IR, a function's name is known only once that has been read.
  return findText(File.text(), File.ir().empty() ? "@" : "blockaddress") !=
         StringRef::npos;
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

/// Edits holds those so far. What they remove needs no translation.
static void translateIR(const MirFile &File, Translator &Translation,
                        EditList &Edits) {
  dropCoveredEdits(Edits);
  std::vector<StringRef> Kept = {File.ir()};
  for (const TextEdit &Edit : Edits) {
    StringRef Gone = File.text().substr(Edit.Offset, Edit.Length),
              Rest = Kept.back();
    if (Gone.begin() < Rest.begin() || Gone.end() > Rest.end())
      continue;
    Kept.back() = between(Rest.begin(), Gone.begin());
    Kept.push_back(between(Gone.end(), Rest.end()));
  }
  for (StringRef Lines : Kept)
    Translation.translateIR(Lines);
}

Expected<ParserInput> prepareParserInput(const MirFile &File,
                                         ArrayRef<unsigned> Wanted,
                                         Translate How) {
  assert(is_sorted(Wanted) &&
         (Wanted.empty() || Wanted.back() < File.functions().size()));
  if (!File.strayDirective().empty())
    return File.errorAt(File.strayDirective(), "this line must be indented");
  ParserInput Input;
  Translator Translation(File, Input.Edits);
  for (unsigned Index : Wanted) {
    const FunctionText &Function = File.functions()[Index];
    size_t EditsBefore = Input.Edits.size();
    if (How == Translate::AsmClasses)
      Translation.translateAsmClasses(Function);
    // Without a sign of another version, an unknown name is more likely a
    // typing error, and the parser will report it.
    if (How == Translate::Everything && Translation.translate(Function) &&
        File.version().isForeign())
      Input.Edits.resize(EditsBefore);
    else
      Input.Only.push_back(Index);
  }
  append_range(Input.Edits, keepOnly(File, Input.Only));
  if (How == Translate::Everything && !File.ir().empty())
    translateIR(File, Translation, Input.Edits);
  Input.Version = Translation.version();

  for (unsigned Index : Input.Only) {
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
  // A repair may remove text that was translated.
  dropCoveredEdits(Input.Edits);
  return Input;
}

} // namespace mirfix
