#include "test/unit/support/ParsedMir.h"
#include "tool/mir/Parts.h"
#include "tool/mir/SourceMap.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace parsed_file_test {

using namespace mirfix;

static const GpuTarget Gfx900 = {"amdgcn", "gfx900"};

static std::string errorFor(const std::string &Text) {
  return toString(
      ParsedFile::parse(MirFile("t.mir", Text), Gfx900).takeError());
}

TEST(ParsedFile, ErrorsNameTheLineAndTheCause) {
  EXPECT_EQ(errorFor(mirWithBody("S_NOP 0\nS_NOPE 0")),
            "t.mir:7:3: error: unknown machine instruction name 'S_NOPE'");
  EXPECT_EQ(errorFor(mirWithBody("S_NOP 0\n$vgpr0 = COPY $vgpr1")),
            "t.mir:7:3: error: function 'f' fails the machine verifier: Using "
            "an undefined physical register");
  EXPECT_EQ(
      errorFor(mirWithBody("S_NOP 0 ; caf\xE9")),
      "t.mir:6:16: error: this byte is not UTF-8, in which MIR is written");
  EXPECT_EQ(errorFor(mirWithBody("S_NOP 0", "stackSize: 4\n")),
            "t.mir:3:1: error: unknown key 'stackSize'");
  EXPECT_EQ(errorFor(mirWithBody("S_NOP 0 ; \x1B[0m")),
            "t.mir:6:13: error: this is a control character, such as a "
            "terminal's colour code");
}

TEST(ParsedFile, RefusesALineAtWhichLLVMSilentlyStops) {
  EXPECT_EQ(errorFor("name: f\nbody: |\n  bb.0:\n    %0:vgpr_32 = "
                     "IMPLICIT_DEF\n%1:vgpr_32 = COPY %0\n"),
            "t.mir:5:1: error: this line must be indented");
}

TEST(ParsedFile, AnEmptyDocumentMayPrecedeTheIR) {
  EXPECT_EQ(
      errorFor("---\n# note\n--- |\n  define void @f() { ret void }\n...\n" +
               mirWithBody("S_NOP 0")),
      "");
}

TEST(ParsedFile, RefusesACommentThatIsNeverClosed) {
  EXPECT_EQ(errorFor(mirWithBody("S_NOP 0 /* a\nS_NOP 0")),
            "t.mir:6:11: error: this '/*' comment is never closed");
  EXPECT_EQ(errorFor(mirWithBody("S_NOP 0", "liveins: [{reg: \"\\x2f*\"}]\n")),
            "t.mir:3:17: error: this '/*' comment is never closed");
  EXPECT_EQ(errorFor(mirWithBody("S_NOP /*/ 0 ; /*\nINLINEASM &\"/*\", 0")),
            "");
}

TEST(ParsedFile, RunsTheIRVerifier) {
  EXPECT_EQ(
      errorFor("--- |\n  define void @g() { ret void }\n"
               "  define void @f() {\n    %a = add i32 %a, 1\n"
               "    ret void\n  }\n...\n" +
               mirWithBody("S_NOP 0")),
      "t.mir:3:3: error: the IR fails LLVM's verifier: Only PHI nodes may "
      "reference their own value!");
}

TEST(ParsedFile, APartNumbersScopesAsTheWholeFileDoes) {
  std::string Text =
      "--- |\n  define void @g() {\n    fence syncscope(\"b\") acquire\n"
      "    ret void\n  }\n  define void @f() {\n    fence syncscope(\"a\") "
      "acquire\n"
      "    ret void\n  }\n...\n---\nname: g\n...\n---\nname: f\n...\n";
  MirFile File("t.mir", Text);
  ParsedFile Part = cantFail(ParsedFile::parse(File, Gfx900, 1));
  EXPECT_EQ(Part.module().getContext().getSyncScopeName(3), "a");
}

TEST(ParsedFile, ReadsWhatLlcPrintsAndCannotRead) {
  std::string Text = mirWithBody(
      "bb.0.a,b (align 4):\n"
      "V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def $vcc_lo, implicit $exec\n"
      "S_CBRANCH_VCCZ %bb.1, implicit killed $vcc_lo\n"
      "bb.1:\nATOMIC_FENCE 4, 1, mmra !5",
      "stack:\n  - { id: 9, size: 4 }\nmachineFunctionInfo:\n  scavengeFI: "
      "'%stack.9'\n");
  EXPECT_EQ(ParsedMir(Text, "gfx1030").mf().getInstructionCount(), 3U);
  EXPECT_EQ(errorFor(Text),
            "t.mir:9:50: error: in wave64 this operand must be '$vcc'");
}

