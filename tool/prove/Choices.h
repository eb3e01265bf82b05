// Picks values for what the first version leaves undefined.
//
// The second version must match some behaviour of the first, whatever its own
// undefined values are. So those are symbols, and each use of an undefined
// value in the first version may be given any value at all. Nothing here can
// make a proof wrong. The pick that makes it succeed is what the second version
// had at the same use.

#ifndef MIRFIX_TOOL_PROVE_CHOICES_H
#define MIRFIX_TOOL_PROVE_CHOICES_H

#include "tool/prove/Graph.h"

#include "llvm/ADT/DenseMap.h"

namespace mirfix::proof {

class Choices {
public:
  struct Use {
    Val Holds;
    Cond Care;
    /// Tends to be the same for the same use in both versions.
    uint64_t Key;
    /// The value must be the same in all lanes.
    bool IsScalar;
  };

  explicit Choices(Graph &G) : G(G) {}

  /// Whether uses of the value are of interest here.
  bool mayBeUndefined(Val V) const {
    return G.isUndefined(V) || G[V].Is == Form::Merge;
  }
  /// In either version.
  bool hasUndefinedArm(Val V, Cond Care);
  /// For the second version.
  void note(const Use &Made);
  /// For the first. The result is defined everywhere.
  Val pick(const Use &Made);
  /// The uses so far belong to another part of the function.
  void forget();

private:
  struct Queue {
    SmallVector<Val, 2> Values;
    unsigned Next = 0;
  };

  Val pickWhole(const Use &Made);

  Graph &G;
  DenseMap<uint64_t, Queue> JunkByKey;
  /// With the number of arms that are no junk.
  DenseMap<Val, SmallVector<std::pair<Use, unsigned>, 2>> MergesByArm;
};

} // namespace mirfix::proof

#endif
