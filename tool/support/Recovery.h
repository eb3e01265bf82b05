// Survives LLVM's fatal errors and crashes without leaving the process.

#ifndef MIRFIX_TOOL_SUPPORT_RECOVERY_H
#define MIRFIX_TOOL_SUPPORT_RECOVERY_H

#include "passes/support/LLVM.h"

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
/// changing is in an unknown state: leak it, do not destroy it.
std::optional<Failure> runRecoverably(function_ref<void()> Work);

} // namespace mirfix

#endif