TEST(ParsedFile, AFunctionsOwnAttributesDecide) {
  ParsedMir Mir("--- |\n  define void @f() \"target-cpu\"=\"gfx1010\" { ret "
                "void }\n...\n" +
                mirWithBody("S_NOP 0"));
  EXPECT_EQ(Mir.mf().getSubtarget().getCPU(), "gfx1010");
}

TEST(SourceMap, ReadsAnIdAsYamlDoes) {
  ParsedMir Mir(mirWithBody("%8 = IMPLICIT_DEF\n%010:sreg_32 = IMPLICIT_DEF",
                            "registers:\n  - { id: 010, class: vgpr_32 }\n"));
  SourceMap Source(Mir.File, Mir.function());
  ASSERT_TRUE(Source.isComplete());
  EXPECT_EQ(Source.nameOf(Register::index2VirtReg(0)), "8");
  EXPECT_EQ(Source.nameOf(Register::index2VirtReg(1)), "10");
}

TEST(SourceMap, RefusesTheTextOfAnotherFunction) {
  ParsedMir Mir(mirWithBody("%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0"));
  auto Pairs = [&](StringRef Body) {
    std::string Text = mirWithBody(Body);
    MirFile Other("", Text);
    return SourceMap(Other, {Other.functions()[0], Mir.mf()}).isComplete();
  };
  EXPECT_TRUE(Pairs("%5:vgpr_32 = IMPLICIT_DEF\n%4:vgpr_32 = COPY %5"));
  EXPECT_FALSE(Pairs("%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = KILL %0"));
  EXPECT_FALSE(Pairs("%0:vgpr_32 = IMPLICIT_DEF\n%0:vgpr_32 = COPY %1"));
}

TEST(SourceMap, GivesLinesAndTheAuthorsNames) {
  ParsedMir Mir(
      mirWithBody("; %3\n%40:vgpr_32 = COPY $vgpr0\n\n%lane:vgpr_32 = COPY %40",
                  "liveins:\n  - { reg: '$vgpr0', virtual-reg: '%7' }\n"
                  "registers:\n  - { id: 7, class: vgpr_32 }\n"));
  SourceMap Source(Mir.File, Mir.function());
  const MachineInstr &Last = Mir.mf().front().back();
  EXPECT_EQ(Source.lineOf(Last), 12U);
  EXPECT_EQ(Source.nameOf(Last.getOperand(0).getReg()), "lane");
  EXPECT_EQ(Source.nameOf(Last.getOperand(1).getReg()), "40");
}

static std::string manyFunctions(StringRef LastBody) {
  std::string Text;
  for (int I = 0; I < 40; ++I)
    Text +=
        formatv("---\nname: f{0}\nbody: |\n  bb.0:\n    ; {1}\n    {2}\n...\n",
                I, std::string(3000, 'x'), I == 39 ? LastBody : "S_NOP 0");
  return Text;
}

static Expected<std::vector<std::string>> readInParts(const std::string &Text) {
  return mapParts(MirFile("t.mir", Text), Gfx900, 4, [](ParsedFile &Part) {
    return std::to_string(Part.functions().size());
  });
}

TEST(Parts, ALargeFileIsSplitUnlessItsPartsNeedEachOther) {
  EXPECT_EQ(cantFail(readInParts(manyFunctions("S_NOP 0"))),
            std::vector<std::string>(4, "10"));
  EXPECT_EQ(cantFail(readInParts(manyFunctions("$sgpr0 = S_MOV_B32 @f0"))),
            std::vector<std::string>{"40"});
}

TEST(Parts, AnErrorHasItsLineInTheWholeFile) {
  EXPECT_EQ(toString(readInParts(manyFunctions("NOPE")).takeError()),
            "t.mir:279:5: error: unknown machine instruction name 'NOPE'");
  std::string Twice = manyFunctions("S_NOP 0") + "---\nname: f0\n...\n";
  EXPECT_TRUE(StringRef(toString(readInParts(Twice).takeError()))
                  .contains("redefinition"));
}

} // namespace parsed_file_test
