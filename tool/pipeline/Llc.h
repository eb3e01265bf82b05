// The user's own llc, which runs as another program. It reads from and writes
// to files in memory, so a run that is cut short leaves nothing behind.

#ifndef MIRFIX_TOOL_PIPELINE_LLC_H
#define MIRFIX_TOOL_PIPELINE_LLC_H

#include "tool/pipeline/LlcFlags.h"
#include "tool/support/Diagnostic.h"
#include "tool/support/Process.h"

namespace mirfix {

struct LlcInput {
  /// For messages.
  StringRef Path;
  /// MIR, IR or bitcode.
  StringRef Bytes;
  bool IsMir = false;
};

struct LlcRun {
  ExitStatus Status;
  /// Standard output and standard error.
  std::string Output, Messages;
  /// What -debug-pass=Arguments listed. It is not part of Messages.
  std::vector<std::string> Listing;

  bool succeeded() const { return Status.succeeded(); }
  bool timedOut() const { return Status.How == ExitStatus::TimedOut; }
  /// Whether llc itself broke, as opposed to refusing its input or its flags.
  bool crashed() const;
  /// The function that it was compiling when it crashed, if it said.
  std::string crashedFunction() const;
};

class Llc {
public:
  /// A bare name is looked up on PATH.
  static Expected<Llc> find(StringRef Name);
  /// `llc` if its MIR can be read, or else that of the version we link.
  static Expected<Llc> findDefault();

  /// As the user would type it.
  StringRef name() const { return Name; }
  StringRef path() const { return Path; }
  /// The major version, if it states one. This takes a run.
  std::optional<unsigned> version() const;

  /// Makes the runs, up to Jobs at a time. An error means that llc could not be
  /// started, or that the user wants to stop.
  Expected<std::vector<LlcRun>>
  runEach(ArrayRef<LlcFlags> Calls, const LlcInput &Input, unsigned Jobs) const;
  Expected<LlcRun> run(const LlcFlags &Flags, const LlcInput &Input) const;
  /// What a run prints. A run that fails gives failure().
  Expected<std::string> output(const LlcFlags &Flags,
                               const LlcInput &Input) const;

  /// Says why a run failed, at the line of the input that llc named.
  Error failure(const LlcRun &Run, const LlcInput &Input) const;

  /// The time that passes before a run is ended.
  Seconds Timeout{60};

private:
  Llc(std::string Name, std::string Path)
      : Name(std::move(Name)), Path(std::move(Path)) {}

  std::string Name, Path;
};

/// Makes llc's own MIR readable by llc. No line moves.
std::string repairedForLlc(StringRef Mir);

/// As llvm-reduce does, keeps the programs that we start from symbolizing their
/// stack and dumping core. Both take far longer than the crash.
void makeCrashesCheap();

} // namespace mirfix

#endif
