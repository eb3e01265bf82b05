// Runs tasks in forked processes, so that they use every core and a crash costs
// only the task in which it happens.

#ifndef MIRFIX_TOOL_SUPPORT_WORKERS_H
#define MIRFIX_TOOL_SUPPORT_WORKERS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <string>

namespace mirfix {

struct TaskResult {
  /// What the task returned.
  std::string Output;
  /// Set if the process died: "crashed (Segmentation fault) while ...".
  std::optional<std::string> Crash;
};

/// Calls Work(0) to Work(Count - 1) in up to Jobs child processes, each of
/// which takes many tasks and sees the caller's memory as it was when the child
/// started. Calls Done in this process, in task order.  A task may itself call
/// runTasks.
///
/// Tasks start in the given Order, if there is one. Tick is called a few times
/// a second with the number of finished tasks and what one worker is doing.
void runTasks(size_t Count, unsigned Jobs,
              function_ref<std::string(size_t)> Work,
              function_ref<void(size_t, TaskResult)> Done,
              ArrayRef<size_t> Order = {},
              function_ref<void(size_t, StringRef)> Tick = nullptr);

/// Says what the current task is doing, such as "reading function 'f'", for the
/// message about a crash.
void setActivity(const Twine &Activity);

/// The number of cores that this process may use.
unsigned availableCores();

} // namespace mirfix

#endif
