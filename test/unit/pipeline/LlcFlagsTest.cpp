#include "tool/pipeline/LlcFlags.h"
#include "tool/support/Shell.h"

#include <gtest/gtest.h>

namespace mirfix::llc_flags_test {
namespace {

LlcFlags parse(StringRef Line, std::vector<std::string> *Files = nullptr) {
  std::vector<std::string> Ignored;
  return LlcFlags(cantFail(splitShellWords(Line)), Files ? *Files : Ignored);
}

TEST(LlcFlags, JoinsValuesAndSetsFilesApart) {
  std::vector<std::string> Files;
  LlcFlags Flags = parse("--mcpu gfx900 -mattr -xnack -global-isel %s -o - "
                         "-run-pass a -run-pass=b,c",
                         &Files);
  EXPECT_EQ(Flags.text(), "-mcpu=gfx900 -mattr=-xnack -global-isel -o=- "
                          "-run-pass=a -run-pass=b,c");
  EXPECT_EQ(Files, std::vector<std::string>{"%s"});
  EXPECT_EQ(Flags.value("run-pass"), "a,b,c");
}

TEST(LlcFlags, TheLastUseOfASwitchCounts) {
  EXPECT_TRUE(parse("-a=0 -a").isOn("a"));
  EXPECT_FALSE(parse("-a -a=False").isOn("a"));
  EXPECT_FALSE(parse("-ab").isOn("a"));
}

TEST(LlcFlags, KeepsWhatSteersTheCompiler) {
  for (StringRef Line :
       {"-O0", "-global-isel-abort=2", "-amdgpu-load-store-vectorizer=0",
        "-mattr=+wavefrontsize64,-xnack", "-vgpr-regalloc=basic",
        "-denormal-fp-math-f32=preserve-sign", "-stop-after=greedy,1",
        "-amdgpu-atomic-optimizer-strategy=DPP", "-enable-misched=false"}) {
    LlcFlags Flags = parse(Line);
    EXPECT_TRUE(Flags.dropUnsafe().empty());
    EXPECT_EQ(Flags.text(), Line);
  }
}

TEST(LlcFlags, DropsWhatLoadsOrWrites) {
  for (StringRef Line :
       {"-load=1", "--load a.so", "-load-pass-plugin=a", "-o 1", "-save-stats",
        "-split-dwarf-output=a", "-info-output-file", "-pass-remarks-output=a",
        "-regalloc-evict-interactive-channel-base=a", "-unheard-of=a",
        "-amdgpu-module-splitting-print-module-dotcfg=a", "-amdgpu-new=../a",
        "-print-changed=diff", "-view-isel-dags", "-passes=dot-cfg",
        "-x86-lvi-load-opt-plugin=a", "-crash-diagnostics-dir=a"}) {
    LlcFlags Flags = parse(Line);
    Flags.dropUnsafe();
    EXPECT_EQ(Flags.text(), "") << Line.str();
  }
}

TEST(LlcFlags, SplitsPassesOutsideBrackets) {
  EXPECT_EQ(splitPassList("a,function(b,c),d<e,f>"),
            (std::vector<std::string>{"a", "function(b,c)", "d<e,f>"}));
}

TEST(LlcFlags, QuotesForLit) {
  EXPECT_EQ(quoteForLit({"grep", "%1 = a", "", "--in=%s", "%s"}),
            "grep '%%1 = a' '' --in=%s %s");
}

} // namespace
} // namespace mirfix::llc_flags_test
