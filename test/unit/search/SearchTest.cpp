// The search for changes that a test accepts. A text here has one digit for
// each change: 1 if it is made.

#include "tool/search/Search.h"

#include <gtest/gtest.h>
#include <random>
#include <set>

namespace search_test {

using namespace mirfix;

namespace {

using Predicate = std::function<bool(StringRef)>;

class PredicateTest : public Test {
public:
  PredicateTest(Predicate Passes, unsigned Jobs = 1)
      : Test(Jobs), Passes(std::move(Passes)) {}

private:
  Expected<std::vector<bool>> run(ArrayRef<StringRef> Texts) override {
    EXPECT_LE(Texts.size(), jobs());
    std::vector<bool> Passed;
    for (StringRef Text : Texts) {
      EXPECT_TRUE(Seen.insert(Text.str()).second) << "tested twice";
      Passed.push_back(Passes(Text));
    }
    return Passed;
  }

  Predicate Passes;
  std::set<std::string> Seen;
};

std::string digitsOf(const BitVector &Changes) {
  std::string Text(Changes.size(), '0');
  for (unsigned Index : Changes.set_bits())
    Text[Index] = '1';
  return Text;
}

Predicate rejecting(const std::vector<unsigned> &Bad) {
  return [=](StringRef Text) {
    return none_of(Bad, [&](unsigned Index) { return Text[Index] == '1'; });
  };
}

std::string search(unsigned Count, mirfix::Test &T, SearchOptions With = {}) {
  return digitsOf(cantFail(searchChanges(Count, T, digitsOf, nullptr, With)));
}

TEST(Search, TakesOneRunWhenEveryChangePasses) {
  PredicateTest T(rejecting({}));
  EXPECT_EQ(search(5, T), "11111");
  EXPECT_EQ(T.runs(), 1U);
}

TEST(Search, RunsNothingWithoutChanges) {
  PredicateTest T(rejecting({}));
  EXPECT_EQ(search(0, T), "");
  EXPECT_EQ(T.runs(), 0U);
}

TEST(Search, LeavesOutExactlyTheRejectedChanges) {
  PredicateTest T(rejecting({0, 3, 4, 7}));
  EXPECT_EQ(search(8, T), "01100110");
}

TEST(Search, FindsTwoAmongThousandsInLogarithmicRuns) {
  PredicateTest T(rejecting({700, 3500}));
  EXPECT_EQ(StringRef(search(4000, T)).count('0'), 2U);
  EXPECT_LE(T.runs(), 36U);
}

TEST(Search, ShrinksTheCandidatesWhileItBisects) {
  size_t Unchanged = 0;
  PredicateTest T([&](StringRef Text) {
    Unchanged += Text.count('0');
    return Text[100] == '0';
  });
  EXPECT_EQ(StringRef(search(1000, T)).count('0'), 1U);
  EXPECT_LE(Unchanged, 2000U);
}

TEST(Search, TakesOneRunForEachChangeWhenAllAreExpectedToFail) {
  PredicateTest T(rejecting({0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(search(6, T, {Expectation::MostChangesFail}), "000000");
  EXPECT_EQ(T.runs(), 6U);
}

TEST(Search, StopsOnlyAfterTooManyRejectionsInARow) {
  PredicateTest T(rejecting({0, 1, 3, 4, 6, 7, 8}));
  EXPECT_EQ(search(11, T, {.MaxRejections = 3}), "00100100000");
}

TEST(Search, NeverTestsAnInvalidCandidate) {
  PredicateTest T([](StringRef Text) {
    EXPECT_EQ(Text[2], '0');
    return true;
  });
  auto Build = [](const BitVector &Changes) {
    return Changes[2] ? std::nullopt : std::optional(digitsOf(Changes));
  };
  EXPECT_EQ(digitsOf(cantFail(searchChanges(5, T, Build))), "11011");
}

TEST(Search, EndsWhenACandidateCannotBeBuilt) {
  PredicateTest T([](StringRef) { return true; });
  auto Build = [](const BitVector &) -> Expected<Candidate> {
    return createStringError("no room");
  };
  EXPECT_EQ(toString(searchChanges(5, T, Build).takeError()), "no room");
}

TEST(Search, GivesOneResultForAnyNumberOfJobs) {
  for (unsigned Seed = 0; Seed < 50; ++Seed) {
    Predicate Erratic = [=](StringRef Text) {
      std::seed_seq Digits(Text.begin(), Text.end());
      return (std::minstd_rand(Digits)() + Seed) % 3 == 0;
    };
    PredicateTest Serial(Erratic), Parallel(Erratic, 2 + Seed % 7);
    EXPECT_EQ(search(10 + Seed, Serial), search(10 + Seed, Parallel));
  }
}

} // namespace

} // namespace search_test
