// Usage: mirfix-generate GPU SEED
// Prints one of the property test's functions for scripts/hunt, with RUN lines
// that compile it on from the stage that it is in.

#include "test/unit/property/Generator.h"
#include "tool/mir/ParsedFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"

#include <random>

using namespace mirfix;

static StringRef startFlag(const MachineFunctionProperties &Form) {
  if (Form.hasNoVRegs())
    return "-start-before=si-fix-vgpr-copies";
  return Form.hasIsSSA() ? "-start-after=finalize-isel"
                         : "-start-after=twoaddressinstruction";
}

int main(int Argc, const char **Argv) {
  unsigned Seed = 0;
  if (Argc != 3 || !isKnownGpu(Argv[1]) || !to_integer(Argv[2], Seed)) {
    errs() << "usage: mirfix-generate GPU SEED\n";
    return 2;
  }
  std::mt19937 Random(Seed);
  std::string Text;
  // LLVM's passes overlook what a bundle with no BUNDLE header reads.
  while (Text.empty() || StringRef(Text).contains(" {\n")) {
    property::Recipe Recipe = {Random(), std::vector<uint32_t>(Random() % 60)};
    std::ranges::generate(Recipe.second, std::ref(Random));
    Text = property::generateFile({Argv[1]}, Recipe);
  }

  MirFile File("generated.mir", Text);
  ParsedFile Parsed =
      ExitOnError()(ParsedFile::parse(File, findTargets(File).front()));
  for (StringRef Level : {"-O0", "-O2"})
    outs() << "# RUN: llc -mtriple=amdgcn -mcpu=" << Argv[1] << " " << Level
           << " " << startFlag(Parsed.functions().front().MF.getProperties())
           << " -o - %s\n";
  outs() << StringRef(Text).split('\n').second;
}
