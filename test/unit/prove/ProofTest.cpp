// Rewrites that must be proved, each with near misses that must not be. The
// runs judge every pair as well.

#include "test/unit/validate/Verdicts.h"

#include "llvm/Support/FormatVariadic.h"

namespace proof_test {

using namespace mirfix;

namespace {

/// `^` stands for `implicit $exec`. %a and %b are vectors, %s is a scalar, %p
/// and %q are addresses, and %c is a lane mask.
CrossCheck judge(StringRef Body, StringRef Gpu = "gfx900") {
  std::string Text = R"(bb.0:
    %a:vgpr_32 = COPY $vgpr0
    %b:vgpr_32 = COPY $vgpr1
    %p:vreg_64 = COPY $vgpr2_vgpr3
    %q:vreg_64 = COPY $vgpr4_vgpr5
    %s:sreg_32 = COPY $sgpr4
    %c:sreg_64_xexec = V_CMP_LT_U32_e64 %a, %b, ^)" +
                     Body.str();
  // The verifier wants liveness wherever there is a PHI.
  if (Body.contains("PHI"))
    Text.insert(
        strlen("bb.0:"),
        "\n    liveins: $vgpr0, $vgpr1, $vgpr2_vgpr3, $vgpr4_vgpr5, $sgpr4");
  for (size_t At; (At = Text.find('^')) != std::string::npos;)
    Text.replace(At, 1, "implicit $exec");
  return verdictsOn(Text, Gpu);
}

/// Replaces each `@` in the text.
std::string with(StringRef Text, StringRef Filler) {
  return join(to_vector(split(Text, '@')), Filler);
}

#define EXPECT_PROVED(...)                                                     \
  EXPECT_EQ(judge(__VA_ARGS__).ByProof.text(), "proved")
#define EXPECT_UNPROVED(...)                                                   \
  EXPECT_NE(judge(__VA_ARGS__).ByProof.Is, Verdict::Proved)
#define EXPECT_REFUTED(...)                                                    \
  do {                                                                         \
    CrossCheck Both = judge(__VA_ARGS__);                                      \
    EXPECT_NE(Both.ByProof.Is, Verdict::Proved);                               \
    EXPECT_EQ(Both.combined().Is, Verdict::Differs);                           \
  } while (false)

constexpr StringLiteral DivergentIf = R"(
    %x:vgpr_32 = V_MOV_B32_e32 1, ^
    %r:sreg_64 = SI_IF %c, %bb.2, implicit-def $exec, implicit-def $scc, ^
  bb.1:
    %x:vgpr_32 = V_MOV_B32_e32 2, ^
    @
  bb.2:
    SI_END_CF %r, implicit-def $exec, implicit-def $scc, ^
)";

/// Each lane counts %i up to its %a, and sums it in %sum.
constexpr StringLiteral DivergentLoop = R"(
    %i:sreg_32 = S_MOV_B32 0
    %sum:vgpr_32 = V_MOV_B32_e32 0, ^
    %done:sreg_64 = S_MOV_B64 0
  bb.1:
    %i:sreg_32 = S_ADD_I32 %i, 1, implicit-def $scc
    %sum:vgpr_32 = V_ADD_U32_e32 %i, %sum, ^
    %last:vgpr_32 = COPY %i, ^
    %same:vgpr_32 = COPY %b
    %over:sreg_64 = V_CMP_GE_U32_e64 %i, %a, ^
    %done:sreg_64 = SI_IF_BREAK %over, %done, implicit-def $scc
    SI_LOOP %done, %bb.1, implicit-def $exec, implicit-def $scc, ^
  bb.2:
    SI_END_CF %done, implicit-def $exec, implicit-def $scc, ^
    @
)";

} // namespace

TEST(Proof, Values) {
  constexpr StringLiteral Text = R"(
    %k:sreg_32 = S_MOV_B32 12
    %x:vgpr_32 = @, ^
    S_ENDPGM 0, implicit %x)";
  EXPECT_PROVED(with(Text, "V_ADD_U32_e64 {{%k, %a|%a, 12}}, 0"));
  EXPECT_REFUTED(with(Text, "V_SUB_U32_e64 {{%k, %a|%a, 12}}, 0"));
  EXPECT_PROVED(with(Text, "V_MUL_F32_e32 {{%a, %b|%b, %a}}, implicit $mode"));
  // Only the solver knows this one.
  EXPECT_PROVED(
      with(Text, "{{V_BFI_B32_e64 %a, %b, %a|V_AND_B32_e32 %a, %b}}"));
  EXPECT_REFUTED(
      with(Text, "{{V_BFI_B32_e64 %a, %a, %b|V_AND_B32_e32 %a, %b}}"));
}

