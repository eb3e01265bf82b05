// Usage: mirfix-generate GPU SEED
// Prints one of the property test's functions for scripts/hunt, with RUN lines
// that compile it on from instruction selection.

#include "test/unit/property/Generator.h"
#include "tool/mir/ParsedFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFunction.h"

#include <random>

using namespace mirfix;

/// The generator's later forms lack what llc's earlier passes would have set
/// up, such as the stack pointer. And LLVM's passes overlook what a bundle with
/// no BUNDLE header reads.
static bool suitsLlc(StringRef Text) {
  MirFile File("generated.mir", Text);
  ParsedFile Parsed =
      ExitOnError()(ParsedFile::parse(File, findTargets(File).front()));
  const auto &Form = Parsed.functions().front().MF.getProperties();
  return Form.hasIsSSA() && !Form.hasNoVRegs() && !Text.contains(" {\n");
}

int main(int Argc, const char **Argv) {
  unsigned Seed = 0;
  if (Argc != 3 || !isKnownGpu(Argv[1]) || !to_integer(Argv[2], Seed)) {
    errs() << "usage: mirfix-generate GPU SEED\n";
    return 2;
  }
  std::mt19937 Random(Seed);
  std::string Text;
  do {
    property::Recipe Recipe = {Random(), std::vector<uint32_t>(Random() % 60)};
    std::ranges::generate(Recipe.second, std::ref(Random));
    Text = property::generateFile({Argv[1]}, Recipe);
  } while (!suitsLlc(Text));
  // Selection would have set these.
  Text.insert(Text.find("body:"),
              "machineFunctionInfo:\n"
              "  scratchRSrcReg: '$sgpr96_sgpr97_sgpr98_sgpr99'\n"
              "  frameOffsetReg: '$sgpr33'\n"
              "  stackPtrOffsetReg: '$sgpr32'\n");
  if (StringRef(Text).contains("SI_CALL"))
    Text.insert(Text.find("body:"),
                "frameInfo: { hasCalls: true, adjustsStack: true }\n");

  for (StringRef Level : {"-O0", "-O2"})
    outs() << "# RUN: llc -mtriple=amdgcn -mcpu=" << Argv[1] << " " << Level
           << " -start-before=finalize-isel -o - %s\n";
  outs() << StringRef(Text).split('\n').second;
}
