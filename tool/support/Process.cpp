// Each program leads a session of its own, which is how its children are found.
// LLVM's sys::ExecuteAndWait can end only the program itself.

#include "tool/support/Process.h"

#include "tool/support/Diagnostic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirfix {
namespace {

using Clock = std::chrono::steady_clock;

/// Leaves the process unreaped, so that its id can't be given to another.
std::optional<Ending> endingOf(pid_t Process) {
  siginfo_t Info{};
  waitid(P_PID, Process, &Info, WEXITED | WNOHANG | WNOWAIT);
  if (Info.si_pid == 0)
    return std::nullopt;
  return Ending{Info.si_code == CLD_EXITED ? Ending::Exited : Ending::Signalled,
                Info.si_status};
}

/// Reaches the children that left the process group, as timeout(1) does.
void killSession(pid_t Leader) {
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry("/proc", Failure), End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    pid_t Process = 0;
    if (to_integer(sys::path::filename(Entry->path()), Process, 10) &&
        getsid(Process) == Leader)
      kill(Process, SIGKILL);
  }
}

Ending finish(pid_t Leader) {
  std::optional<Ending> Natural = endingOf(Leader);
  kill(-Leader, SIGKILL);
  if (!Natural)
    killSession(Leader);
  waitpid(Leader, nullptr, 0);
  return Natural.value_or(Ending{Ending::TimedOut});
}

bool isIgnored(int Signal) {
  struct sigaction Action = {};
  sigaction(Signal, nullptr, &Action);
  return Action.sa_handler == SIG_IGN;
}

} // namespace

std::string Ending::describe() const {
  if (How == Exited)
    return formatv("exit code {0}", Code);
  if (How == Signalled)
    return formatv("signal {0} ({1})", Code, strsignal(Code));
  return "a timeout";
}

ProcessRunner::ProcessRunner() {
  // An inherited SIG_IGN would discard the programs' exit codes.
  signal(SIGCHLD, SIG_DFL);
  sigemptyset(&Held);
  for (int Signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    if (!isIgnored(Signal))
      sigaddset(&Held, Signal);
  sigprocmask(SIG_BLOCK, &Held, &OldMask);
}

ProcessRunner::~ProcessRunner() {
  sigprocmask(SIG_SETMASK, &OldMask, nullptr);
  if (Interruption)
    raise(Interruption);
}

Expected<pid_t> ProcessRunner::start(const Invocation &Program) const {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDONLY,
                                   0);
  posix_spawn_file_actions_addopen(&Files, STDOUT_FILENO,
                                   Program.OutputPath.c_str(),
                                   O_WRONLY | O_CREAT | O_APPEND, 0600);
  posix_spawn_file_actions_adddup2(&Files, STDOUT_FILENO, STDERR_FILENO);

  sigset_t Restored;
  sigemptyset(&Restored);
  sigaddset(&Restored, SIGPIPE);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &OldMask);
  posix_spawnattr_setsigdefault(&Attributes, &Restored);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSID |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);

  std::vector<char *> Arguments(Program.Words.size() + 1);
  for (auto [Index, Word] : enumerate(Program.Words))
    Arguments[Index] = const_cast<char *>(Word.c_str());
  pid_t Process = 0;
  int Failure = posix_spawn(&Process, Arguments[0], &Files, &Attributes,
                            Arguments.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  if (Failure)
    return usageError("cannot run '" + Program.Words[0] +
                      "': " + strerror(Failure) +
                      (Failure == ENOEXEC ? "; a script needs a #! line" : ""));
  return Process;
}

/// Returns false if the user wants to stop.
bool ProcessRunner::waitForSignal(Seconds AtMost) {
  auto Whole = static_cast<time_t>(AtMost.count());
  timespec Limit{Whole, static_cast<long>((AtMost.count() - Whole) * 1e9)};
  int Signal = sigtimedwait(&Held, nullptr, &Limit);
  if (Signal > 0 && Signal != SIGCHLD)
    Interruption = Signal;
  return !Interruption;
}

Expected<std::vector<Ending>>
ProcessRunner::run(ArrayRef<Invocation> Programs,
                   std::optional<Seconds> Timeout) {
  std::vector<pid_t> Leaders;
  for (const Invocation &Program : Programs) {
    Expected<pid_t> Leader = start(Program);
    if (!Leader) {
      for_each(Leaders, finish);
      return Leader.takeError();
    }
    Leaders.push_back(*Leader);
  }

  Clock::time_point Started = Clock::now();
  while (!all_of(Leaders, endingOf)) {
    Seconds Left = Timeout.value_or(Seconds(1e9)) - (Clock::now() - Started);
    if (Left <= Seconds(0) || !waitForSignal(Left))
      break;
  }

  std::vector<Ending> Endings;
  transform(Leaders, std::back_inserter(Endings), finish);
  if (Interruption)
    return usageError("interrupted");
  return Endings;
}

} // namespace mirfix
