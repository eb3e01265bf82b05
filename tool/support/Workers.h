// Runs tasks in forked processes, so that they use every core, and so that a
// crash, a hang or a lack of memory costs only the task in which it happens.

#ifndef MIRFIX_TOOL_SUPPORT_WORKERS_H
#define MIRFIX_TOOL_SUPPORT_WORKERS_H

#include "tool/support/Seconds.h"
#include "tool/support/Wire.h"

namespace mirfix {

struct TaskOptions {
  /// The number of workers, at most.
  unsigned Jobs = 1;
  /// The processor time that each task may use, so that neither a busy machine
  /// nor a slow pipe ends one. By default it is the caller's own limit.
  std::optional<Seconds> Timeout;
  /// The order in which to start the tasks, if not from first to last.
  ArrayRef<size_t> Order;
  /// Called a few times a second with the number of finished tasks and what one
  /// worker is doing.
  function_ref<void(size_t Finished, StringRef Activity)> Tick;
};

namespace detail {
void runPackedTasks(size_t Count, const TaskOptions &With,
                    function_ref<std::string(size_t)> Work,
                    function_ref<void(size_t, Expected<std::string>)> Done);
} // namespace detail

/// Calls Work(0) to Work(Count - 1) in child processes, each of which takes
/// many tasks and sees the caller's memory as it was when the child started.
/// Work returns a T that Wire.h can carry, or an Expected<T>, and may itself
/// call runTasks.
///
/// Calls Done(Task, Expected<T>) in this process, in task order. A task that
/// crashes or runs out of time or memory gives an error that names no file. A
/// worker in which runRecoverably has failed takes no further task.
template <typename WorkFn, typename DoneFn>
void runTasks(size_t Count, const TaskOptions &With, WorkFn Work, DoneFn Done) {
  using T = wire::ResultOf<WorkFn &, size_t>;
  detail::runPackedTasks(
      Count, With, [&](size_t Task) { return wire::pack(Work, Task); },
      [&](size_t Task, Expected<std::string> Bytes) {
        Done(Task,
             Bytes ? wire::unpack<T>(*Bytes) : Expected<T>(Bytes.takeError()));
      });
}

/// Runs one task in a child process. An error that names no file gets Path.
template <typename WorkFn, typename T = wire::ResultOf<WorkFn &>>
Expected<T> runIsolated(StringRef Path, WorkFn Work) {
  std::optional<Expected<T>> Result;
  runTasks(
      1, TaskOptions(), [&](size_t) { return Work(); },
      [&](size_t, Expected<T> Own) { Result.emplace(std::move(Own)); });
  if (!*Result)
    return inFile(Path, Result->takeError());
  return std::move(*Result);
}

/// Sets the Timeout of the current task, counted from now, and the default for
/// the tasks that it starts. Outside a task it sets only that default.
void setTimeout(std::optional<Seconds> Timeout);

/// Says what the current task is doing, such as "reading function 'f'", for the
/// message about a crash.
void setActivity(const Twine &Activity);

/// The number of cores that this process may use.
unsigned availableCores();

} // namespace mirfix

#endif
