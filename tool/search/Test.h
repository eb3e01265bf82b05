// The yes-or-no question that a search asks about each candidate text. No text
// is asked about twice.

#ifndef MIRFIX_TOOL_SEARCH_TEST_H
#define MIRFIX_TOOL_SEARCH_TEST_H

#include "tool/support/Diagnostic.h"
#include "tool/support/Process.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace mirfix {

class Test {
public:
  /// Jobs is how many texts may be tested at once. With no Timeout, the first
  /// run has no limit and the others a multiple of its time, so the unchanged
  /// input should be tested first.
  explicit Test(unsigned Jobs, std::optional<Seconds> Timeout = std::nullopt)
      : Jobs(std::max(Jobs, 1U)), Timeout(Timeout) {}
  virtual ~Test() = default;

  /// The position of the first of the texts that passes, if any does. An error
  /// means that the test could not be run at all.
  Expected<std::optional<size_t>> firstPassing(ArrayRef<StringRef> Texts);

  Expected<bool> passes(StringRef Text);

  /// Runs the test even if it has judged this text before.
  Expected<bool> passesAgain(StringRef Text);

  /// What the test looks for, if it worked that out from the first text.
  virtual std::string describeGoal() const { return {}; }

  /// An error that gives the cause, and then says how the latest run ended.
  Error errorAfterRun(StringRef Path, const Twine &Cause) const;

  unsigned jobs() const { return Jobs; }
  unsigned runs() const { return Runs; }

protected:
  std::optional<Seconds> timeout() const { return Timeout; }

  /// Tests the texts at the same time, and says which of them pass.
  virtual Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) = 0;

  /// How the latest run ended, and what it printed.
  Diagnostic LastRun;

private:
  using Hash = std::pair<uint64_t, uint64_t>;

  unsigned Jobs, Runs = 0;
  std::optional<Seconds> Timeout;
  DenseMap<Hash, bool> Verdicts;
};

} // namespace mirfix

#endif
