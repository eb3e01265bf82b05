#include "tool/support/Workers.h"

#include "tool/support/Recovery.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace mirfix {
namespace {

constexpr size_t NoTask = SIZE_MAX;

/// What a worker is doing, in memory that its parent shares.
struct Status {
  size_t Task;
  /// Zero if there is none.
  Seconds Timeout;
  char Activity[248];
  /// Why the worker gave up, if it did.
  char Cause[248];
};

/// Precedes each result in a worker's pipe.
struct Header {
  size_t Task, Size;
};

struct Worker {
  pid_t Process = -1;
  int Pipe = -1;
};

struct Outcome {
  /// The task's result, or else why there is none.
  std::string Text;
  bool Failed = false;
};

/// Null outside a worker.
Status *OwnStatus = nullptr;
std::optional<Seconds> OwnTimeout;

/// Reads or writes exactly Size bytes.
template <typename Call, typename Byte>
bool transferAll(Call Transfer, int FD, Byte *Data, size_t Size) {
  while (Size != 0) {
    ssize_t Count = sys::RetryAfterSignal(-1, Transfer, FD, Data, Size);
    if (Count <= 0)
      return false;
    Data += Count;
    Size -= Count;
  }
  return true;
}

class Pool {
public:
  Pool(size_t Count, const TaskOptions &With,
       function_ref<std::string(size_t)> Work)
      : With(With), Work(Work), Results(Count),
        Workers(std::clamp<size_t>(With.Jobs, 1, Count)) {
    assert((With.Order.empty() || With.Order.size() == Count) &&
           "the order must list every task");
    void *Shared = mmap(nullptr, sharedSize(), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (Shared == MAP_FAILED)
      report_bad_alloc_error("no memory to share with the workers");
    Started = new (Shared) std::atomic<size_t>(0);
    Statuses = reinterpret_cast<Status *>(Started + 1);
  }
  Pool(const Pool &) = delete;

  ~Pool() {
    for (size_t I = 0; I < Workers.size(); ++I)
      if (Workers[I].Pipe >= 0)
        reap(I);
    munmap(Started, sharedSize());
  }

  /// Waits a short while at most, and takes the results that have come.
  void advance();

  std::optional<Outcome> &result(size_t Task) { return Results[Task]; }
  size_t finished() const { return Finished; }
  StringRef activity() const { return Statuses[0].Activity; }

private:
  size_t sharedSize() const {
    return sizeof(*Started) + Workers.size() * sizeof(Status);
  }
  size_t takeTask() {
    size_t Next = (*Started)++;
    if (Next >= Results.size())
      return NoTask;
    return With.Order.empty() ? Next : With.Order[Next];
  }
  void finish(size_t Task, Outcome &&Result) {
    assert(!Results[Task] && "a task runs once");
    Results[Task] = std::move(Result);
    ++Finished;
  }

  bool start(size_t Index);
  [[noreturn]] void serve(Status &Own, int Pipe);
  void receive(size_t Index);
  std::string reap(size_t Index);

  const TaskOptions &With;
  function_ref<std::string(size_t)> Work;
  std::vector<std::optional<Outcome>> Results;
  std::vector<Worker> Workers;
  std::atomic<size_t> *Started;
  Status *Statuses;
  size_t Finished = 0;
};

bool Pool::start(size_t Index) {
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return false;
  // With room for a whole result, a worker need not wait for its parent.
  fcntl(Ends[0], F_SETPIPE_SZ, 1 << 20);
  Statuses[Index] = {NoTask};
  pid_t Parent = getpid(), Child = fork();
  if (Child == 0) {
    close(Ends[0]);
    std::signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != Parent)
      _exit(0);
    serve(Statuses[Index], Ends[1]);
  }
  close(Ends[1]);
  if (Child < 0)
    close(Ends[0]);
  else
    Workers[Index] = {Child, Ends[0]};
  return Child > 0;
}

void Pool::serve(Status &Own, int Pipe) {
  OwnStatus = &Own;
  handleFatalErrors(Own.Cause);
  std::signal(SIGVTALRM, SIG_DFL);
  std::optional<Seconds> Timeout = With.Timeout ? With.Timeout : OwnTimeout;
  unsigned Recoveries = countRecoveries();
  while (countRecoveries() == Recoveries && (Own.Task = takeTask()) != NoTask) {
    setActivity("");
    setTimeout(Timeout);
    std::string Output = Work(Own.Task);
    Header Head = {Own.Task, Output.size()};
    if (!transferAll(::write, Pipe, reinterpret_cast<char *>(&Head),
                     sizeof(Head)) ||
        !transferAll(::write, Pipe, Output.data(), Output.size()))
      break;
  }
  _exit(0);
}

std::string describeEnd(const Status &Last, int How) {
  std::string During =
      *Last.Activity ? std::string(" while ") + Last.Activity : "";
  if (*Last.Cause)
    return Last.Cause + During;
  if (!WIFSIGNALED(How))
    return formatv("crashed (exit code {0}){1}", WEXITSTATUS(How), During);
  if (WTERMSIG(How) == SIGVTALRM)
    return formatv("ran out of time after {0:f1} s{1}; --timeout allows more",
                   Last.Timeout.count(), During);
  return formatv("crashed ({0}){1}{2}", strsignal(WTERMSIG(How)), During,
                 WTERMSIG(How) == SIGKILL
                     ? "; the system may have run out of memory"
                     : "");
}

/// Waits for the worker to end, and says how it did.
std::string Pool::reap(size_t Index) {
  Worker Ended = std::exchange(Workers[Index], {});
  close(Ended.Pipe);
  int How = 0;
  sys::RetryAfterSignal(-1, waitpid, Ended.Process, &How, 0);
  // Whoever read our output has gone.
  if (WIFSIGNALED(How) && WTERMSIG(How) == SIGPIPE)
    raise(SIGPIPE);
  return describeEnd(Statuses[Index], How);
}

void Pool::receive(size_t Index) {
  int Pipe = Workers[Index].Pipe;
  Header Head;
  if (transferAll(::read, Pipe, reinterpret_cast<char *>(&Head),
                  sizeof(Head)) &&
      Head.Task < Results.size()) {
    std::string Output(Head.Size, '\0');
    if (transferAll(::read, Pipe, Output.data(), Head.Size))
      return finish(Head.Task, {std::move(Output)});
  }
  std::string Cause = reap(Index);
  size_t Task = Statuses[Index].Task;
  if (Task < Results.size() && !Results[Task])
    finish(Task, {Cause, /*Failed=*/true});
}

void Pool::advance() {
  SmallVector<pollfd, 16> Pipes;
  bool Running = false;
  for (size_t I = 0; I < Workers.size(); ++I) {
    if (Workers[I].Pipe < 0 && *Started < Results.size())
      start(I);
    Running |= Workers[I].Pipe >= 0;
    Pipes.push_back({Workers[I].Pipe, POLLIN, 0});
  }
  if (!Running) {
    std::string Cause = "could not start a worker: " + sys::StrError();
    for (size_t Task = 0; Task < Results.size(); ++Task)
      if (!Results[Task])
        finish(Task, {Cause, /*Failed=*/true});
    return;
  }
  if (poll(Pipes.data(), Pipes.size(), /*timeout=*/100) > 0)
    for (size_t I = 0; I < Pipes.size(); ++I)
      if (Pipes[I].revents != 0)
        receive(I);
}

} // namespace

