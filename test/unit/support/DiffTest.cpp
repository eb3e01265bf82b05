#include "tool/support/Diff.h"

#include "tool/support/Lines.h"

#include <gtest/gtest.h>
#include <random>

namespace diff_test {

using namespace mirfix;

static std::string unifiedDiff(StringRef Path, StringRef Text,
                               ArrayRef<TextEdit> Edits, bool Colour = false) {
  std::string Hunks = diffHunks(Text, Edits, Colour);
  return Hunks.empty() ? "" : diffHeader(Path, Colour) + Hunks;
}

TEST(Diff, ShowsOnlyTheLinesThatDiffer) {
  StringRef Text = "1\n2\n3\n4\n5\n6\n7\n8\n9\nA\nB\nC";
  EXPECT_EQ(unifiedDiff("f", Text, {{1, 0, "\nnew"}, {22, 1, "c"}}),
            "--- a/f\n+++ b/f\n@@ -1,4 +1,5 @@\n 1\n+new\n 2\n 3\n 4\n"
            "@@ -9,4 +10,4 @@\n 9\n A\n B\n-C\n\\ No newline at end of file\n"
            "+c\n\\ No newline at end of file\n");
  EXPECT_EQ(unifiedDiff("f", Text, {{0, 2, "1\n"}}), "");
}

TEST(Diff, JoinsManyEditsOnOneLine) {
  EditList Edits;
  for (size_t At = 0; At < 1000; ++At)
    Edits.push_back({2 + At, 1, "b"});
  EXPECT_EQ(diffHunks("1\n" + std::string(1000, 'a') + "\n3\n", Edits),
            "@@ -1,3 +1,3 @@\n 1\n-" + std::string(1000, 'a') + "\n+" +
                std::string(1000, 'b') + "\n 3\n");
}

TEST(Diff, ANameStaysText) {
  auto Header = [](StringRef Name) {
    return StringRef(unifiedDiff(Name, "a\n", {{0, 1, "b"}}))
        .split('\n')
        .first.str();
  };
  EXPECT_EQ(Header("a b"), "--- a/a b\t");
  EXPECT_EQ(Header("a\n\"b"), "--- \"a/a\\012\\042b\"");
  EXPECT_EQ(Header("##[a"), "--- \"a/\\043\\043[a\"");
}

TEST(Diff, IsColouredOnRequest) {
  EXPECT_TRUE(StringRef(unifiedDiff("f", "a\n", {{0, 1, "b"}}, true))
                  .ends_with("\033[31m-a\033[0m\n\033[32m+b\033[0m\n"));
}

/// Applies a diff strictly, checking its context and its line numbers.
static std::string patch(StringRef Text, StringRef Diff) {
  std::string Result;
  size_t Taken = 0;
  takeLine(Diff);
  takeLine(Diff);
  while (!Diff.empty()) {
    StringRef Line = takeLine(Diff);
    if (Diff.consume_front("\\ No newline at end of file\n"))
      Line = Line.drop_back();
    if (size_t Start = 0; Line.consume_front("@@ -")) {
      for (Line.consumeInteger(10, Start); Taken + 1 < Start; ++Taken)
        Result += takeLine(Text);
      continue;
    }
    if (Line.front() != '+') {
      EXPECT_EQ(takeLine(Text), Line.drop_front());
      ++Taken;
    }
    if (Line.front() != '-')
      Result += Line.drop_front();
  }
  return Result + Text.str();
}

TEST(Diff, AppliesToGiveTheEditedText) {
  std::mt19937 Random(2);
  auto RandomText = [&](size_t Size) {
    std::string Text;
    while (Text.size() < Size)
      Text += "ab\n"[Random() % 3];
    return Text;
  };
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Text = RandomText(Random() % 80);
    EditList Edits;
    for (size_t At = Random() % 30; At <= Text.size();
         At += Random() % (Round % 2 ? 40 : 3)) {
      Edits.push_back({At, std::min<size_t>(Random() % 4, Text.size() - At),
                       RandomText(Random() % 4)});
      At += Edits.back().Length;
    }
    ASSERT_EQ(patch(Text, unifiedDiff("f", Text, Edits)),
              applyEdits(Text, Edits))
        << Round;
  }
}

} // namespace diff_test
