// The wall around the SMT solver. Questions go in as SMT-LIB text, and nothing
// else in the program knows which solver answers them.

#ifndef MIRFIX_TOOL_PROVE_SOLVER_H
#define MIRFIX_TOOL_PROVE_SOLVER_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace mirfix::proof {

/// The library is loaded by the first question. Without it, nothing is known.
/// Answers depend only on the questions that this object has been asked.
class Solver {
public:
  struct Question {
    /// Declarations and assertions, about bit vectors and functions of them.
    std::string Text;
    /// The bit vectors whose values are wanted, if there is a solution.
    std::vector<std::string> Wanted;
  };
  struct Answer {
    enum Kind : uint8_t { Impossible, Possible, NotKnown } Is = NotKnown;
    std::vector<uint64_t> Values;
  };

  Solver() = default;
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  ~Solver();

  /// The limit is in the solver's own count of its work.
  Answer ask(const Question &Asked, unsigned WorkLimit);

private:
  std::string send(const std::string &Commands);

  void *Context = nullptr;
};

} // namespace mirfix::proof

#endif
