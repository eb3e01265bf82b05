// Runs the passes in random orders on generated functions, and has the verifier
// and the validator judge the results. What is proved is run as well. For a
// longer or another round:
//
//   MIRFIX_FUNCTIONS=100000 MIRFIX_SEED=2 build/mirfix-unit-tests
//       --gtest_filter='PassProperty.*'

#include "passes/PassTable.h"
#include "test/unit/property/Generator.h"
#include "test/unit/validate/CrossCheck.h"
#include "tool/pipeline/Pipeline.h"
#include "tool/shortcuts/Install.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cstdlib>
#include <iostream>
#include <map>

namespace pass_property_test {

using namespace mirfix;
using namespace mirfix::property;

namespace {

/// Functions share a file because each reading has a fixed cost.
constexpr size_t MostFunctionsInFile = 20;
constexpr size_t MostSteps = 80;
/// Left to itself, the validator keeps trying to reach code that cannot run.
constexpr unsigned RunsEach = 24;

/// Names and features.
constexpr std::pair<StringRef, StringRef> Gpus[] = {
    {"gfx600", ""},
    {"gfx803", ""},
    {"gfx900", ""},
    {"gfx908", ""},
    {"gfx90a", ""},
    {"gfx942", ""},
    {"gfx1010", ""},
    {"gfx1010", "+wavefrontsize64"},
    {"gfx1030", ""},
    {"gfx1030", "+wavefrontsize64"},
    {"gfx1100", "+real-true16"},
    {"gfx1100", "-real-true16,+wavefrontsize64"},
    {"gfx1200", "-real-true16"},
    {"gfx1200", "+real-true16,+wavefrontsize64"}};

/// What a round has seen.
struct Tally {
  std::map<std::string, size_t> Rewrites, Verdicts;
};

uint64_t fromEnvironment(const char *Name, uint64_t Default) {
  const char *Value = std::getenv(Name);
  return Value ? std::stoull(Value) : Default;
}

/// Up to Most elements. A failing case shrinks by leaving some out.
template <typename T> rc::Gen<std::vector<T>> upTo(size_t Most, rc::Gen<T> Of) {
  return rc::gen::resize(Most,
                         rc::gen::container<std::vector<T>>(
                             rc::gen::resize(rc::kNominalSize, std::move(Of))));
}

rc::Gen<Recipe> anyRecipe() {
  rc::Gen<uint32_t> Seed = rc::gen::noShrink(rc::gen::arbitrary<uint32_t>());
  return rc::gen::pair(Seed, upTo(MostSteps, Seed));
}

rc::Gen<std::vector<std::string>> anyPasses() {
  std::vector<std::string> Names;
  for (const RewritePass *Pass : rewritePasses())
    Names.push_back(Pass->Help.Name.str());
  return upTo(8, rc::gen::elementOf(Names));
}

std::string rewrite(const std::string &Text, StringRef Passes, Tally &Seen) {
  MirFile File("test.mir", Text);
  Expected<PipelineResult> Result =
      runPipeline(File, cantFail(parsePipeline(Passes)), {.VerifyEach = true});
  if (!Result)
    RC_FAIL("-passes=" + Passes.str() + ": " + toString(Result.takeError()) +
            "\n" + Text);
  for (const Rewrite &Made : Result->Rewrites)
    ++Seen.Rewrites[Made.Pass];
  return applyEdits(Text, Result->Edits);
}

/// Reading the new text also runs the machine verifier on it.
void requireSameBehaviour(const TestGpu &Target, const std::string &Old,
                          const std::string &New, Tally &Seen) {
  ParsedMir Before(Old, Target.Name, Target.Features);
  ParsedMir After(New, Target.Name, Target.Features);
  for (auto [B, A] :
       zip_equal(Before.Parsed.functions(), After.Parsed.functions())) {
    Snapshot Was = snapshotOf(Before, B), Is = snapshotOf(After, A);
    CrossCheck Both(Was, Is, {.Runs = RunsEach});
    Verdict Result = Both.combined();
    // A few runs reach most changes. The rest get as many as users do.
    if (Result.Is == Verdict::Unknown)
      Result = validate(Was, Is, {.Method = ValidateMethod::Runs});
    ++Seen.Verdicts[Result.name().str()];
    if (Result.Is == Verdict::Differs)
      RC_FAIL(join_items("\n", Result.text(), "Before:", Old, "After:", New));
  }
}

void checkOneFile(Tally &Seen) {
  auto [Name, Features] = Gpus[*rc::gen::noShrink(rc::gen::resize(
      rc::kNominalSize, rc::gen::inRange<size_t>(0, std::size(Gpus))))];
  TestGpu Target(Name, Features);
  std::string Input =
      generateFile(Target, *upTo(MostFunctionsInFile, anyRecipe()));
  std::vector<std::string> Passes = *anyPasses();

  std::string Output =
      Passes.empty() ? Input : rewrite(Input, join(Passes, ","), Seen);
  std::string Clean = rewrite(Output, "cleanup", Seen);
  Tally Uncounted;
  if (Output != Input)
    requireSameBehaviour(Target, Input, Output, Uncounted);
  requireSameBehaviour(Target, Output, Clean, Seen);

  std::string Again = rewrite(Clean, "cleanup", Uncounted);
  if (Again != Clean)
    RC_FAIL("A second cleanup changes\n" + Clean + "into\n" + Again);
}

} // namespace

TEST(PassProperty, RandomOrdersVerifyAgreeAndSettle) {
  // Without them, most of a long round would go into setting up parsers.
  if (std::getenv("MIRFIX_FUNCTIONS"))
    installShortcuts();
  rc::detail::TestParams Round;
  Round.seed = fromEnvironment("MIRFIX_SEED", 1);
  Round.maxSuccess =
      fromEnvironment("MIRFIX_FUNCTIONS", 900) / (MostFunctionsInFile / 2);
  Tally Seen;
  rc::detail::TestResult Result = rc::detail::checkTestable(
      [&] { checkOneFile(Seen); }, rc::detail::TestMetadata(), Round);
  if (!Result.is<rc::detail::SuccessResult>()) {
    rc::detail::printResultMessage(Result, std::cerr);
    FAIL();
  }

  for (const auto &Counts : {Seen.Rewrites, Seen.Verdicts})
    for (const auto &[Name, Count] : Counts)
      std::cout << Name << ": " << Count << "\n";
  // The round shows little unless every pass fires and the validator can judge.
  for (const RewritePass *Pass : rewritePasses())
    EXPECT_TRUE(Pass->isCleanup() ||
                Seen.Rewrites.contains(Pass->Help.Name.str()))
        << Pass->Help.Name.str() << " never fired";
  size_t Passed = Seen.Verdicts["proved"] + Seen.Verdicts["agrees"];
  EXPECT_LE(19 * Seen.Verdicts["unknown"], Passed + Seen.Verdicts["identical"]);
  EXPECT_GT(Seen.Verdicts["proved"], 4 * Seen.Verdicts["agrees"]);
}

} // namespace pass_property_test
