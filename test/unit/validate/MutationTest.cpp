// Measures how many planted faults the validator finds in compiler output, or
// proves harmless. None that a run shows may be proved.
// MIRFIX_MUTATE may list MIR files, separated by colons, to use in place of the
// test's own; each fault that escapes is then printed.

#include "test/unit/validate/CrossCheck.h"
#include "test/unit/validate/Mutator.h"
#include "test/unit/validate/Tools.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace mutation_test {

using namespace mirfix;

namespace {

constexpr StringLiteral FaultNames[] = {
    "Another register", "An immediate plus one", "One bit of an immediate",
    "Another opcode", "A deletion"};

constexpr unsigned NumKinds = Verdict::Unknown + 1;

struct Tally {
  /// By Fault, then by Verdict::Kind.
  unsigned Counts[std::size(FaultNames)][NumKinds] = {};
  unsigned FoundByRuns = 0;
  bool ShowsEscapes;
  uint64_t NextSeed = 0;

  void addFile(std::string Text);
};

void Tally::addFile(std::string Text) {
  std::string Gpu = findTargets(MirFile("", Text))[0].CPU;
  ParsedMir Parsed(std::move(Text), Gpu);
  for (const ParsedFunction &Function : Parsed.Parsed.functions()) {
    Snapshot Before = takeSnapshot(Function.MF);
    Mutator Faults(Function.MF, ++NextSeed);
    Fault Immediate = NextSeed % 2 ? Fault::Increment : Fault::BitFlip;
    for (Fault Kind :
         {Fault::Register, Immediate, Fault::Opcode, Fault::Deletion})
      Faults.plant(Kind, [&](StringRef Was, StringRef Is) {
        // The solver takes most of the time, so the quick round gives it a
        // sample.
        CrossCheck Both(Before, takeSnapshot(Function.MF),
                        {.UsesSolver = ShowsEscapes || NextSeed % 4 == 0});
        const Verdict &Result = Both.combined();
        FoundByRuns += Both.ByRuns.Is == Verdict::Differs;
        ++Counts[static_cast<unsigned>(Kind)][Result.Is];
        if (Both.isContradiction() ||
            (ShowsEscapes && Result.Is != Verdict::Differs))
          outs() << Function.Text.Name << ": " << Result.text() << "\n  - "
                 << Was << "\n  + " << Is << '\n';
      });
  }
}

} // namespace

TEST(Mutation, MostFaultsAreFound) {
  const char *Files = std::getenv("MIRFIX_MUTATE");
  Tally Found{.ShowsEscapes = Files != nullptr};
  if (Files) {
    for (StringRef Path : split(StringRef(Files), ':'))
      Found.addFile(contentsOf(Path.str()));
  } else {
    std::string IR = runLLVMTool(
        "llvm-extract",
        {"--recursive",
         "-rfunc=^_Z[0-9]+(mad_sat|mul_hi|rotate|sinpi|exp|fmod)[fdijlm]+$",
         Libclc});
    for (const char *Stop :
         {"-stop-after=finalize-isel", "-stop-before=prologepilog"})
      Found.addFile(runLLVMTool("llc", {"-mcpu=gfx900", Stop}, IR));
  }

  auto Print = [](StringRef Name, ArrayRef<unsigned> Counts) {
    unsigned Planted = std::accumulate(Counts.begin(), Counts.end(), 0U),
             Harmless = Counts[Verdict::Proved] + Counts[Verdict::Identical];
    outs() << formatv("| {0} | {1} | {2} | {3} | {4} | {5} | {6:P1} |\n", Name,
                      Planted, Counts[Verdict::Differs], Harmless,
                      Counts[Verdict::Agrees], Counts[Verdict::Unknown],
                      double(Counts[Verdict::Differs] + Harmless) / Planted);
    return Planted;
  };
  unsigned All[NumKinds] = {};
  for (auto [Name, Counts] : zip(FaultNames, Found.Counts)) {
    Print(Name, Counts);
    for (auto [Sum, Count] : zip(All, Counts))
      Sum += Count;
  }
  unsigned Planted = Print("All", All), Caught = Found.FoundByRuns;
  outs() << formatv("Runs alone found {0:P1}.\n", double(Caught) / Planted);
  outs().flush();
  ASSERT_GE(Planted, 100U);
  // Most of the rest do not change behaviour.
  EXPECT_GE(Caught * 100, Planted * 85);
}

} // namespace mutation_test
