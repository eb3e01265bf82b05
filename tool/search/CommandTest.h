// The tests that run an outside command on a file that holds the candidate.

#ifndef MIRFIX_TOOL_SEARCH_COMMANDTEST_H
#define MIRFIX_TOOL_SEARCH_COMMANDTEST_H

#include "tool/search/Test.h"

#include <memory>

namespace mirfix {

struct TestCommand {
  /// A program's path, or words with a shell's quoting. `{}` in a word stands
  /// for the candidate's path, which is otherwise the last argument.
  std::string Line;
  /// Further arguments, passed as they are.
  std::vector<std::string> Arguments;
  /// The input's path. Candidates get its file name, in a temporary folder.
  std::string InputPath;
  std::optional<Seconds> Timeout;
  /// More than one is safe only if the command writes to no fixed path.
  unsigned Jobs = 1;

  /// Line, split, followed by Arguments. There is at least a program.
  Expected<std::vector<std::string>> words() const;
  /// The same, as they are for a candidate with this path.
  Expected<std::vector<std::string>> wordsFor(StringRef Path) const;
};

/// A text passes if the command exits with 0.
Expected<std::unique_ptr<Test>> createSuccessTest(const TestCommand &Command);

/// A text passes if the command fails as it did on the first text tested.
Expected<std::unique_ptr<Test>> createCrashTest(const TestCommand &Command);

} // namespace mirfix

#endif