TEST(Proof, SolverFindsTheOneInputThatShowsAFault) {
  constexpr StringLiteral Text = R"(
    @
    %m:vgpr_32 = V_MUL_LO_U32_e64 %v, 61, ^
    %h:vgpr_32 = V_XOR_B32_e32 1515870810, %m, ^
    %t:vgpr_32 = V_ADD_U32_e32 305419896, %h, ^
    %z:sreg_64_xexec = V_CMP_EQ_U32_e64 %t, 7, ^
    %x:vgpr_32 = V_CNDMASK_B32_e64 0, %b, 0, {{1|2}}, %z, ^
    S_ENDPGM 0, implicit %x)";
  for (StringRef Input :
       {"%v:vgpr_32 = COPY %a", "%v:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, ^ :: "
                                "(load (s32), addrspace 1)"}) {
    CrossCheck Both = judge(with(Text, Input));
    EXPECT_EQ(Both.ByRuns.Is, Verdict::Agrees);
    EXPECT_EQ(Both.ByProof.Is, Verdict::Differs) << Both.ByProof.text();
    EXPECT_FALSE(Both.ByProof.Replays.empty());
  }
}

TEST(Proof, ValuesCountOnlyInTheLanesThatReadThem) {
  std::string Inside =
      with(DivergentIf,
           "%y:vgpr_32 = V_ADD_U32_e32 {{%x|2}}, %a, ^\n S_NOP 0, implicit %y");
  EXPECT_PROVED(Inside + "S_ENDPGM 0");
  EXPECT_REFUTED(
      with(DivergentIf, "") +
      "%y:vgpr_32 = V_ADD_U32_e32 {{%x|2}}, %a, ^\n S_ENDPGM 0, implicit %y");
  EXPECT_PROVED(with(DivergentIf, "") +
                "%y:vgpr_32 = {{COPY %x|V_CNDMASK_B32_e64 0, 1, 0, 2, %c}}, "
                "^\n S_ENDPGM 0, implicit %y");
}

TEST(Proof, ACompareDependsOnExec) {
  constexpr StringLiteral Again =
      "%d:sreg_64_xexec = {{V_CMP_LT_U32_e64 7, %b, ^|COPY %e}}\n";
  std::string Early = "\n%e:sreg_64_xexec = V_CMP_LT_U32_e64 7, %b, ^";
  EXPECT_REFUTED(Early +
                 with(DivergentIf, Again.str() + "S_NOP 0, implicit %d") +
                 "S_ENDPGM 0");
  EXPECT_PROVED(Early +
                with(DivergentIf, Again.str() +
                                      "%y:vgpr_32 = V_CNDMASK_B32_e64 0, %a, "
                                      "0, %b, %d, ^\n S_NOP 0, implicit %y") +
                "S_ENDPGM 0");
}

TEST(Proof, OtherLanesAreReadWhetherActiveOrNot) {
  constexpr StringLiteral Read = "%y:vgpr_32 = V_MOV_B32_e32 2, ^\n "
                                 "%z:sreg_32_xm0 = @\n S_NOP 0, implicit %z";
  auto Text = [&](StringRef How) {
    return with(DivergentIf, with(Read, How)) + "S_ENDPGM 0";
  };
  EXPECT_REFUTED(Text("{{V_READLANE_B32 %x, 5|S_MOV_B32 2}}"));
  EXPECT_PROVED(Text("{{V_READFIRSTLANE_B32 %x, ^|S_MOV_B32 2}}"));
  EXPECT_REFUTED(Text("{{V_READFIRSTLANE_B32 %a, ^|V_READLANE_B32 %a, 0}}"));
}

