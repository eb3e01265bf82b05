// Limits a proof by a count of its work, so that no result depends on a clock.

#ifndef MIRFIX_TOOL_PROVE_BUDGET_H
#define MIRFIX_TOOL_PROVE_BUDGET_H

#include <cstdint>

namespace mirfix::proof {

/// Once it is spent, operations return at once with meaningless results, and
/// nothing counts as proved.
class Budget {
public:
  explicit Budget(int64_t Units) : Left(Units) {}

  /// Returns whether any is left.
  bool spend(int64_t Units = 1) { return (Left -= Units) >= 0; }
  void spendAll() { Left = -1; }
  int64_t left() const { return Left; }
  bool isSpent() const { return Left < 0; }

private:
  int64_t Left;
};

/// Counts one level of a recursion, which must not overflow the stack.
class Descent {
public:
  explicit Descent(unsigned &Depth) : Depth(++Depth) {}
  ~Descent() { --Depth; }

  bool isTooDeep() const { return Depth > 2000; }

private:
  unsigned &Depth;
};

} // namespace mirfix::proof

#endif