void detail::runPackedTasks(
    size_t Count, const TaskOptions &With,
    function_ref<std::string(size_t)> Work,
    function_ref<void(size_t, Expected<std::string>)> Done) {
  if (Count == 0)
    return;
  using namespace std::chrono;
  Pool Workers(Count, With, Work);
  auto LastTick = steady_clock::now();
  for (size_t Task = 0; Task < Count; ++Task) {
    while (!Workers.result(Task)) {
      Workers.advance();
      if (With.Tick && steady_clock::now() - LastTick > milliseconds(250)) {
        LastTick = steady_clock::now();
        With.Tick(Workers.finished(), Workers.activity());
      }
    }
    Outcome &Result = *Workers.result(Task);
    if (Result.Failed)
      Done(Task, createStringError(Twine(Result.Text)));
    else
      Done(Task, std::move(Result.Text));
  }
}

void setTimeout(std::optional<Seconds> Timeout) {
  OwnTimeout = Timeout;
  if (!OwnStatus)
    return;
  OwnStatus->Timeout = Timeout.value_or(Seconds(0));
  auto Micro =
      std::chrono::ceil<std::chrono::microseconds>(OwnStatus->Timeout).count();
  itimerval Timer = {{}, {Micro / 1'000'000, Micro % 1'000'000}};
  setitimer(ITIMER_VIRTUAL, &Timer, nullptr);
}

void setActivity(const Twine &Activity) {
  if (!OwnStatus)
    return;
  SmallString<256> Storage;
  StringRef Text =
      Activity.toStringRef(Storage).take_front(sizeof(OwnStatus->Activity) - 1);
  *copy(Text, OwnStatus->Activity) = '\0';
}

unsigned availableCores() {
  return hardware_concurrency().compute_thread_count();
}

} // namespace mirfix
