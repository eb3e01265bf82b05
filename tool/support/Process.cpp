// Each program leads a session of its own, which is how its children are found.
// LLVM's sys::ExecuteAndWait can end only the program itself. Output comes
// through a pipe, so that a talkative program fills neither memory nor a disk.

#include "tool/support/Process.h"

#include "tool/support/Diagnostic.h"
#include "tool/support/MemoryFile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace mirfix {

/// Reaches the children that left the process group, as timeout(1) does.
static void killSession(pid_t Leader) {
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry("/proc", Failure), End;
       Entry != End && !Failure; Entry.increment(Failure)) {
    pid_t Process = 0;
    if (to_integer(sys::path::filename(Entry->path()), Process, 10) &&
        getsid(Process) == Leader)
      kill(Process, SIGKILL);
  }
}

static bool isIgnored(int Signal) {
  struct sigaction Action = {};
  sigaction(Signal, nullptr, &Action);
  return Action.sa_handler == SIG_IGN;
}

/// Returns an error number, as posix_spawn does.
static int spawn(const Invocation &Program, int Output, const MemoryFile &Input,
                 const MemoryFile &Product, const sigset_t &Mask,
                 pid_t &Process) {
  posix_spawn_file_actions_t Files;
  posix_spawn_file_actions_init(&Files);
  posix_spawn_file_actions_adddup2(&Files, Output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Files, STDIN_FILENO, "/dev/null", O_RDWR,
                                   0);
  posix_spawn_file_actions_adddup2(
      &Files, Program.KeepsErrors ? STDOUT_FILENO : STDIN_FILENO,
      STDERR_FILENO);
  if (Program.Input) {
    posix_spawn_file_actions_adddup2(&Files, Input.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&Files, Product.descriptor(),
                                     STDOUT_FILENO);
  }

  sigset_t Restored;
  sigemptyset(&Restored);
  sigaddset(&Restored, SIGPIPE);
  sigaddset(&Restored, SIGXFSZ);
  posix_spawnattr_t Attributes;
  posix_spawnattr_init(&Attributes);
  posix_spawnattr_setsigmask(&Attributes, &Mask);
  posix_spawnattr_setsigdefault(&Attributes, &Restored);
  posix_spawnattr_setflags(&Attributes, POSIX_SPAWN_SETSID |
                                            POSIX_SPAWN_SETSIGMASK |
                                            POSIX_SPAWN_SETSIGDEF);

  std::vector<char *> Arguments(Program.Words.size() + 1);
  for (auto [Index, Word] : enumerate(Program.Words))
    Arguments[Index] = const_cast<char *>(Word.c_str());
  int Failure = posix_spawn(&Process, Arguments[0], &Files, &Attributes,
                            Arguments.data(), environ);
  posix_spawnattr_destroy(&Attributes);
  posix_spawn_file_actions_destroy(&Files);
  return Failure;
}

class ProcessRunner::Child {
public:
  Child() = default;
  Child(const Child &) = delete;
  ~Child() {
    if (Leader != 0 || Pipe >= 0)
      finish();
  }

  Error start(const Invocation &Program, const sigset_t &Mask);
  /// Leaves the process unreaped, so that its id can't be given to another.
  std::optional<ExitStatus> status() const;
  /// Negative once the output has ended.
  int pipe() const { return Pipe; }
  /// Takes what is in the pipe now, or closes it if that is nothing.
  void readOutput();
  ProcessResult finish();

private:
  /// Keeps the two ends of the output.
  void dropMiddle();

  pid_t Leader = 0;
  int Pipe = -1;
  size_t KeptBytes = 0;
  std::string Output;
  bool IsCut = false;
  MemoryFile Input, Product;
};

Error ProcessRunner::Child::start(const Invocation &Program,
                                  const sigset_t &Mask) {
  assert(!Program.Words.empty() && "there must be a program");
  KeptBytes = Program.KeptBytes;
  int Ends[2], Failure = Program.Input ? Input.create(*Program.Input) : 0;
  if (!Failure && Program.Input)
    Failure = Product.create();
  if (!Failure && pipe2(Ends, O_CLOEXEC) != 0)
    Failure = errno;
  if (!Failure) {
    Pipe = Ends[0];
    Failure = spawn(Program, Ends[1], Input, Product, Mask, Leader);
    close(Ends[1]);
  }
  if (!Failure)
    return Error::success();
  Leader = 0;
  return usageError("cannot run '" + Program.Words[0] +
                    "': " + strerror(Failure) +
                    (Failure == ENOEXEC ? "; a script needs a #! line" : ""));
}