TEST(Proof, AWriteToOneLane) {
  constexpr StringLiteral Text = R"(
    $m0 = @
    %x:vgpr_32 = V_WRITELANE_B32 7, $m0, %a
    S_ENDPGM 0, implicit %x)";
  EXPECT_PROVED(with(Text, "{{COPY %s|S_AND_B32 %s, 63, implicit-def $scc}}"));
  EXPECT_REFUTED(with(Text, "{{COPY %s|S_AND_B32 %s, 62, implicit-def $scc}}"));
}

TEST(Proof, UndefinedValuesMayOnlyGainAValue) {
  constexpr StringLiteral Text = R"(
    %u:vgpr_32 = IMPLICIT_DEF
    %w:vgpr_32 = IMPLICIT_DEF
    %x:vgpr_32 = @, ^
    S_ENDPGM 0, implicit %x)";
  EXPECT_PROVED(with(Text, "V_MUL_LO_U32_e64 {{%u|%b}}, %a"));
  EXPECT_REFUTED(with(Text, "V_MUL_LO_U32_e64 {{%b|%u}}, %a"));
  EXPECT_REFUTED(with(Text, "V_XOR_B32_e32 {{%a, %a|%u, %w}}"));
  EXPECT_REFUTED(with(Text, "V_AND_B32_e32 {{15|31}}, %u"));
}

TEST(Proof, AccessesChangePlacesOnlyIfIndependent) {
  auto Swapped = [](const std::string &One, const std::string &Other) {
    return "\n{{" + One + "\n" + Other + "|" + Other + "\n" + One +
           "}}\n S_ENDPGM 0, implicit %a";
  };
  auto Load = [](StringRef At, StringRef Kind = "") {
    return ("%a:vgpr_32 = GLOBAL_LOAD_DWORD " + At + ", 0, ^ :: (" + Kind +
            "load (s32), addrspace 1)")
        .str();
  };
  auto Store = [](StringRef At, StringRef Data, StringRef Offset) {
    return ("GLOBAL_STORE_DWORD " + At + ", " + Data + ", " + Offset +
            ", 0, ^ :: (store (s32), addrspace 1)")
        .str();
  };
  EXPECT_PROVED(Swapped(Load("%p, 4"), Store("%p", "%b", "0")));
  EXPECT_REFUTED(Swapped(Load("%p, 0"), Store("%p", "%b", "0")));
  EXPECT_REFUTED(Swapped(Store("%p", "%b", "0"), Load("%p, 2")));
  EXPECT_UNPROVED(Swapped(Load("%q, 4"), Store("%p", "%b", "0")));
  EXPECT_PROVED(Swapped(Load("%q, 0", "invariant "), Store("%p", "%b", "0")));
  EXPECT_PROVED(Swapped(Store("%p", "%a", "4"), Store("%p", "%b", "0")));
  EXPECT_REFUTED(Swapped(Store("%p", "%a", "0"), Store("%p", "%b", "0")));
  EXPECT_UNPROVED(Swapped(Store("%q", "%a", "4"), Store("%p", "%b", "0")));
  std::string ToLds =
      "DS_WRITE_B32_gfx9 %b, %b, 0, 0, ^ :: (store (s32), addrspace 3)";
  EXPECT_PROVED(Swapped(Load("%p, 0"), ToLds));
  EXPECT_UNPROVED(Swapped("%a:vgpr_32 = FLAT_LOAD_DWORD %p, 0, 0, ^, implicit "
                          "$flat_scr :: (load (s32))",
                          ToLds));
  EXPECT_REFUTED(Swapped(Load("%p, 0"), "S_BARRIER"));
  EXPECT_REFUTED(Swapped("S_BARRIER", Load("%p, 0")));
  EXPECT_REFUTED(Swapped(ToLds, "S_BARRIER"));
}

TEST(Proof, AStoreEndsTheLifeOfALoad) {
  constexpr StringLiteral Text = R"(
    %x:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, ^ :: (load (s32), addrspace 1)
    GLOBAL_STORE_DWORD %p, %b, @, 0, ^ :: (store (s32), addrspace 1)
    %y:vgpr_32 = {{GLOBAL_LOAD_DWORD %p, 0, 0, ^ :: (load (s32), addrspace 1)|COPY %x}}
    S_ENDPGM 0, implicit %x, implicit %y)";
  EXPECT_PROVED(with(Text, "4"));
  EXPECT_REFUTED(with(Text, "0"));
}

