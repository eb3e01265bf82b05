// What the main command and each subcommand implement, and how they declare
// their options. Only Command.cpp sees CLI11, which is slow to compile.

#ifndef MIRFIX_TOOL_COMMANDS_COMMAND_H
#define MIRFIX_TOOL_COMMANDS_COMMAND_H

#include "tool/commands/Reporter.h"
#include "tool/mir/Target.h"
#include "tool/support/Workers.h"

#include <memory>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
} // namespace CLI

namespace mirfix {

struct ValidateOptions;

/// Name is spelled without dashes. Users may write one dash or two, and `=` or
/// a space before the value. Meta stands for the value in --help. A variable
/// keeps its value unless the option is given.
class Options {
public:
  explicit Options(CLI::App &App) : App(App) {}

  void flag(StringRef Name, bool &Value, StringRef Help);
  /// T is std::string, unsigned, uint64_t or double, or std::optional of one.
  template <typename T>
  void value(StringRef Name, StringRef Meta, T &Value, StringRef Help);
  /// May be given many times, with one value each time.
  void repeated(StringRef Name, StringRef Meta,
                std::vector<std::string> &Values, StringRef Help);
  /// A required argument.
  void positional(StringRef Meta, std::string &Value, StringRef Help);
  /// All the remaining arguments.
  void positionals(StringRef Meta, std::vector<std::string> &Values,
                   StringRef Help);
  /// The arguments after `--`, which are otherwise positional.
  void trailing(std::vector<std::string> &Values, StringRef Help);

  /// -mtriple, -mcpu and -mattr. A GPU that LLVM does not know is refused.
  void target(GpuTarget &Flags);
  /// -j. Sets Jobs to the number of cores first.
  void jobs(unsigned &Jobs);
  /// -j, for a command that must know whether it was given.
  void jobs(std::optional<unsigned> &Jobs);
  /// --seed and --runs.
  void validator(ValidateOptions &With);
  /// --timeout, in seconds.
  void timeout(std::optional<Seconds> &Timeout, StringRef Help);
  /// --output-format, which sets the format of the command's Reporter.
  void outputFormat(StringRef Help);

  /// The lists given to positionals() and trailing(), if any.
  std::vector<std::string> *Rest = nullptr, *Trailing = nullptr;

private:
  CLI::App &App;
};

class Command {
public:
  virtual ~Command() = default;
  virtual void addOptions(Options &O) = 0;
  /// An error is reported, and makes the exit code 2.
  virtual Expected<ExitCode> run(Reporter &Out) = 0;
};

/// A row in Main.cpp's table.
struct CommandInfo {
  /// Empty for the main command.
  StringRef Name;
  StringRef Summary;
  std::unique_ptr<Command> (*Make)();
};

/// Picks the command that the arguments name, reads its options and runs it.
ExitCode runCommandLine(ArrayRef<CommandInfo> Commands,
                        ArrayRef<const char *> Arguments);

} // namespace mirfix

#endif
