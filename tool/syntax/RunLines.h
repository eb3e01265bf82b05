// The commands in a file's RUN lines, as lit would run them.

#ifndef MIRFIX_TOOL_SYNTAX_RUNLINES_H
#define MIRFIX_TOOL_SYNTAX_RUNLINES_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mirfix {

/// One command of a pipeline or list in a RUN line. Continued lines are joined,
/// and the names from `DEFINE:` and `REDEFINE:` lines are replaced. lit's own
/// substitutions, such as `%s`, stay.
struct ShellCommand {
  /// The `RUN:` that it follows, as a slice of the text.
  StringRef Place;
  /// Unquoted, and without redirections. Wrappers such as `not` come first.
  std::vector<std::string> Words;

  /// Whether a word names this program, in any folder.
  bool runs(StringRef Program) const;
};

std::vector<ShellCommand> runCommands(StringRef Text);

/// A command that runs llc.
struct LlcCall {
  StringRef Place;
  /// The words after the program's name.
  std::vector<std::string> Arguments;

  /// What each `-Name=VALUE` or `-Name VALUE` gives, with one dash or two.
  SmallVector<StringRef, 1> values(StringRef Name) const;
  /// The last of those values, or an empty string.
  StringRef value(StringRef Name) const;
  /// Whether it runs no pass: `-run-pass=none`.
  bool onlyReads() const;
};

std::vector<LlcCall> llcCalls(StringRef Text);

/// Whether an llc call does more than read the file, so that the instructions
/// are what the file tests.
bool isRegressionTest(StringRef Text);

} // namespace mirfix

#endif
