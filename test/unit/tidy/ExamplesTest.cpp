// Keeps the example of each text pass true, in --explain and in the manual.

#include "tool/pipeline/Pipeline.h"
#include "tool/tidy/TextPass.h"

#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

namespace tidy_examples_test {

using namespace mirfix;

TEST(TidyExamples, EachPassMakesItsAfterOfItsBefore) {
  for (const TextPass *Pass : textPasses()) {
    if (!Pass->Run)
      continue;
    const PassHelp &Help = Pass->Help;
    MirFile File("example.mir", Help.Before);
    Expected<PipelineResult> Result =
        runPipeline(File, cantFail(parsePipeline(Help.Name)),
                    {.Target = {.Flags = {.CPU = "gfx1030"}}});
    ASSERT_TRUE(bool(Result)) << toString(Result.takeError());
    EXPECT_NE(Help.Before, Help.After);
    EXPECT_EQ(applyEdits(Help.Before, Result->Edits), Help.After.str());
  }
}

TEST(TidyExamples, TheManualShowsEach) {
  auto Page = MemoryBuffer::getFile(MIRFIX_SOURCE_DIR "/docs/tidy.md");
  ASSERT_TRUE(bool(Page));
  for (const TextPass *Pass : textPasses())
    for (StringRef Example : {Pass->Help.Before, Pass->Help.After})
      EXPECT_TRUE((*Page)->getBuffer().contains(Example)) << Example.str();
}

} // namespace tidy_examples_test
