#include "tool/support/TextEdit.h"

#include "tool/support/Recovery.h"

#include <gtest/gtest.h>
#include <random>

namespace text_edit_test {

using namespace mirfix;

static EditList randomEdits(std::mt19937 &Random, size_t Size, char Fill) {
  EditList Edits;
  for (size_t At = Random() % 4; At <= Size; At += Random() % 4) {
    size_t Length = std::min<size_t>(Random() % 4, Size - At);
    Edits.push_back({At, Length, std::string(Random() % 3, Fill)});
    At += Length;
  }
  return Edits;
}

TEST(TextEdit, ComposingDoesWhatBothListsDo) {
  std::mt19937 Random(1);
  const std::string Text = "abcdefghijklmnopqrst";
  for (int Round = 0; Round < 2000; ++Round) {
    EditList First = randomEdits(Random, Text.size(), '1');
    std::string Middle = applyEdits(Text, First);
    EditList Second = randomEdits(Random, Middle.size(), '2');
    ASSERT_EQ(applyEdits(Text, composeEdits(First, Middle, Second)),
              applyEdits(Middle, Second));
  }
}

TEST(TextEdit, ComposingKeepsDistantEditsApart) {
  EditList Both = composeEdits({{1, 1, "BB"}}, "aBBcde", {{5, 1, "E"}});
  EXPECT_EQ(Both, (EditList{{1, 1, "BB"}, {4, 1, "E"}}));
}

TEST(TextEdit, SortingKeepsInsertionsInOrderAndDropsInnerEdits) {
  EditList Edits = {
      {2, 1, "inner"}, {1, 1, "inner"}, {1, 3, "_"}, {1, 0, "1"}, {1, 0, "2"}};
  dropCoveredEdits(Edits);
  EXPECT_EQ(applyEdits("abcde", Edits), "a12_e");
}

TEST(TextEdit, SortingMergesEditsThatAgree) {
  EditList Edits = {
      {5, 1, "F"}, {2, 2, ""}, {1, 2, ""}, {5, 1, "F"}, {2, 1, ""}};
  sortEdits(Edits);
  EXPECT_EQ(Edits, (EditList{{1, 3, ""}, {5, 1, "F"}}));
}

TEST(TextEdit, SortingRefusesAnyOtherOverlap) {
  auto Fails = [](void (*Sort)(EditList &), EditList Edits) {
    return runRecoverably([&] { Sort(Edits); }).has_value();
  };
  EXPECT_TRUE(Fails(sortEdits, {{1, 3, ""}, {2, 0, "inserted"}}));
  EXPECT_TRUE(Fails(sortEdits, {{1, 3, "a"}, {1, 3, "b"}}));
  EXPECT_TRUE(Fails(sortEdits, {{1, 3, "a"}, {2, 1, ""}}));
  EXPECT_TRUE(Fails(dropCoveredEdits, {{1, 3, "a"}, {3, 2, "b"}}));
}

TEST(TextEdit, OffsetsMapBack) {
  EditList Edits = {{1, 2, "XYZ"}, {4, 1, ""}}; // abcdef -> aXYZdf
  OffsetMap Map(Edits);
  size_t Offset = 0;
  for (size_t Original : {0, 1, 1, 1, 3, 5})
    EXPECT_EQ(Map.original(Offset++), Original);
}

} // namespace text_edit_test
