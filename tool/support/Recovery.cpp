#include "tool/support/Recovery.h"

#include "tool/support/ExitCode.h"
#include "tool/support/MemoryFile.h"
#include "tool/support/Temporary.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/ManagedStatic.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <new>
#include <unistd.h>

namespace mirfix {
namespace {

/// Where standard error went before it was captured.
int RealStderr = STDERR_FILENO;
MutableArrayRef<char> SharedCause;
std::string FatalError;
unsigned Recoveries = 0;

/// Sends standard error to a file in memory for as long as it lives.
class CapturedStderr {
public:
  CapturedStderr() {
    if (Capture.create() == 0)
      dup2(Capture.descriptor(), STDERR_FILENO);
    if (RealStderr == STDERR_FILENO)
      RealStderr = Saved;
  }
  CapturedStderr(const CapturedStderr &) = delete;
  ~CapturedStderr() {
    dup2(Saved, STDERR_FILENO);
    if (RealStderr == Saved)
      RealStderr = STDERR_FILENO;
    close(Saved);
  }

  std::string text() const { return Capture.contents(); }

private:
  int Saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
  MemoryFile Capture;
};

/// Allocates nothing.
[[noreturn]] void endProcess(StringRef Cause) {
  TemporaryPath::removeAll();
  if (SharedCause.empty())
    dprintf(RealStderr, "gcn-mirfix: error: %.*s\n", int(Cause.size()),
            Cause.data());
  else
    *copy(Cause.take_front(SharedCause.size() - 1), SharedCause.data()) = '\0';
  _exit(static_cast<int>(ExitCode::Failed));
}

void onFatalError(void *, const char *Reason, bool) {
  FatalError = StringRef(Reason).trim().str();
  if (CrashRecoveryContext *Context = CrashRecoveryContext::GetCurrent())
    Context->HandleExit(1);
  endProcess(StringRef(FatalError).split('\n').first);
}

constexpr StringLiteral LackOfMemory = "ran out of memory";

/// This is never recovered from, or it would pass for a fault in the input.
void onLackOfMemory() { endProcess(LackOfMemory); }

void installHandlers() {
  static bool Installed = false;
  if (std::exchange(Installed, true))
    return;
  install_fatal_error_handler(onFatalError);
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { onLackOfMemory(); });
  std::set_new_handler(onLackOfMemory);
}

} // namespace

void handleFatalErrors(MutableArrayRef<char> CauseBuffer) {
  // Passing the limit on file size should be an error, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  SharedCause = CauseBuffer;
  installHandlers();
}

bool isLackOfMemory(StringRef Cause) { return Cause.starts_with(LackOfMemory); }

unsigned countRecoveries() { return Recoveries; }

std::optional<Failure> runRecoverably(function_ref<void()> Work,
                                      std::optional<unsigned> StackBytes) {
  installHandlers();
  CrashRecoveryContext::Enable();
  CapturedStderr Stderr;
  CrashRecoveryContext Context;
  if (StackBytes ? Context.RunSafelyOnNewStack(Work, *StackBytes)
                 : Context.RunSafely(Work))
    return std::nullopt;

  ++Recoveries;
  // The machine verifier may still hold its global lock, on which a worker
  // forked later would wait for ever. This makes LLVM create it anew.
  llvm_shutdown();
  std::string Cause = std::exchange(FatalError, "");
  if (Cause.empty())
    Cause = std::string("crashed (") + strsignal(Context.RetCode - 128) + ")";
  return Failure{Cause, Stderr.text()};
}

} // namespace mirfix
