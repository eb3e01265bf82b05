// Keeps the example of each rewriting pass true, in --explain and the manual.

#include "passes/PassTable.h"
#include "test/unit/passes/PassCheck.h"

#include "llvm/Support/MemoryBuffer.h"

namespace passes_examples_test {

using namespace mirfix;

TEST(PassExamples, EachPassMakesItsAfterOfItsBefore) {
  for (const RewritePass *Pass : rewritePasses()) {
    const PassHelp &Help = Pass->Help;
    EXPECT_NE(Help.Before, Help.After);
    EXPECT_TRUE(PassCheck{Help.Name}
                    .with("stack:\n  - { id: 0, size: 4 }\n")
                    .turns(Help.Before, Help.After))
        << Help.Name.str();
  }
}

TEST(PassExamples, TheManualSaysWhatExplainDoes) {
  auto Page = MemoryBuffer::getFile(MIRFIX_SOURCE_DIR "/docs/passes.md");
  ASSERT_TRUE(bool(Page));
  for (const RewritePass *Pass : rewritePasses())
    for (StringRef Part :
         {Pass->Help.Description, Pass->Help.Before, Pass->Help.After})
      EXPECT_TRUE((*Page)->getBuffer().contains(Part)) << Part.str();
}

} // namespace passes_examples_test
