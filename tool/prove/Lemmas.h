// Asks the solver small questions: whether two nodes are equal, given only the
// part of the graph between them and what they share. A question costs as much
// as a whole proof, so samples first weed out those whose answer is no.

#ifndef MIRFIX_TOOL_PROVE_LEMMAS_H
#define MIRFIX_TOOL_PROVE_LEMMAS_H

#include "tool/prove/Samples.h"
#include "tool/prove/Solver.h"

namespace mirfix::proof {

class Lemmas {
public:
  explicit Lemmas(Graph &G) : G(G), OfAll(G) {}

  /// False means that nothing is known.
  bool areEqual(Val Old, Val New, Cond Care);
  bool areEqual(Cond Old, Cond New, Cond Care) {
    Val Was = G.truth(Old);
    return areEqual(Was, G.truth(New), Care);
  }
  bool agreeInSamples(Val Old, Val New, Cond Care);

  /// Notes a result of the second version.
  void offer(Val New);
  /// A few results of the second version that may be equal to one of the first,
  /// unless that is one of them itself.
  SmallVector<Val> findLookalikes(Val Old);
  void take(Val New) { IsTaken[New] = true; }

  Solver Asks;

private:
  /// A part of the graph.
  struct Window {
    /// From the oldest to the newest, and whether each is left open.
    std::vector<std::pair<Val, bool>> Nodes;
    Cond Care;
    /// A larger one would say no more.
    bool IsComplete = true;
  };

  Window windowFor(Val Old, Val New, Cond Care, unsigned MostShared);
  bool differInSamples(const Window &In, Val Old, Val New);
  Solver::Question questionFor(const Window &In, Val Old, Val New) const;
  Samples &sampled();
  uint64_t fingerprintOf(Val V);

  Graph &G;
  Samples OfAll;
  Val NumSampled = Undefined;
  /// Its keys are the results of the second version.
  DenseMap<Val, bool> IsTaken;
  DenseMap<uint64_t, SmallVector<Val, 2>> ByFingerprint;
  /// Questions that are not answered yes cost the most, and gain nothing.
  unsigned FailuresLeft = 4, QuestionsLeft = 100;
};

} // namespace mirfix::proof

#endif
