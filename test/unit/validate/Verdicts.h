// Validates one edit to a function's body.

#ifndef MIRFIX_TEST_UNIT_VALIDATE_VERDICTS_H
#define MIRFIX_TEST_UNIT_VALIDATE_VERDICTS_H

#include "test/unit/validate/CrossCheck.h"

namespace mirfix {

/// In Body, `{{old|new}}` stands for one text before and another after. Unless
/// it lists live-ins, any physical register may be read.
inline CrossCheck verdictsOn(StringRef Body, StringRef Gpu = "gfx900") {
  std::string Old, New;
  while (!Body.empty()) {
    auto [Common, Marked] = Body.split("{{");
    auto [Edit, Rest] = Marked.split("}}");
    Old += (Common + Edit.split('|').first).str();
    New += (Common + Edit.split('|').second).str();
    Body = Rest;
  }
  StringRef Fields =
      StringRef(Old).contains("liveins:") ? "tracksRegLiveness: true\n" : "";
  ParsedMir Before(mirWithBody(Old, Fields), Gpu),
      After(mirWithBody(New, Fields), Gpu);
  return {snapshotOf(Before, Before.function()),
          snapshotOf(After, After.function())};
}

/// By runs alone.
inline Verdict verdictOn(StringRef Body, StringRef Gpu = "gfx900") {
  return verdictsOn(Body, Gpu).ByRuns;
}

inline testing::AssertionResult isJudged(Verdict::Kind Expected, StringRef Body,
                                         StringRef Gpu = "gfx900") {
  Verdict Result = verdictOn(Body, Gpu);
  return testing::AssertionResult(Result.Is == Expected) << Result.text();
}

} // namespace mirfix

#define EXPECT_IDENTICAL(...)                                                  \
  EXPECT_TRUE(isJudged(Verdict::Identical, __VA_ARGS__))
#define EXPECT_AGREES(...) EXPECT_TRUE(isJudged(Verdict::Agrees, __VA_ARGS__))
#define EXPECT_AGREES_AND_PROVED(...)                                          \
  do {                                                                         \
    CrossCheck Both = verdictsOn(__VA_ARGS__);                                 \
    EXPECT_EQ(Both.ByRuns.Is, Verdict::Agrees) << Both.ByRuns.text();          \
    EXPECT_EQ(Both.ByProof.text(), "proved");                                  \
  } while (false)
#define EXPECT_DIFFERS(...) EXPECT_TRUE(isJudged(Verdict::Differs, __VA_ARGS__))
#define EXPECT_UNKNOWN(Reason, ...)                                            \
  do {                                                                         \
    std::string Text = verdictOn(__VA_ARGS__).text();                          \
    EXPECT_TRUE(StringRef(Text).starts_with("unknown") &&                      \
                StringRef(Text).contains(Reason))                              \
        << Text;                                                               \
  } while (false)

#endif
