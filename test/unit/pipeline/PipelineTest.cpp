#include "tool/pipeline/Pipeline.h"

#include "test/unit/support/ParsedMir.h"
#include "tool/pipeline/Validation.h"
#include "tool/tidy/TextPass.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>
#include <random>

namespace pipeline_test {

using namespace mirfix;

static const std::string Sample = R"(--- |
  define amdgpu_ps void @f(ptr addrspace(1) %p) {
    ret void
  }
  define void @g() {
    ret void
  }
...
---
name: f
tracksRegLiveness: true
registers:
  - { id: 4, class: vreg_64, preferred-register: '' }
  - { id: 9, class: sreg_32, preferred-register: '' }
body: |
  bb.0:
    successors: %bb.3, %bb.5
    liveins: $vgpr0_vgpr1, $vgpr2, $scc
    %4:vreg_64 = COPY $vgpr0_vgpr1
    %x:vgpr_32 = COPY $vgpr2
    %9:sreg_32 = S_MOV_B32 0 ; zéro
    S_CBRANCH_SCC1 %bb.5, implicit $scc
  bb.3:
    %6:vgpr_32 = V_OR_B32_e64 %9, %x, implicit $exec
  bb.5:
    %7:vgpr_32 = PHI %x, %bb.0, %6, %bb.3
    GLOBAL_STORE_DWORD %4, %7, 0, 0, implicit $exec :: (store (s32) into %ir.p, addrspace 1)
    S_ENDPGM 0
...
---
name: g
body: |
  bb.0:
    S_NOP 0
    %2:sreg_32 = S_MOV_B32 1
)";

static Expected<std::string> tryRewrite(const std::string &Text,
                                        StringRef Passes) {
  Expected<PipelineResult> Result =
      runPipeline(MirFile("t.mir", Text), cantFail(parsePipeline(Passes)));
  if (!Result)
    return Result.takeError();
  return applyEdits(Text, Result->Edits);
}

static std::string rewrite(const std::string &Text, StringRef Passes) {
  Expected<std::string> Result = tryRewrite(Text, Passes);
  return Result ? *Result : toString(Result.takeError());
}

TEST(Pipeline, AFileKeepsTheFormItWasSavedIn) {
  std::string (*const Forms[])(const std::string &) = {
      [](const std::string &Text) { return join(split(Text, '\n'), "\r\n"); },
      [](const std::string &Text) { return "\xEF\xBB\xBF" + Text; },
      [](const std::string &Text) { return Text.substr(0, Text.size() - 1); },
      [](const std::string &Text) { return Text + "..."; }};
  for (StringRef Passes : {"cleanup", "tidy", "llvm:phi-node-elimination",
                           "cleanup,renumber,llvm:dead-mi-elimination"}) {
    std::string Clean = rewrite(Sample, Passes);
    ASSERT_NE(Clean, Sample);
    for (auto *Save : Forms)
      EXPECT_EQ(rewrite(Save(Sample), Passes), Save(Clean)) << Passes.str();
  }
}

TEST(Pipeline, ARewriteOfALaterStagePointsIntoTheInput) {
  MirFile File("t.mir", Sample);
  PipelineResult Result =
      cantFail(runPipeline(File, cantFail(parsePipeline("tidy,dce"))));
  EXPECT_EQ(Result.Rewrites.back().Pass, "dce");
  EXPECT_EQ(
      wholeLines(Sample, File.text().substr(Result.Rewrites.back().Offset, 1)),
      "    %2:sreg_32 = S_MOV_B32 1\n");
}

TEST(Pipeline, OffLastsUntilOnOrTheEndOfTheFunction) {
  auto Dead = [](int N) {
    return "%" + utostr(N) + ":sreg_32 = S_MOV_B32 1\n";
  };
  std::string Second = "---\nname: g\nnoVRegs: false\nbody: |\n  bb.0:\n";
  EXPECT_EQ(
      rewrite(mirWithBody(Dead(0) + "; mirfix: off\n" + Dead(1) +
                          ";mirfix:on\n" + Dead(2) + "; mirfix: offset 4\n" +
                          Dead(3) + "; mirfix: off (why)\n" + Dead(4)) +
                  Second + "    " + Dead(5),
              "dce"),
      mirWithBody("; mirfix: off\n" + Dead(1) +
                  ";mirfix:on\n; mirfix: offset 4\n; mirfix: off (why)\n" +
                  Dead(4)) +
          Second);
}

TEST(Pipeline, AnUnknownMarkerIsRefused) {
  EXPECT_EQ(rewrite("# mirfix: offset\n" + Sample, "dce"),
            "t.mir:1:11: error: unknown marker 'offset'; write 'mirfix: off' "
            "or 'mirfix: on'");
}

