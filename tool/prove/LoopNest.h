// The order in which a proof goes through a program's blocks: each after its
// predecessors, and a loop as a whole in the place of its header.

#ifndef MIRFIX_TOOL_PROVE_LOOPNEST_H
#define MIRFIX_TOOL_PROVE_LOOPNEST_H

#include "tool/interpreter/Program.h"

namespace mirfix::proof {

struct LoopNest {
  struct Loop {
    /// Its header, its own blocks, and the headers of the loops directly in it.
    std::vector<unsigned> Blocks;
    /// The blocks outside it that it, or a loop in it, branches to.
    SmallVector<unsigned, 2> Exits;
  };

  /// As Loop::Blocks, for the function.
  std::vector<unsigned> Outermost;
  std::map<unsigned, Loop> ByHeader;
  /// By block, those that the entry leads to.
  std::vector<SmallVector<unsigned, 2>> Predecessors;
  /// If set, why a proof can't follow the loops. The rest is then empty.
  StringRef Obstacle;
};

LoopNest findLoops(const Program &P);

} // namespace mirfix::proof

#endif