std::optional<ExitStatus> ProcessRunner::Child::status() const {
  siginfo_t Info{};
  waitid(P_PID, Leader, &Info, WEXITED | WNOHANG | WNOWAIT);
  if (Info.si_pid == 0)
    return std::nullopt;
  return ExitStatus{Info.si_code == CLD_EXITED ? ExitStatus::Exited
                                               : ExitStatus::Signalled,
                    Info.si_status};
}

void ProcessRunner::Child::dropMiddle() {
  Output.erase(KeptBytes, Output.size() - 2 * KeptBytes);
  IsCut = true;
}

void ProcessRunner::Child::readOutput() {
  int Waiting = 0;
  if (ioctl(Pipe, FIONREAD, &Waiting) != 0 || Waiting == 0) {
    close(std::exchange(Pipe, -1));
    return;
  }
  size_t Size = Output.size();
  Output.resize(Size + Waiting);
  ssize_t Read = sys::RetryAfterSignal(-1, read, Pipe, &Output[Size], Waiting);
  Output.resize(Size + std::max<ssize_t>(Read, 0));
  if (Output.size() > 3 * KeptBytes)
    dropMiddle();
}

ProcessResult ProcessRunner::Child::finish() {
  std::optional<ExitStatus> Natural;
  if (Leader != 0) {
    Natural = status();
    kill(-Leader, SIGKILL);
    if (!Natural)
      killSession(Leader);
    waitpid(std::exchange(Leader, 0), nullptr, 0);
  }
  if (Pipe >= 0)
    readOutput();
  if (Pipe >= 0)
    close(std::exchange(Pipe, -1));
  if (Output.size() > 2 * KeptBytes)
    dropMiddle();
  if (std::exchange(IsCut, false))
    Output.insert(KeptBytes, "\n[...]\n");
  return {Natural.value_or(ExitStatus{ExitStatus::TimedOut}),
          std::exchange(Output, {}), Product.contents()};
}

std::string ExitStatus::describe() const {
  if (How == Exited)
    return formatv("exit code {0}", Code);
  if (How == Signalled)
    return formatv("signal {0} ({1})", Code, strsignal(Code));
  return "a timeout";
}

ProcessRunner::ProcessRunner() {
  // An inherited SIG_IGN would discard the programs' exit codes.
  signal(SIGCHLD, SIG_DFL);
  sigset_t Held;
  sigemptyset(&Held);
  for (int Signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGVTALRM})
    if (!isIgnored(Signal))
      sigaddset(&Held, Signal);
  sigprocmask(SIG_BLOCK, &Held, &OldMask);
  Signals = signalfd(-1, &Held, SFD_CLOEXEC | SFD_NONBLOCK);
}

ProcessRunner::~ProcessRunner() {
  close(Signals);
  sigprocmask(SIG_SETMASK, &OldMask, nullptr);
  if (Interruption)
    raise(Interruption);
}

/// Returns false if the user wants to stop.
bool ProcessRunner::waitForEvent(MutableArrayRef<Child> Children,
                                 Seconds AtMost) {
  SmallVector<pollfd> Sources;
  for (const Child &Each : Children)
    Sources.push_back({Each.pipe(), POLLIN, 0});
  Sources.push_back({Signals, POLLIN, 0});
  poll(Sources.data(), Sources.size(),
       std::ceil(std::min(AtMost.count(), 1.0) * 1000));
  for (auto [Each, Source] : zip(Children, Sources))
    if (Source.revents != 0)
      Each.readOutput();
  for (signalfd_siginfo Info; read(Signals, &Info, sizeof(Info)) > 0;)
    if (Info.ssi_signo != SIGCHLD)
      Interruption = Info.ssi_signo;
  return !Interruption;
}

Expected<std::vector<ProcessResult>>
ProcessRunner::run(ArrayRef<Invocation> Programs,
                   std::optional<Seconds> Timeout) {
  std::vector<Child> Children(Programs.size());
  for (auto [Each, Program] : zip_equal(Children, Programs))
    if (Error E = Each.start(Program, OldMask))
      return E;

  using Clock = std::chrono::steady_clock;
  Clock::time_point Started = Clock::now();
  while (!all_of(Children, std::mem_fn(&Child::status))) {
    Seconds Left = Timeout.value_or(Seconds(1e9)) - (Clock::now() - Started);
    if (Left <= Seconds(0) || !waitForEvent(Children, Left))
      break;
  }

  std::vector<ProcessResult> Results;
  transform(Children, std::back_inserter(Results), std::mem_fn(&Child::finish));
  if (Interruption)
    return usageError("interrupted");
  return Results;
}

} // namespace mirfix
