#include "tool/mir/Target.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace target_test {

using namespace mirfix;

static std::string targets(const std::string &Text,
                           const TargetChoice &Choice = {}) {
  std::string All;
  for (const auto &[Triple, CPU, Features] :
       findTargets(MirFile("", Text), Choice))
    All += formatv("[{0} {1} {2}]", Triple, CPU, Features);
  return All;
}

static const std::string IR =
    "--- |\n  ; target triple = \"r600\"\n"
    "  target triple = \"amdgcn-amd-amdpal\"\n"
    "  attributes #0 = { \"target-cpu\"=\"gfx908\" }\n...\n";

TEST(Target, FlagsThenRunLinesThenIRThenDefaults) {
  std::string Run = "# RUN: llc -mtriple=amdgcn-- -mcpu=gfx906 %s\n";
  TargetChoice Configured = {{}, {"amdgcn-mesa-mesa3d", "gfx1030", "+xnack"}};
  EXPECT_EQ(targets(Run + IR, {{"amdgcn-amd-amdhsa", "gfx90a"}}),
            "[amdgcn-amd-amdhsa gfx90a ]");
  EXPECT_EQ(targets(Run + IR, Configured), "[amdgcn-- gfx906 ]");
  EXPECT_EQ(targets(IR, Configured), "[amdgcn-amd-amdpal gfx908 ]");
  EXPECT_EQ(targets("", Configured), "[amdgcn-mesa-mesa3d gfx1030 +xnack]");
  EXPECT_EQ(targets(""), "[amdgcn gfx900 ]");
}

TEST(Target, ReadsEachLlcCall) {
  EXPECT_EQ(
      targets("# RUN: not --crash llc -march=amdgcn --mcpu gfx1010 \\\n"
              "# RUN:   -mattr=+a -mattr='-b' %s | llvm-mc -mcpu=gfx1100\n"
              "# RUN: llc -mcpu=gfx900 %s | /bin/llc-22 -march=r600\n"
              "# RUN: llc -mcpu=gfx900 -O0 %s\n"),
      "[amdgcn gfx1010 +a,-b][amdgcn gfx900 ][r600  ]");
}

TEST(Target, ARunLineWithoutAGpuMeansTheGenericOne) {
  EXPECT_EQ(targets("# RUN: llc -mtriple=amdgcn %s\n"), "[amdgcn  ]");
}

TEST(Target, TheFlagPicksOneGpuAndKeepsItsWaveSize) {
  std::string Runs =
      "# RUN: llc -mcpu=gfx1100 -mattr=+real-true16,+wavefrontsize64\n"
      "# RUN: llc -mcpu=gfx1010 -mattr=+cumode\n";
  EXPECT_EQ(targets(Runs, {{"", "gfx1010"}}), "[amdgcn gfx1010 +cumode]");
  EXPECT_EQ(targets(Runs, {{"", "gfx1030"}}),
            "[amdgcn gfx1030 +wavefrontsize64][amdgcn gfx1030 ]");
  EXPECT_EQ(targets(Runs, {{"", "gfx900"}}), "[amdgcn gfx900 ]");
}

TEST(Target, Gfx6ToGfx12AreSupported) {
  for (StringRef CPU :
       {"gfx900", "gfx90a", "gfx950", "gfx1036", "gfx10-3-generic", "",
        "generic", "fiji", "gfx1100", "gfx1201"})
    EXPECT_TRUE(isSupportedGpu(CPU)) << CPU.str();
  for (StringRef CPU : {"gfx1250", "gfx1251", "gfx9"})
    EXPECT_FALSE(isSupportedGpu(CPU)) << CPU.str();
}

} // namespace target_test
