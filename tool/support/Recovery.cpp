#include "tool/support/Recovery.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/ManagedStatic.h"

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mirfix {
namespace {

/// Sends standard error to a file in memory for as long as it lives.
class CapturedStderr {
public:
  CapturedStderr() { dup2(Capture, STDERR_FILENO); }
  CapturedStderr(const CapturedStderr &) = delete;
  ~CapturedStderr() {
    dup2(Saved, STDERR_FILENO);
    close(Saved);
    close(Capture);
  }

  std::string text() const {
    std::string Text(std::max<off_t>(lseek(Capture, 0, SEEK_CUR), 0), '\0');
    Text.resize(
        std::max<ssize_t>(pread(Capture, Text.data(), Text.size(), 0), 0));
    return Text;
  }

private:
  int Saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
  int Capture = memfd_create("stderr", MFD_CLOEXEC);
};

std::string FatalError;

void leaveRecoverableWork(void *, const char *Reason, bool) {
  FatalError = StringRef(Reason).trim().str();
  if (CrashRecoveryContext *Context = CrashRecoveryContext::GetCurrent())
    Context->HandleExit(1);
  dprintf(STDERR_FILENO, "gcn-mirfix: error: %s\n", FatalError.c_str());
  _exit(2);
}

} // namespace

std::optional<Failure> runRecoverably(function_ref<void()> Work) {
  [[maybe_unused]] static const bool Installed =
      (install_fatal_error_handler(leaveRecoverableWork), true);
  CrashRecoveryContext::Enable();
  CapturedStderr Stderr;
  CrashRecoveryContext Context;
  if (Context.RunSafely(Work))
    return std::nullopt;

  // The machine verifier may still hold its global lock, on which a worker
  // forked later would wait for ever. This makes LLVM create it anew.
  llvm_shutdown();
  std::string Cause = std::exchange(FatalError, "");
  if (Cause.empty())
    Cause = std::string("crashed (") + strsignal(Context.RetCode - 128) + ")";
  return Failure{Cause, Stderr.text()};
}

} // namespace mirfix
