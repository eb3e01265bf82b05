// Finds a large set of changes under which a test still passes, in few runs of
// the test. The result does not depend on how many runs are made at once.

#ifndef MIRFIX_TOOL_SEARCH_SEARCH_H
#define MIRFIX_TOOL_SEARCH_SEARCH_H

#include "tool/search/Test.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace mirfix {

/// What the caller expects. It only decides where the search starts.
enum class Expectation { MostChangesPass, MostChangesFail };

struct SearchOptions {
  Expectation Start = Expectation::MostChangesPass;
  /// The search stops when this many changes in a row have been rejected.
  unsigned MaxRejections = UINT_MAX;
};

/// A text, or nothing if the changes don't give a valid one.
using Candidate = std::optional<std::string>;

/// Makes just these changes. An error ends the search.
using BuildCandidate =
    function_ref<Expected<Candidate>(const BitVector &Changes)>;

/// Told of each text that passes with more changes than the one before.
using AcceptCandidate = function_ref<Error(StringRef Text)>;

/// Goes through Count changes in order and keeps each under which the test
/// passes, together with those kept before it. Returns the ones kept. The text
/// with no change is taken to pass.
///
/// It takes one run when all pass, and about log2(Count) for each that fails.
Expected<BitVector> searchChanges(unsigned Count, Test &T, BuildCandidate Build,
                                  AcceptCandidate Accept = nullptr,
                                  SearchOptions With = {});

} // namespace mirfix

#endif
