// Tells the user how far a reduction has come, on standard error.

#ifndef MIRFIX_TOOL_REDUCE_PROGRESS_H
#define MIRFIX_TOOL_REDUCE_PROGRESS_H

#include "tool/search/Test.h"

#include <chrono>

namespace mirfix {

class ReductionProgress {
public:
  /// Without KeepsLines, nothing that is printed stays.
  explicit ReductionProgress(const Test &T, bool KeepsLines = true)
      : T(T), KeepsLines(KeepsLines) {}
  ReductionProgress(const ReductionProgress &) = delete;
  ~ReductionProgress();

  void setText(StringRef Text);
  size_t instructions() const { return Instructions; }

  /// Overwrites the last line on a terminal, and elsewhere prints nothing.
  void show(StringRef Step) const;

  /// Prints a line that stays.
  void log(StringRef Step) const;

private:
  std::string line(StringRef Step) const;

  const Test &T;
  bool KeepsLines;
  size_t Lines = 0, Instructions = 0;
  std::chrono::steady_clock::time_point Started =
      std::chrono::steady_clock::now();
};

} // namespace mirfix

#endif
