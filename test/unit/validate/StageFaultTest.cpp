// Measures how many faults of the late passes the validator finds, in the
// kernels of test/unit/run. With MIRFIX_ALL_STAGES it takes five GPUs and more
// faults, and prints each that escapes.

#include "test/unit/validate/CrossCheck.h"
#include "test/unit/validate/Mutator.h"
#include "test/unit/validate/StageFaults.h"
#include "test/unit/validate/Tools.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace stage_fault_test {

using namespace mirfix;

namespace {

struct Tally {
  unsigned Planted = 0, Differ = 0, Unknown = 0;
};

struct Planter {
  bool IsFull = std::getenv("MIRFIX_ALL_STAGES") != nullptr;
  std::vector<Tally> Tallies{stageFaults().size()};
  std::mt19937 Random{1};

  void addFile(std::string Text, const std::string &Gpu);
};

void Planter::addFile(std::string Text, const std::string &Gpu) {
  ParsedMir Parsed(std::move(Text), Gpu);
  for (const ParsedFunction &Function : Parsed.Parsed.functions()) {
    Snapshot Before = takeSnapshot(Function.MF);
    std::vector<MachineInstr *> Reached = findReached(Function.MF);
    for (auto [Kind, Count] : zip(stageFaults(), Tallies)) {
      auto Targets =
          filter_to_vector(Reached, [&Kind = Kind](MachineInstr *MI) {
            return Kind.Suits(*MI);
          });
      std::ranges::shuffle(Targets, Random);
      for (MachineInstr *MI : ArrayRef(Targets).take_front(IsFull ? 3 : 1)) {
        std::string Was = textOf(*MI);
        Kind.Plant(*MI, [&, &Kind = Kind, &Count = Count] {
          Verdict Result = CrossCheck(Before, takeSnapshot(Function.MF)).ByRuns;
          ++Count.Planted;
          Count.Differ += Result.Is == Verdict::Differs;
          Count.Unknown += Result.Is == Verdict::Unknown;
          if (IsFull && Result.Is != Verdict::Differs)
            outs() << Kind.Name << " in " << Function.Text.Name << " for "
                   << Gpu << ": " << Result.text() << "\n  " << Was << '\n';
        });
      }
    }
  }
}

} // namespace

TEST(StageFaults, MostOfEachKindAreFound) {
  Planter Faults;
  std::vector<std::string> Gpus = {"gfx900", "gfx942", "gfx1030", "gfx1100",
                                   "gfx1200"};
  Gpus.resize(Faults.IsFull ? Gpus.size() : 1);
  for (const std::string &Gpu : Gpus) {
    std::string Source = MIRFIX_SOURCE_DIR "/test/unit/run/Inputs/kernels.cl";
    std::string IR = runLLVMTool(
        "clang", {"-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-w", "-O2",
                  "-c", "-emit-llvm", "-nogpulib", "--target=amdgcn-amd-amdhsa",
                  "-mcpu=" + Gpu, Source, "-o", "-"});
    // The functions that the kernels call have frames of their own.
    IR = runLLVMTool(
        "opt",
        {"-passes=internalize,globaldce", "-internalize-public-api-list=[!_]*"},
        IR);
    auto Add = [&](const std::string &Level, const std::string &Pass) {
      Faults.addFile(runLLVMTool("llc",
                                 {"-mcpu=" + Gpu, Level, "-enable-ipra=false",
                                  "-stop-after=" + Pass},
                                 IR),
                     Gpu);
    };
    Add("-O2", "finalize-isel");
    Add("-O2", "branch-relaxation");
    Add("-O0", "si-fix-vgpr-copies");
    for (const char *Pass : {"finalize-isel", "branch-relaxation"})
      if (Faults.IsFull)
        Add("-O0", Pass);
  }
  for (auto [Kind, Count] : zip(stageFaults(), Faults.Tallies)) {
    outs() << formatv("| {0} | {1} | {2} | {3} | {4:P1} |\n", Kind.Name,
                      Count.Planted, Count.Differ, Count.Unknown,
                      double(Count.Differ) / Count.Planted);
    EXPECT_GT(Count.Planted, 0U) << Kind.Name.str();
    // The sample has only a few faults of some kinds.
    EXPECT_GE(Count.Differ * 10, Count.Planted * (Faults.IsFull ? 9 : 8))
        << Kind.Name.str();
  }
  outs().flush();
}

} // namespace stage_fault_test
