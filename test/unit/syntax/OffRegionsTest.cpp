#include "tool/syntax/OffRegions.h"

#include <gtest/gtest.h>

namespace off_regions_test {

using namespace mirfix;

static bool protects(const std::string &Before) {
  std::string Text = "name: f\nbody: |\n  bb.0:\n    " + Before + "\n    S_NOP";
  return OffRegions(MirFile("", Text)).touches(StringRef(Text).take_back(5));
}

TEST(OffRegions, HonoursAGuardThatIsNearlyRight) {
  for (std::string Guard :
       {"mirfix: off", "gcn-mirfix: off", "mirfix: Off", "MIRFIX:OFF",
        "mirfix off", "gcn_mirfix : off, because", "mirfix-off"}) {
    EXPECT_TRUE(protects("; " + Guard)) << Guard;
    EXPECT_TRUE(protects("/* " + Guard + " */")) << Guard;
    std::string Text = "## " + Guard + "\r\n---\nname: f\n";
    EXPECT_TRUE(OffRegions(MirFile("", Text)).coversFile()) << Guard;
  }
}

TEST(OffRegions, IgnoresProse) {
  EXPECT_FALSE(protects("; mirfix: offsets are not folded"));
  EXPECT_FALSE(protects("; see mirfix: off"));
  EXPECT_TRUE(protects("; mirfix: off\n    ; gcn-mirfix on this is slow"));
  EXPECT_FALSE(protects("; mirfix: off\n    ; gcn-mirfix: ON"));
}

TEST(OffRegions, RefusesAnUnknownMarker) {
  EXPECT_NE(toString(checkMarkers(MirFile("a.mir", "\n# mirfix: skip\n")))
                .find("unknown marker 'skip'"),
            std::string::npos);
  EXPECT_FALSE(checkMarkers(MirFile("a.mir", "# gcn-mirfix: a test\n")));
}

} // namespace off_regions_test
