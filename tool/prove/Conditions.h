// Conditions as reduced ordered binary decision diagrams. Two that are the same
// function of their variables are the same edge, so the algebra of lane masks
// and of paths needs no rules.

#ifndef MIRFIX_TOOL_PROVE_CONDITIONS_H
#define MIRFIX_TOOL_PROVE_CONDITIONS_H

#include "passes/support/LLVM.h"
#include "tool/prove/Budget.h"

#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace mirfix::proof {

/// Something that holds or not in each lane.
struct Cond {
  /// Twice the number of a decision, plus 1 to negate it.
  uint32_t Edge = 0;

  constexpr Cond operator~() const { return {Edge ^ 1}; }
  bool isNegated() const { return Edge & 1; }
  bool isConstant() const { return Edge < 2; }
  unsigned decision() const { return Edge / 2; }
  bool operator==(const Cond &) const = default;
};

constexpr Cond Always{0}, Never{1};

class Conditions {
public:
  /// Variables are numbered from 1, and the newest is tested first. Adding a
  /// new test to a long condition therefore takes one step.
  struct Decision {
    uint32_t Variable;
    Cond IfSet, IfClear;
    /// All its variables are the same in every lane.
    bool IsUniform;
  };

  explicit Conditions(Budget &Work);

  /// Each step of a program earns credit for more work.
  void noteStep();

  Cond newVariable(bool IsUniform);
  Cond variable(unsigned Number) { return decide(Number, Always, Never); }

  Cond both(Cond A, Cond B) {
    return A == B || B == Always                 ? A
           : A == Always                         ? B
           : A == ~B || A == Never || B == Never ? Never
                                                 : conjoin(A, B);
  }
  Cond either(Cond A, Cond B) { return ~both(~A, ~B); }
  Cond choose(Cond Test, Cond IfSet, Cond IfClear) {
    return IfSet == IfClear ? IfSet
                            : either(both(Test, IfSet), both(~Test, IfClear));
  }
  Cond differ(Cond A, Cond B) { return choose(A, ~B, B); }
  /// These two make no new condition, and stop at the first case that tells.
  bool overlap(Cond A, Cond B) {
    return A != Never && B != Never && A != ~B &&
           (A == Always || B == Always || A == B || findOverlap(A, B));
  }
  bool implies(Cond A, Cond B) { return !overlap(A, ~B); }

  /// A condition of few variables that holds in On and not in Off, which
  /// exclude each other.
  Cond between(Cond On, Cond Off);
  /// Equal to C where Care holds. Conditions that agree there give one result.
  Cond simplify(Cond C, Cond Care) {
    return between(both(C, Care), both(~C, Care));
  }
  /// The strongest condition that C implies and that is the same in all lanes.
  Cond uniformPart(Cond C);
  Cond assign(Cond C, unsigned Variable, bool To);
  /// From the newest to the oldest.
  SmallVector<unsigned> variablesOf(Cond C);

  bool isUniform(Cond C) const { return Decisions[C.decision()].IsUniform; }
  /// Decision 0 is Always. The others refer only to earlier ones.
  const Decision &operator[](unsigned Number) const {
    return Decisions[Number];
  }
  unsigned size() const { return Decisions.size(); }

private:
  enum Task : uint32_t {
    NoTask,
    Conjoin,
    Overlap,
    Between,
    Assign,
    UniformPart
  };
  struct Answer {
    Task Asked = NoTask;
    uint32_t A, B;
    Cond Is;
  };

  Cond conjoin(Cond A, Cond B);
  bool findOverlap(Cond A, Cond B);
  Cond decide(unsigned Variable, Cond IfSet, Cond IfClear);
  unsigned firstVariable(Cond C) const {
    return Decisions[C.decision()].Variable;
  }
  std::pair<Cond, Cond> branches(Cond C, unsigned Variable) const;
  bool spend(int64_t Units);
  uint32_t &placeOf(const Decision &D);
  template <typename Body>
  Cond remembered(Task Asked, uint32_t A, uint32_t B, Body Compute);

  Budget &Work;
  /// How much of the budget may go at once.
  const int64_t MostCredit;
  int64_t Credit = MostCredit;
  std::vector<Decision> Decisions;
  std::vector<bool> UniformVariables;
  /// Open addressing, over the numbers of the decisions.
  std::vector<uint32_t> Table;
  /// A new answer replaces the one in its place.
  std::vector<Answer> Answers;
  unsigned Depth = 0;
};

} // namespace mirfix::proof

#endif