TEST(Proof, LanesLeaveALoopWithTheirOwnValues) {
  EXPECT_PROVED(
      with(DivergentLoop, "S_ENDPGM 0, implicit %sum, implicit {{%same|%b}}"));
  EXPECT_REFUTED(
      with(DivergentLoop,
           "%y:vgpr_32 = COPY {{%last|%i}}\n S_ENDPGM 0, implicit %y"));
}

TEST(Proof, ALoopIsProvedForEveryIteration) {
  constexpr StringLiteral Text = R"(
    %i:sreg_32 = S_MOV_B32 0
    %j:sreg_32 = S_MOV_B32 0
  bb.1:
    %i:sreg_32 = S_ADD_I32 %i, 1, implicit-def $scc
    %j:sreg_32 = S_ADD_I32 %j, 1, implicit-def $scc
    %j:sreg_32 = S_AND_B32 %j, @, implicit-def $scc
    S_CMP_LT_U32 %i, %s, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    S_ENDPGM 0, implicit {{%i|%j}})";
  EXPECT_PROVED(with(Text, "-1"));
  // No run is long enough to show this.
  EXPECT_UNPROVED(with(Text, "2147483647"));
}

TEST(Proof, ALoopMustEndAsBefore) {
  EXPECT_REFUTED(R"(
    %i:sreg_32 = S_MOV_B32 0
  bb.1:
    %i:sreg_32 = S_ADD_I32 %i, {{1|0}}, implicit-def $scc
    S_CMP_LT_U32 %i, 9, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    S_ENDPGM 0)");
}

TEST(Proof, AValueMayTakeSeveralIterationsToGoWrong) {
  constexpr StringLiteral Text = R"(
    %x:sreg_32 = S_MOV_B32 0
    %y:sreg_32 = S_MOV_B32 0
    %z:sreg_32 = S_MOV_B32 0
  bb.1:
    S_NOP 0, implicit %x
    %x:sreg_32 = COPY %y
    %y:sreg_32 = COPY %z
    %z:sreg_32 = @
    %s:sreg_32 = S_LSHR_B32 %s, 1, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    S_ENDPGM 0)";
  EXPECT_PROVED(with(Text, "S_XOR_B32 {{%s, 3|3, %s}}, implicit-def $scc"));
  EXPECT_REFUTED(with(Text, "S_XOR_B32 %s, {{3|2}}, implicit-def $scc"));
}

TEST(Proof, AVectorInALoopCountsAsAScalarIfItsLanesAgree) {
  constexpr StringLiteral Text = R"(
    %i:vgpr_32 = COPY %s
  bb.1:
    %i:vgpr_32 = V_ADD_U32_e32 @, %i, ^
    %first:sreg_32_xm0 = V_READFIRSTLANE_B32 %i, ^
    %x:vgpr_32 = COPY {{%first|%i}}
    S_NOP 0, implicit %x
    %s:sreg_32 = S_LSHR_B32 %s, 1, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.2:
    S_ENDPGM 0)";
  EXPECT_PROVED(with(Text, "%s"));
  EXPECT_REFUTED(with(Text, "%a"));
}

TEST(Proof, SomeLaneIsActiveOnEntryButMayNotBeLater) {
  constexpr StringLiteral Text = R"(
    @
    {{S_CBRANCH_EXECZ %bb.2, ^|}}
  bb.1:
    S_SENDMSG 1, implicit $m0, ^
  bb.2:
    S_ENDPGM 0)";
  EXPECT_PROVED(with(Text, ""));
  EXPECT_REFUTED(with(Text, "$exec = COPY %c"));
}

TEST(Proof, TheFloatModeTakesPart) {
  constexpr StringLiteral Text = R"(
    {{@|}}
    %x:vgpr_32 = V_MUL_F32_e32 %a, %b, implicit $mode, ^
    S_ENDPGM 0, implicit %x)";
  EXPECT_PROVED(with(
      Text,
      "S_SETREG_IMM32_B32_mode 0, 2049, implicit-def $mode, implicit $mode"));
  EXPECT_REFUTED(with(
      Text,
      "S_SETREG_IMM32_B32_mode 1, 2049, implicit-def $mode, implicit $mode"));
  EXPECT_REFUTED(with(
      Text, "S_SETREG_B32_mode %s, 2049, implicit-def $mode, implicit $mode"));
}

