// Errors, warnings and notes that name a file, a line and a cause. They stay
// structured until a command prints them.

#ifndef MIRFIX_TOOL_SUPPORT_DIAGNOSTIC_H
#define MIRFIX_TOOL_SUPPORT_DIAGNOSTIC_H

#include "tool/support/ExitCode.h"
#include "tool/support/Lines.h"

#include "llvm/Support/Error.h"

#include <tuple>

namespace mirfix {

enum class Severity : uint8_t { Note, Warning, Error };

/// "note", "warning" or "error".
StringRef severityName(Severity Level);

struct Diagnostic {
  Severity Level = Severity::Error;
  /// Empty if it is about the command as a whole.
  std::string Path;
  /// A line or column of 0 is unknown.
  Position Where;
  std::string Message;
  /// Further lines, with no final newline.
  std::string Details;
  /// What it is about, where that applies.
  std::string Function, Pass, Verdict;
  /// Whether it says that LLVM does not accept a text for a target, as opposed
  /// to a failure of this program or of the system.
  bool IsInvalidInput = false;

  /// "file:line:column: error: message [pass]" on one line, then the details,
  /// all escaped as in Escape.h. There is no final newline.
  std::string text() const;

  auto fields() {
    return std::tie(Level, Path, Where, Message, Details, Function, Pass,
                    Verdict, IsInvalidInput);
  }
};

/// An error that carries the diagnostic, and reads as its text().
Error toError(Diagnostic D);

/// The diagnostic that an error carries. Any other error gives its message.
Diagnostic toDiagnostic(Error E);

inline Error errorAt(StringRef Path, Position Where, const Twine &Cause) {
  return toError({Severity::Error, Path.str(), Where, Cause.str()});
}

inline Error errorIn(StringRef Path, const Twine &Cause) {
  return errorAt(Path, {}, Cause);
}

/// An error that reads "gcn-mirfix: error: cause".
inline Error usageError(const Twine &Cause) { return errorIn("", Cause); }

inline Diagnostic noteIn(StringRef Path, const Twine &Message) {
  return {Severity::Note, Path.str(), {}, Message.str()};
}

/// Makes an error that names no file one about this file.
Error inFile(StringRef Path, Error E);

/// The message alone, to be put into another.
inline std::string causeOf(Error E) {
  return toDiagnostic(std::move(E)).Message;
}

/// "1 line" or "2 lines".
std::string counted(size_t Count, StringRef Noun);

} // namespace mirfix

#endif
