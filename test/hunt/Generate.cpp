// Usage: mirfix-generate GPU SEED
// Prints one of the property test's functions for scripts/hunt, with RUN lines
// that compile it on from instruction selection.

#include "test/unit/property/Generator.h"
#include "tool/mir/Target.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <random>

using namespace mirfix;

int main(int Argc, const char **Argv) {
  unsigned Seed = 0;
  if (Argc != 3 || !isKnownGpu(Argv[1]) || !to_integer(Argv[2], Seed)) {
    errs() << "usage: mirfix-generate GPU SEED\n";
    return 2;
  }
  std::mt19937 Random(Seed);
  property::Recipe Recipe = {Random(), std::vector<uint32_t>(Random() % 60)};
  std::ranges::generate(Recipe.second, std::ref(Random));
  std::string Text =
      property::generateFile({Argv[1]}, Recipe, property::Consumer::Llc);
  // Selection would have set these.
  Text.insert(Text.find("body:"),
              "machineFunctionInfo:\n"
              "  isEntryFunction: true\n"
              "  scratchRSrcReg: '$sgpr96_sgpr97_sgpr98_sgpr99'\n"
              "  stackPtrOffsetReg: '$sgpr32'\n"
              "  argumentInfo:\n"
              "    privateSegmentWaveByteOffset: { reg: '$sgpr15' }\n");

  for (StringRef Level : {"-O0", "-O2"})
    outs() << "# RUN: llc -mtriple=amdgcn -mcpu=" << Argv[1] << " " << Level
           << " -start-before=finalize-isel -o - %s\n";
  outs() << StringRef(Text).split('\n').second;
}
