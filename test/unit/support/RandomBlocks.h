// Random control flow, with loops of every kind and blocks that can't be
// reached.

#ifndef MIRFIX_TEST_UNIT_SUPPORT_RANDOMBLOCKS_H
#define MIRFIX_TEST_UNIT_SUPPORT_RANDOMBLOCKS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <random>
#include <string>

namespace mirfix {

/// A function's body. Fill gives the instructions at the start of each block.
inline std::string
randomBlocks(std::mt19937 &Random, unsigned Count,
             llvm::function_ref<std::string(unsigned Block)> Fill) {
  std::string Body;
  for (unsigned Block = 0; Block + 1 < Count; ++Block) {
    Body += "bb." + std::to_string(Block) + ":\n" + Fill(Block);
    std::string Target = "%bb." + std::to_string(1 + Random() % (Count - 1));
    if (unsigned Kind = Random() % 8; Kind == 0)
      Body += "S_BRANCH " + Target + "\n";
    else if (Kind < 5)
      Body += "S_CBRANCH_SCC1 " + Target + ", implicit undef $scc\n";
  }
  return Body + "bb." + std::to_string(Count - 1) + ":\n" + Fill(Count - 1) +
         "S_ENDPGM 0\n";
}

} // namespace mirfix

#endif
