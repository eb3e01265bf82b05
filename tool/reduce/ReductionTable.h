// The reductions by name, in the order in which the reducer tries them.

#ifndef MIRFIX_TOOL_REDUCE_REDUCTIONTABLE_H
#define MIRFIX_TOOL_REDUCE_REDUCTIONTABLE_H

#include "tool/reduce/reductions/Reductions.h"
#include "tool/search/Search.h"

#include <variant>

namespace mirfix {

struct TextPass;

struct Reduction {
  /// For the progress line.
  StringRef Name;
  std::variant<TextReduction *, FunctionReduction *, const TextPass *> Run;
  /// What to expect the first time. Later, most changes have failed before.
  Expectation FirstExpectation = Expectation::MostChangesPass;
};

/// From coarse to fine. They are repeated until none makes progress.
ArrayRef<Reduction> repeatedReductions();

/// These make a result that is not as small, but fit to be a test. They run
/// once.
ArrayRef<Reduction> reviewReductions();

/// These run once, at the end.
ArrayRef<Reduction> finalReductions();

} // namespace mirfix

#endif
