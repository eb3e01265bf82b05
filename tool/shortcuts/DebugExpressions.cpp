#include "tool/shortcuts/DebugExpressions.h"

#include "tool/syntax/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mirfix {

static constexpr StringRef Opening = "!DIExpression(";

/// If a file has this number too, the parser refuses the text and gets it again
/// unabridged.
static constexpr unsigned FirstNumber = 2'000'000'000;

static bool isInExpression(char C) {
  return isWordChar(C) || C == ',' || C == ' ';
}

/// Elsewhere it could be in a string or a comment.
static bool isOperandOrField(StringRef LineSoFar) {
  return LineSoFar.ends_with("debug-info-expression: '") ||
         (LineSoFar.ltrim().starts_with("DBG_") &&
          LineSoFar.find_first_of("\";/") == StringRef::npos);
}

EditList numberDebugExpressions(const MirFile &File, ArrayRef<unsigned> Only) {
  StringRef IR = File.ir();
  if (IR.ltrim().empty() || !IR.ends_with("\n"))
    return {};
  StringRef Indent = indentOf(wholeLines(IR, IR.ltrim().take_front()));
  EditList Edits = {File.replace(IR.take_back(0), "")};
  StringMap<std::string> Numbers;
  for (unsigned Index : Only) {
    StringRef Text = File.functions()[Index].Text, Rest = Text;
    for (size_t At; (At = findText(Rest, Opening)) != StringRef::npos;) {
      StringRef Start = Rest.substr(At, 1);
      Rest = Rest.substr(At + Opening.size());
      take<isInExpression>(Rest);
      if (!Rest.consume_front(")") ||
          !isOperandOrField(
              between(wholeLines(Text, Start).begin(), Start.begin())))
        continue;
      StringRef Expression = between(Start.begin(), Rest.begin());
      std::string &Number = Numbers[Expression];
      if (Number.empty()) {
        Number = "!" + utostr(FirstNumber + Numbers.size());
        Edits.front().Text +=
            (Indent + Number + " = " + Expression + "\n").str();
      }
      Edits.push_back(File.replace(Expression, Number));
    }
  }
  return Numbers.empty() ? EditList() : Edits;
}

} // namespace mirfix
