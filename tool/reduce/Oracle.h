// A reduction asks the oracle about each change that it could make, and makes
// those that the oracle agrees to. The search decides the answers.

#ifndef MIRFIX_TOOL_REDUCE_ORACLE_H
#define MIRFIX_TOOL_REDUCE_ORACLE_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace mirfix {

class Oracle {
public:
  /// Agrees to everything.
  Oracle() = default;
  /// Gives these answers in turn, and then refuses.
  explicit Oracle(const BitVector &Answers) : Answers(&Answers) {}

  bool agrees() {
    unsigned Index = Questions++;
    bool Answer = !Answers || (Index < Answers->size() && Answers->test(Index));
    Agreements += Answer;
    return Answer;
  }

  /// Asks about each change in turn. Listing the changes before making any
  /// keeps the questions the same whatever the answers are.
  template <typename List> List choose(const List &Changes) {
    List Chosen;
    for (const auto &Change : Changes)
      if (agrees())
        Chosen.push_back(Change);
    return Chosen;
  }

  unsigned questions() const { return Questions; }
  unsigned agreements() const { return Agreements; }

private:
  const BitVector *Answers = nullptr;
  unsigned Questions = 0, Agreements = 0;
};

} // namespace mirfix

#endif
