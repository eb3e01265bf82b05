// Finds the blocks in which writes from some blocks meet others: their iterated
// dominance frontier. The frontiers themselves are not stored, because those of
// a nest of loops take room in proportion to the square of its depth.
//
// An edge leads into the frontier of a block X if it starts in a block that X
// dominates, and X does not dominate the immediate dominator of its end. The
// first is a range of edges, and the second a comparison with X's index, so a
// tree of minima finds each such edge in logarithmic time.

#ifndef MIRFIX_PASSES_ANALYSIS_JOINFINDER_H
#define MIRFIX_PASSES_ANALYSIS_JOINFINDER_H

#include "passes/analysis/ProgramOrder.h"

namespace mirfix {

/// Blocks go by their index in the ProgramOrder.
class JoinFinder {
public:
  explicit JoinFinder(const ProgramOrder &Order);

  /// Stands for the start of the function, which dominates the entry block.
  static constexpr int Start = -1;

  /// The joins of these blocks that Root strictly dominates. Root must dominate
  /// the blocks too, and must not be later than in the last call.
  SmallVector<unsigned, 16> find(ArrayRef<unsigned> Blocks, int Root);

private:
  struct Edge {
    unsigned To;
    int Dominator;
  };
  static constexpr int Absent = std::numeric_limits<int>::max();

  void set(unsigned Leaf, int Key);
  void takeEdgesFrom(unsigned Node, int X);

  const ProgramOrder &Order;
  /// In the order of their sources, less those from an immediate dominator.
  std::vector<Edge> Edges;
  std::vector<unsigned> FirstEdge;
  /// The edges that are not in the tree yet, by ascending dominator, and those
  /// that the current call has taken out.
  std::vector<unsigned> Waiting, Taken;
  /// Node I has the children 2I and 2I+1, and the edges are the second half.
  std::vector<int> Least;
  std::vector<bool> IsJoin;
};

} // namespace mirfix

#endif
