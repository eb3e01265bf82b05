// Survives LLVM's fatal errors and crashes without leaving the process, and
// ends it cleanly where that is not possible.

#ifndef MIRFIX_TOOL_SUPPORT_RECOVERY_H
#define MIRFIX_TOOL_SUPPORT_RECOVERY_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>

namespace mirfix {

struct Failure {
  /// LLVM's fatal error, or "crashed (Segmentation fault)".
  std::string Cause;
  /// What LLVM printed on standard error first, such as the verifier's report.
  std::string Printed;
};

/// Runs Work with standard error hidden. After a failure, whatever Work was
/// changing is in an unknown state: leak it, do not destroy it. With
/// StackBytes, Work gets a stack of that size.
std::optional<Failure>
runRecoverably(function_ref<void()> Work,
               std::optional<unsigned> StackBytes = std::nullopt);

/// How often runRecoverably has failed. Each failure may have left the process
/// damaged.
unsigned countRecoveries();

/// From here on, a lack of memory or a fatal error outside runRecoverably
/// removes the temporary files, prints one line and exits with code 2. A worker
/// gives a buffer that its parent shares, which gets the cause in place of
/// standard error.
void handleFatalErrors(MutableArrayRef<char> CauseBuffer = {});

/// Whether this cause, as a worker gives it, is a lack of memory. That says
/// nothing about the task's input.
bool isLackOfMemory(StringRef Cause);

} // namespace mirfix

#endif