TEST(Proof, SaysWhatStoodInItsWay) {
  Verdict Result = judge(R"(
    %x:vgpr_32 = V_ADD_U32_e32 {{%a, %b|%b, %a}}, ^
    %y:vgpr_32 = DS_PERMUTE_B32 %a, %x, 0, ^
    S_ENDPGM 0, implicit %y)")
                       .ByProof;
  EXPECT_EQ(Result.text(), "unknown: no proof for DS_PERMUTE_B32 at "
                           "test.mir:12: it is not modelled");
}

/// Case K of a switch on %a sets %x to K. Its last case has a `@` for that.
static std::string switchOf(unsigned NumCases) {
  std::string Text;
  for (unsigned K = 1; K <= NumCases; ++K)
    Text += formatv(R"(
    %is{0}:sreg_64 = V_CMP_EQ_U32_e64 {0}, %a, ^
    %r{0}:sreg_64 = SI_IF %is{0}, %bb.{2}, implicit-def $exec, implicit-def $scc, ^
  bb.{1}:
    %x:vgpr_32 = V_MOV_B32_e32 {3}, ^
  bb.{2}:
    SI_END_CF %r{0}, implicit-def $exec, implicit-def $scc, ^
    %x:vgpr_32 = COPY %x)",
                    K, 2 * K - 1, 2 * K, K < NumCases ? utostr(K) : "@");
  return Text + "\n    S_ENDPGM 0, implicit %x";
}

TEST(Proof, SwitchWithManyCases) {
  std::string Text = "\n    %k:sreg_32 = S_MOV_B32 20" + switchOf(20);
  std::string Zero = "\n    %x:vgpr_32 = V_MOV_B32_e32 0, ^";
  EXPECT_PROVED(Zero + with(Text, "{{%k|20}}"));
  EXPECT_REFUTED(Zero + with(Text, "{{%k|19}}"));
  // What no case writes may become anything, but not the other way round.
  EXPECT_PROVED("\n    %x:vgpr_32 = {{IMPLICIT_DEF|COPY %b}}" +
                with(Text, "%k"));
  EXPECT_UNPROVED("\n    %x:vgpr_32 = {{COPY %b|IMPLICIT_DEF}}" +
                  with(Text, "%k"));
}

TEST(Proof, PhiInALoopKeepsTheValuesOfLanesThatHaveLeft) {
  constexpr StringLiteral Text = R"(
    %zero:sreg_32 = S_MOV_B32 0
    %none:sreg_64 = S_MOV_B64 0
    %k:sreg_32 = S_MOV_B32 3
  bb.1:
    %i:sreg_32 = PHI %zero, %bb.0, %next, %bb.3
    %left:sreg_64 = PHI %none, %bb.0, %done, %bb.3
    %next:sreg_32 = S_ADD_I32 %i, 1, implicit-def $scc
    %plain:vgpr_32 = V_ADD_U32_e32 %i, %b, ^
    %r:sreg_64 = SI_IF %c, %bb.3, implicit-def $exec, implicit-def $scc, ^
  bb.2:
    %more:vgpr_32 = V_ADD_U32_e32 @, %plain, ^
  bb.3:
    %x:vgpr_32 = PHI %plain, %bb.1, %more, %bb.2
    SI_END_CF %r, implicit-def $exec, implicit-def $scc, ^
    %over:sreg_64 = V_CMP_GE_U32_e64 %i, %a, ^
    %done:sreg_64 = SI_IF_BREAK %over, %left, implicit-def $scc
    SI_LOOP %done, %bb.1, implicit-def $exec, implicit-def $scc, ^
  bb.4:
    SI_END_CF %done, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0, implicit %x)";
  EXPECT_PROVED(with(Text, "{{%k|3}}"));
  EXPECT_REFUTED(with(Text, "{{%k|4}}"));
}