TEST(Pipeline, OffBeforeTheFirstDocumentProtectsTheFile) {
  std::string Text = "# mirfix: off\n" + Sample;
  EXPECT_EQ(rewrite(Text, "cleanup,tidy,llvm:dead-mi-elimination"), Text);
}

/// A faulty text pass: it replaces the first operand 64 with a literal.
static const TextPass Replace = {
    {"replace"}, [](TextRewriter &R) -> Error {
      StringRef Text = R.file().text(), Old = Text.substr(Text.find("64,"), 2);
      R.rewrite(Old, "replace", {R.file().replace(Old, "1234")});
      R.note(Old, "replaced");
      return Error::success();
    }};

TEST(Pipeline, ATextPassMustSuitEachTargetThatTheInputDid) {
  auto Run = [](StringRef Operands) {
    // Only gfx10 has room for a literal here.
    std::string Text = "# RUN: llc -mcpu=gfx1030\n# RUN: llc -mcpu=gfx900\n" +
                       mirWithBody("%0:vgpr_32 = IMPLICIT_DEF\n"
                                   "%1:vgpr_32 = V_BFE_U32_e64 " +
                                   Operands.str() + ", implicit $exec\n");
    return runPipeline(MirFile("t.mir", Text), {&Replace});
  };
  EXPECT_TRUE(
      StringRef(toString(Run("64, %0, %0").takeError()))
          .starts_with("t.mir: error: LLVM cannot read the result of "
                       "replace for gfx900, so the file is left alone"));
  PipelineResult NeverValid = cantFail(Run("64, 1234, %0"));
  EXPECT_EQ(NeverValid.Edits.size(), 1U);
  ASSERT_EQ(NeverValid.Notes.size(), 1U);
  EXPECT_EQ(NeverValid.Notes[0].Offset, NeverValid.Edits[0].Offset);
}

/// A faulty text pass, which gives a function another wave size.
static const TextPass Retarget = {
    {"retarget"}, [](TextRewriter &R) -> Error {
      StringRef IR = R.file().ir(), Old = IR.substr(IR.find("{"), 0);
      R.rewrite(Old, "retarget",
                {R.file().replace(Old, R"("target-cpu"="gfx1030" )")});
      return Error::success();
    }};

TEST(Pipeline, ValidationSeesAChangeToTheIRAlone) {
  std::string Text =
      "--- |\n  define void @f() { ret void }\n...\n" +
      mirWithBody("%0:vgpr_32 = V_MBCNT_HI_U32_B32_e64 -1, 0, implicit $exec\n"
                  "S_ENDPGM 0, implicit %0\n");
  MirFile File("t.mir", Text);
  Pipeline Passes = {&Retarget};
  PipelineResult Result = cantFail(runPipeline(File, Passes));
  ASSERT_EQ(Result.Edits.size(), 1U);
  Validation Checked = cantFail(validateChanges(File, Passes, {}, Result, {}));
  EXPECT_EQ(Checked.Rejected.size(), 1U);
  EXPECT_TRUE(Checked.Edits.empty());
}

static std::string damage(std::mt19937 &Random) {
  if (Random() % 4 == 0)
    return Sample.substr(0, Random() % Sample.size());
  SmallVector<StringRef> Lines;
  StringRef(Sample).split(Lines, '\n');
  StringRef &Line = Lines[Random() % Lines.size()],
            &Other = Lines[Random() % Lines.size()];
  switch (Random() % 4) {
  case 0:
    Lines.erase(&Line);
    break;
  case 1:
    std::swap(Line, Other);
    break;
  case 2:
    Line = Other;
    break;
  default:
    Line = Line.take_front(Random() % (Line.size() + 1));
  }
  return join(Lines, "\n");
}

TEST(Pipeline, ADamagedFileGivesAResultOrACleanRefusal) {
  std::mt19937 Random(3);
  unsigned Refusals = 0, Rounds = 300;
  for (unsigned Round = 0; Round < Rounds; ++Round) {
    std::string Text = damage(Random);
    SCOPED_TRACE(Text);
    std::string Unreadable = toString(tryRewrite(Text, "none").takeError());
    Expected<std::string> Result =
        tryRewrite(Text, Round % 2 ? "cleanup" : "tidy");
    if (Result) {
      ASSERT_EQ(Unreadable, "");
      ASSERT_EQ(rewrite(*Result, "none"), *Result);
      continue;
    }
    ++Refusals;
    ASSERT_EQ(toString(Result.takeError()), Unreadable);
    ASSERT_TRUE(Unreadable.starts_with("t.mir:") &&
                !StringRef(Unreadable).contains('\n'));
  }
  EXPECT_GT(Refusals, Rounds / 4);
  EXPECT_LT(Refusals, Rounds - 20);
}

} // namespace pipeline_test
