// Errors that name a file, a line and a cause.

#ifndef MIRFIX_TOOL_SUPPORT_DIAGNOSTIC_H
#define MIRFIX_TOOL_SUPPORT_DIAGNOSTIC_H

#include "tool/support/ExitCode.h"
#include "tool/support/Lines.h"

#include "llvm/Support/Error.h"

namespace mirfix {

/// An error that reads "file:line:column: error: cause". A line or column of 0
/// is left out.
Error errorAt(StringRef Path, Position Where, const Twine &Cause);

/// An error that reads "file: error: cause".
inline Error errorIn(StringRef Path, const Twine &Cause) {
  return errorAt(Path, {}, Cause);
}

/// An error that reads "gcn-mirfix: error: cause".
inline Error usageError(const Twine &Cause) {
  return errorIn("gcn-mirfix", Cause);
}

/// The cause alone, to be put into another message.
std::string causeOf(Error E);

/// Prints the error on standard error and returns ExitCode::Failed.
ExitCode report(Error E);

} // namespace mirfix

#endif
