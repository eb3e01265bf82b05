#include "tool/tidy/ir/Stubs.h"

#include "tool/syntax/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace mirfix {

bool isGeneratedComment(StringRef Comment) {
  return Comment.starts_with("; ModuleID = ") ||
         Comment.starts_with("; Function Attrs:") ||
         Comment.starts_with("; preds = ") ||
         Comment.starts_with("; No predecessors!") ||
         Comment.starts_with("; <label>:");
}

SmallVector<StringRef, 2> authorsComments(StringRef Text) {
  SmallVector<StringRef, 2> Comments = codeComments(Text);
  erase_if(Comments, isGeneratedComment);
  return Comments;
}

bool isTrivialBody(StringRef Body) {
  StringRef Code = Body.drop_front(), AfterLabel = Code;
  takeToken(AfterLabel);
  if (takeToken(AfterLabel) == ":")
    Code = AfterLabel;
  StringRef Opcode = takeToken(Code);
  return (Opcode == "unreachable" ||
          (Opcode == "ret" && takeToken(Code) == "void")) &&
         takeToken(Code) == "}";
}

std::string stubFor(const MirFile &File, const IRItem &Function,
                    ArrayRef<StringRef> Scopes) {
  SmallVector<std::string, 2> Lines;
  for (StringRef Comment : authorsComments(Function.Body))
    Lines.push_back(Comment.str());
  for (StringRef Scope : Scopes)
    Lines.push_back(("fence syncscope(" + Scope + ") seq_cst").str());
  if (Lines.empty())
    return "{ unreachable }";
  Lines.push_back("unreachable");
  StringRef Indent = indentOf(wholeLines(File.text(), Function.Text));
  std::string Break = (File.newline() + Indent).str();
  return "{" + Break + "  " + join(Lines, Break + "  ") + Break + "}";
}

} // namespace mirfix
