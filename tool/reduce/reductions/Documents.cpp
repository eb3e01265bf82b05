// Removes whole functions, and the comments between and inside them.

#include "tool/reduce/reductions/Reductions.h"
#include "tool/syntax/BodyText.h"
#include "tool/syntax/Erase.h"
#include "tool/syntax/IRText.h"

#include "llvm/ADT/StringSet.h"

namespace mirfix {

/// A declaration has no linkage, and here no attributes either.
std::string declarationOf(const IRItem &Definition) {
  static constexpr StringRef Linkages[] = {"private",
                                           "internal",
                                           "linkonce",
                                           "linkonce_odr",
                                           "weak",
                                           "weak_odr",
                                           "available_externally"};
  std::string Text = "declare";
  for (StringRef Word : splitWords(Definition.signature()))
    if (!is_contained(Linkages, Word))
      Text += (" " + Word).str();
  return Text;
}

/// llc would make an empty machine function of a definition left behind.
static void removeDefinitions(const MirFile &File, const StringSet<> &Gone,
                              EditList &Edits) {
  StringSet<> Mentioned;
  auto Scan = [&](StringRef Text) {
    forEachReference(Text, [&](Reference Ref) {
      if (Ref.Kind == Reference::Global)
        Mentioned.insert(canonicalName(Ref.Text));
    });
  };
  auto IsGone = [&](const IRItem &Item) {
    return Item.Kind == IRItem::Definition && Gone.contains(Item.Name);
  };

  std::vector<IRItem> Items = splitItems(File.ir());
  for (const IRItem &Item : Items)
    if (!IsGone(Item))
      Scan(Item.Text);
  for (const FunctionText &Function : File.functions())
    if (!Gone.contains("@" + Function.Name))
      Scan(Function.Text);

  for (const IRItem &Item : make_filter_range(Items, IsGone))
    Edits.push_back(Mentioned.contains(Item.Name)
                        ? File.replace(Item.Text, declarationOf(Item))
                        : eraseLines(File, Item.Text, {}));
}

/// Whether lit reads the comment.
static bool isTestDirective(StringRef Comment) {
  static constexpr StringRef Keywords[] = {
      "RUN:", "DEFINE:", "REQUIRES:", "UNSUPPORTED:", "XFAIL:"};
  return any_of(Keywords, [&](StringRef K) { return Comment.contains(K); });
}

/// RUN lines may stand anywhere, also inside a document.
static TextEdit removeDocument(const MirFile &File, StringRef Document) {
  std::string Directives;
  for (StringRef Rest = Document; !Rest.empty();)
    if (StringRef Line = takeLine(Rest);
        Line.starts_with("#") && isTestDirective(Line))
      Directives += Line;
  return File.replace(Document, std::move(Directives));
}

static EditList removeEach(const MirFile &File,
                           ArrayRef<const FunctionText *> Functions) {
  EditList Edits;
  StringSet<> Gone;
  for (const FunctionText *Function : Functions) {
    Gone.insert("@" + Function->Name);
    Edits.push_back(removeDocument(File, Function->Text));
  }
  removeDefinitions(File, Gone, Edits);
  return Edits;
}

EditList removeOtherFunctions(const MirFile &File, StringRef Kept) {
  auto Functions = to_vector(make_pointer_range(File.functions()));
  erase_if(Functions, [&](const FunctionText *F) { return F->Name == Kept; });
  return removeEach(File, Functions);
}

EditList removeFunctions(const MirFile &File, Oracle &O) {
  // The largest go first, so that the smallest that will do is the one left.
  auto Functions = to_vector(make_pointer_range(File.functions()));
  stable_sort(Functions, [](const FunctionText *A, const FunctionText *B) {
    return A->Body.size() > B->Body.size();
  });

  return removeEach(File, O.choose(Functions));
}

static bool liesIn(StringRef Part, StringRef Whole) {
  return Part.begin() >= Whole.begin() && Part.end() <= Whole.end();
}

/// The part of a line that says nothing: a comment, or all of a blank line.
static StringRef commentPart(StringRef Line, bool IsCode) {
  auto Comments = IsCode && !Line.starts_with("#") ? codeComments(Line)
                                                   : yamlComments(Line);
  if (Comments.empty())
    return Line.trim().empty() ? Line : "";
  if (isTestDirective(Comments.front()))
    return "";
  StringRef Code = between(Line.begin(), Comments.front().begin()).rtrim();
  return Code.empty() ? Line : between(Code.end(), Comments.front().end());
}

EditList removeComments(const MirFile &File, Oracle &O) {
  EditList Edits;
  for (StringRef Rest = withoutByteOrderMark(File.text()); !Rest.empty();) {
    StringRef Line = takeLine(Rest);
    const FunctionText *Function = File.functionAt(File.offsetOf(Line));
    bool IsCode = liesIn(Line, Function ? Function->Body : File.ir());
    bool IsStrayMarker = !Function && !liesIn(Line, File.irDocument()) &&
                         is_contained({"---", "..."}, Line.rtrim());
    StringRef Part = IsStrayMarker ? Line : commentPart(Line, IsCode);
    if (!Part.empty() && O.agrees())
      Edits.push_back(File.replace(Part, ""));
  }
  return Edits;
}

} // namespace mirfix
