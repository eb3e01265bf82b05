// The program's exit codes. Scripts rely on the numbers.

#ifndef MIRFIX_TOOL_SUPPORT_EXITCODE_H
#define MIRFIX_TOOL_SUPPORT_EXITCODE_H

namespace mirfix {

enum class ExitCode {
  Done = 0,
  WouldChange = 1,
  Failed = 2,
  Differs = 3,
  Unjudged = 4,
};

/// The code to report when both apply.
ExitCode worstOf(ExitCode A, ExitCode B);

} // namespace mirfix

#endif
