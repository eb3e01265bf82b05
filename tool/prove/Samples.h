// Evaluates nodes on a few arbitrary inputs. Nodes that differ on one of them
// need not be sent to the solver, and those that agree on all may be equal. A
// mistake here can only make a proof fail.

#ifndef MIRFIX_TOOL_PROVE_SAMPLES_H
#define MIRFIX_TOOL_PROVE_SAMPLES_H

#include "tool/prove/Graph.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>

namespace mirfix::proof {

class Samples {
public:
  static constexpr unsigned Count = 64;
  using Values = std::array<uint64_t, Count>;

  /// Values near the favourites turn up often.
  explicit Samples(const Graph &G, uint64_t Seed = 0,
                   ArrayRef<uint64_t> Favourites = {})
      : G(G), Seed(Seed), Favourites(Favourites) {}

  /// Its arguments and atoms must have been added.
  void add(Val V);
  /// Gives it any values, whatever its arguments are.
  void addOpen(Val V);
  /// The atoms of C that are then added as open will tend to make it hold.
  void favour(Cond C);

  const Values &operator[](Val V) const { return All[Places.lookup(V)]; }
  /// A bit for each sample.
  uint64_t whereHolds(Cond C);
  uint64_t whereDiffer(Val A, Val B) const;

private:
  Values &append(Val V);
  uint32_t arbitrary(uint64_t Random, unsigned Sample) const;

  const Graph &G;
  const uint64_t Seed;
  const ArrayRef<uint64_t> Favourites;
  /// The first is all zeros.
  std::deque<Values> All{1};
  DenseMap<Val, unsigned> Places;
  DenseMap<unsigned, uint64_t> OfDecisions;
  /// The samples in which an atom should be set, and those in which it should
  /// not.
  DenseMap<Val, std::array<uint64_t, 2>> Wanted;
};

} // namespace mirfix::proof

#endif
