#include "tool/support/Diagnostic.h"

#include "llvm/Support/raw_ostream.h"

namespace mirfix {

Error errorAt(StringRef Path, Position Where, const Twine &Cause) {
  std::string Place = Path.str();
  for (unsigned Number : {Where.Line, Where.Column})
    if (Where.Line != 0 && Number != 0)
      Place += ":" + std::to_string(Number);
  return createStringError(Place + ": error: " + Cause);
}

std::string causeOf(Error E) {
  return StringRef(toString(std::move(E))).split(": error: ").second.str();
}

ExitCode report(Error E) {
  errs() << toString(std::move(E)) + "\n";
  return ExitCode::Failed;
}

} // namespace mirfix
