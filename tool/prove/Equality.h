// Decides whether a value of the first version and one of the second are equal
// where it matters, when they are not the same node. It goes down both as long
// as they have the same shape, and splits the cases of a choice.

#ifndef MIRFIX_TOOL_PROVE_EQUALITY_H
#define MIRFIX_TOOL_PROVE_EQUALITY_H

#include "tool/prove/Normaliser.h"

namespace mirfix::proof {

class Lemmas;

class Equality {
public:
  /// If there is a Deeper, it gets the questions that are left over.
  Equality(Graph &G, Normaliser &Rules, Lemmas *Deeper)
      : G(G), Rules(Rules), Deeper(Deeper) {}

  /// False means that nothing is known. Care implies Path, which is the same in
  /// all lanes.
  bool holds(Val Old, Val New, Cond Care, Cond Path, unsigned Width = 32);
  bool holds(Cond Old, Cond New, Cond Care, Cond Path);
  /// For pairs that are unlikely to be equal. It looks no deeper than their
  /// choices, unless they agree in the solver's samples.
  bool holdsPlainly(Val Old, Val New, Cond Care, Cond Path);
  /// Where they differ, as a condition.
  Cond whereUnequal(Val Old, Val New, Cond Care, unsigned Width = 32);

  /// Where they come from different values by the same operations. It is a
  /// simpler condition than the last, and does not imply it.
  Cond whereUnequalBegins(Val Old, Val New, Cond Care);

  /// A choice that was made before a loop can't take a value from inside it.
  void fixChoices() { FirstOpenChoice = G.size(); }

private:
  struct Known {
    Cond Proved = Never, Failed = Never;
  };

  bool same(Val Old, Val New, Cond Care);
  bool same(Cond Old, Cond New, Cond Care);
  bool sameChoice(Val Old, Val New, Cond Care);
  bool sameShape(const Expr &Old, const Expr &New, Cond Care);
  bool haveSameArms(Val Old, Val New, Cond Care);
  bool bind(Val Choice, Val To);

  Graph &G;
  Normaliser &Rules;
  Lemmas *Deeper;
  /// Of the question at hand. What looks at other lanes must agree on all of
  /// it.
  Cond Scope = Always;
  DenseMap<std::pair<Val, Val>, Known> Answers;
  DenseMap<Val, Val> Bound;
  Val FirstOpenChoice = 0;
  unsigned Depth = 0;
};

} // namespace mirfix::proof

#endif
