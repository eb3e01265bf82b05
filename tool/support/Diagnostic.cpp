#include "tool/support/Diagnostic.h"

#include "tool/support/Escape.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/raw_ostream.h"

namespace mirfix {
namespace {

struct DiagnosticError : ErrorInfo<DiagnosticError> {
  explicit DiagnosticError(Diagnostic Carried) : Carried(std::move(Carried)) {}

  void log(raw_ostream &OS) const override { OS << Carried.text(); }
  std::error_code convertToErrorCode() const override {
    return inconvertibleErrorCode();
  }

  static inline char ID;
  Diagnostic Carried;
};

} // namespace

StringRef severityName(Severity Level) {
  return Level == Severity::Error     ? "error"
         : Level == Severity::Warning ? "warning"
                                      : "note";
}

std::string Diagnostic::text() const {
  SmallString<256> Line(Path.empty() ? StringRef("gcn-mirfix") : Path);
  raw_svector_ostream OS(Line);
  for (unsigned Number : {Where.Line, Where.Column})
    if (Where.Line != 0 && Number != 0)
      OS << ':' << Number;
  OS << ": " << severityName(Level) << ": " << Message;
  if (!Pass.empty())
    OS << " [" << Pass << ']';
  return Details.empty() ? escapeLine(Line)
                         : escapeLine(Line) + "\n" + escapeLines(Details);
}

Error toError(Diagnostic D) {
  return make_error<DiagnosticError>(std::move(D));
}

Diagnostic toDiagnostic(Error E) {
  assert(E && "success has no diagnostic");
  Diagnostic Result;
  handleAllErrors(
      std::move(E),
      [&](DiagnosticError &Own) { Result = std::move(Own.Carried); },
      [&](const ErrorInfoBase &Other) { Result.Message = Other.message(); });
  return Result;
}

Error inFile(StringRef Path, Error E) {
  if (!E)
    return E;
  Diagnostic D = toDiagnostic(std::move(E));
  if (D.Path.empty())
    D.Path = Path;
  return toError(std::move(D));
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace mirfix
