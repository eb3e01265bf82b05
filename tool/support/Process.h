// Runs outside programs side by side, with no shell and with a time limit, and
// leaves none of their children behind.

#ifndef MIRFIX_TOOL_SUPPORT_PROCESS_H
#define MIRFIX_TOOL_SUPPORT_PROCESS_H

#include "passes/support/LLVM.h"
#include "tool/support/Seconds.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace mirfix {

struct Invocation {
  /// The program's path, then its arguments.
  std::vector<std::string> Words;
  /// Whether standard error joins standard output, or is discarded.
  bool KeepsErrors = true;
  /// Of a longer output, this many bytes are kept from each end.
  size_t KeptBytes = 1 << 20;
  /// If set, this is standard input, and standard output is kept whole and
  /// apart. Both are files in memory, so nothing is left to remove.
  std::optional<StringRef> Input;
};

struct ExitStatus {
  enum { Exited, Signalled, TimedOut } How = TimedOut;
  /// The exit code or the signal.
  int Code = 0;

  bool succeeded() const { return How == Exited && Code == 0; }
  std::string describe() const;
};

struct ProcessResult {
  ExitStatus Status;
  std::string Output;
  /// Standard output, if there was an Input.
  std::string Product;
};

/// While a runner exists, Ctrl-C and its kin are held back. They end the
/// programs at once, and this process when the runner is destroyed, so that the
/// caller can remove its temporary files in between.
class ProcessRunner {
public:
  ProcessRunner();
  ProcessRunner(const ProcessRunner &) = delete;
  ~ProcessRunner();

  /// Starts all the programs and waits until each has ended or run out of time.
  Expected<std::vector<ProcessResult>> run(ArrayRef<Invocation> Programs,
                                           std::optional<Seconds> Timeout);

private:
  class Child;
  bool waitForEvent(MutableArrayRef<Child> Children, Seconds AtMost);

  sigset_t OldMask;
  /// Delivers the signals that are held back.
  int Signals;
  int Interruption = 0;
};

} // namespace mirfix

#endif