// A search with a uniform index, as llc structurizes it. The index is undefined
// if all lanes have found what they look for, and then the loop ends.
TEST(Proof, ACounterMayComeBackUndefined) {
  constexpr StringLiteral Text = R"(
    %zero:sreg_32 = S_MOV_B32 0
    %none:sreg_64 = S_MOV_B64 0
    %k:sreg_32 = S_MOV_B32 3
  bb.1:
    %i:sreg_32 = PHI %zero, %bb.0, %next, %bb.3
    %carries:sreg_32 = PHI %zero, %bb.0, %nextCarries, %bb.3
    %left:sreg_64 = PHI %none, %bb.0, %done, %bb.3
    %word:vgpr_32 = V_XOR_B32_e32 %i, %b, ^
    %sum:vgpr_32 = V_ADD_U32_e32 %carries, %word, ^
    %goesOn:sreg_64 = V_CMP_GT_U32_e64 %sum, %a, ^
    %found:sreg_64 = S_XOR_B64 %goesOn, $exec, implicit-def $scc
    %junk:sreg_32 = IMPLICIT_DEF
    %r:sreg_64 = SI_IF %goesOn, %bb.3, implicit-def $exec, implicit-def $scc, ^
  bb.2:
    %more:sreg_32 = S_ADD_U32 %i, @, implicit-def $scc
    %moreCarries:sreg_32 = S_ADDC_U32 %carries, 0, implicit-def $scc, implicit $scc
  bb.3:
    %next:sreg_32 = PHI %junk, %bb.1, %more, %bb.2
    %nextCarries:sreg_32 = PHI %junk, %bb.1, %moreCarries, %bb.2
    SI_END_CF %r, implicit-def $exec, implicit-def $scc, ^
    %over:sreg_64 = V_CMP_GE_U32_e64 %i, %p.sub0, ^
    %leaves:sreg_64 = S_OR_B64 %found, %over, implicit-def $scc
    %done:sreg_64 = SI_IF_BREAK %leaves, %left, implicit-def $scc
    SI_LOOP %done, %bb.1, implicit-def $exec, implicit-def $scc, ^
  bb.4:
    SI_END_CF %done, implicit-def $exec, implicit-def $scc, ^
    S_ENDPGM 0, implicit %sum)";
  EXPECT_PROVED(with(Text, "{{%k|3}}"));
  EXPECT_REFUTED(with(Text, "{{%k|4}}"));
}

TEST(Proof, LoopsMayBeNestedUpToALimit) {
  auto Nest = [](unsigned Depth) {
    std::string Text = "\n    %one:sreg_32 = S_MOV_B32 1"
                       "\n    %n:sreg_32 = COPY %s";
    for (unsigned Level = 1; Level <= Depth; ++Level)
      Text += formatv("\n  bb.{0}:", Level);
    for (unsigned Level = Depth; Level >= 1; --Level)
      Text += formatv(R"(
  bb.{0}:
    %n:sreg_32 = S_LSHR_B32 %n, @, implicit-def $scc
    S_CBRANCH_SCC1 %bb.{1}, implicit $scc)",
                      2 * Depth + 1 - Level, Level);
    Text += formatv("\n  bb.{0}:\n    S_ENDPGM 0, implicit %n", 2 * Depth + 1);
    return with(Text, "{{%one|1}}");
  };
  EXPECT_PROVED(Nest(32));
  EXPECT_TRUE(StringRef(judge(Nest(33)).ByProof.text())
                  .contains("the loops are nested too deeply"));
}

TEST(Proof, LoopWithASecondWayInIsLeftToRuns) {
  constexpr StringLiteral Text = R"(
    %one:sreg_32 = S_MOV_B32 1
    %n:sreg_32 = COPY %s
    S_CMP_EQ_U32 %s, 7, implicit-def $scc
    S_CBRANCH_SCC1 @, implicit $scc
  bb.1:
    %n:sreg_32 = S_LSHR_B32 %n, 2, implicit-def $scc
  bb.2:
    %n:sreg_32 = S_LSHR_B32 %n, {{%one|1}}, implicit-def $scc
    S_CBRANCH_SCC1 %bb.1, implicit $scc
  bb.3:
    S_ENDPGM 0, implicit %n)";
  EXPECT_PROVED(with(Text, "%bb.3"));
  CrossCheck Both = judge(with(Text, "%bb.2"));
  EXPECT_TRUE(StringRef(Both.ByProof.text())
                  .contains("a loop has more than one way in"));
  EXPECT_EQ(Both.combined().Is, Verdict::Agrees);
}

} // namespace proof_test
