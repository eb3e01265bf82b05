#include "tool/syntax/MirFile.h"

#include "tool/syntax/BodyText.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

namespace mir_file_test {

using namespace mirfix;

TEST(MirFile, FindsTheDocuments) {
  MirFile File("f.mir", "\xEF\xBB\xBF# top\n--- |\n  ; IR\n...\n"
                        "---\nname: 'it''s' # note\nbody: |\n  bb.0:\n# after\n"
                        "---\n# nothing\n...\n"
                        "name: \"b\\x41\"\r\n...");
  EXPECT_EQ(File.preamble(), "\xEF\xBB\xBF# top\n");
  EXPECT_EQ(File.ir(), "  ; IR\n");
  ASSERT_EQ(File.functions().size(), 2U);
  EXPECT_EQ(File.functions()[0].Name, "it's");
  EXPECT_EQ(File.functions()[0].Body, "  bb.0:\n");
  EXPECT_EQ(File.functions()[1].Name, "bA");
  EXPECT_EQ(File.functionAt(File.text().size() - 1), &File.functions()[1]);
  EXPECT_EQ(File.functionAt(10), nullptr);
}

TEST(MirFile, ReadsListsInEveryStyle) {
  for (StringRef Text :
       {"stack:\n  - { id: 0,\n      stack-id: x }\n  - { stack-id: x, id: '1' "
        "}\n",
        "stack:\n- id: 0 # id: 5\n  size: 4\n- name: 'id: 6'\n  id: 1\n",
        "stack: [ {id: 0}, # }\n  {id: 1} ]\n"}) {
    std::vector<Field> Fields = splitFields(Text);
    ASSERT_EQ(Fields.size(), 1U);
    std::string Ids;
    for (StringRef Entry : splitEntries(Fields[0]))
      Ids += entryValue(Entry, "id");
    EXPECT_EQ(Ids, "01") << Text.str();
  }
}

TEST(BodyText, SplitsStatementsThatShareALine) {
  std::vector<StringRef> Texts;
  for (const Statement &S : splitStatements(
           "bb.0 (%ir-block.\"a:b\"): BUNDLE { A &\";{\" /* ; */ ; c\r\n}\n"))
    Texts.push_back(S.Text);
  EXPECT_EQ(join(Texts, "|"),
            "bb.0 (%ir-block.\"a:b\"):|BUNDLE|A &\";{\" /* ; */|; c|}");
}

TEST(BodyText, SplitsAnInstruction) {
  InstrText Parts = splitInstruction(
      "%0:_(<2 x s16>), dead $scc  = nsw exact OP shufflemask(0, 1), &\"a=,\", "
      "mmra !1, debug-location !DILocation(line: 1, scope: !2) :: (load (s8)), "
      "(store (s8))");
  EXPECT_EQ(join(Parts.Operands, "|"),
            "%0:_(<2 x s16>)|dead $scc|shufflemask(0, 1)|&\"a=,\"");
  EXPECT_EQ(Parts.NumDefs, 2U);
  EXPECT_EQ(Parts.Flags, "nsw exact");
  EXPECT_EQ(Parts.Opcode, "OP");
  EXPECT_EQ(Parts.Extras.size(), 2U);
  EXPECT_EQ(Parts.Memory, "(load (s8)), (store (s8))");
}

TEST(BodyText, FindsReferencesOutsideStringsAndComments) {
  std::vector<StringRef> Ids;
  forEachReference("%1.sub0, %a-b:c, %bb.2.x, %subreg.sub0, &\"%9\", %ir.\"p "
                   "q\", !4 ; %8\n%stack.5",
                   [&](Reference Ref) { Ids.push_back(Ref.Id); });
  EXPECT_EQ(join(Ids, "|"), "1|a-b|2|\"p q\"|4|5");
}

} // namespace mir_file_test
