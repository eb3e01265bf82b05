#include "tool/mir/Translation.h"
#include "passes/isa/Instructions.h"

#include "test/unit/support/ParsedMir.h"
#include "tool/syntax/Keys.h"

#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

namespace translation_test {

using namespace mirfix;

static constexpr StringRef From23 = "frameInfo:\n  framePointerPolicy: none\n";
static constexpr StringRef From21 = "frameInfo:\n  savePoint: ''\n";

static std::string notesFor(StringRef Body, StringRef Fields) {
  std::string Text = mirWithBody(Body, Fields), Notes;
  for (const Diagnostic &Note : readingNotes(MirFile("t.mir", Text)))
    Notes += Note.Message;
  return Notes;
}

static StringRef classOfAsmOperand(StringRef Flags, StringRef Fields) {
  ParsedMir Mir(mirWithBody(
      ("INLINEASM &\"\", " + Flags + ", def %0:vgpr_32").str(), Fields));
  const TargetSubtargetInfo &Target = Mir.mf().getSubtarget();
  const TargetRegisterClass *Class =
      Mir.mf().front().front().getRegClassConstraint(3, Target.getInstrInfo(),
                                                     Target.getRegisterInfo());
  return Class ? Target.getRegisterInfo()->getRegClassName(Class) : "";
}

TEST(Translation, InlineAssemblyGetsItsClassByName) {
  EXPECT_EQ(classOfAsmOperand("1, 2228234 /* regdef:VGPR_32 */", From21),
            "VGPR_32");
  EXPECT_EQ(classOfAsmOperand("1, 2228234 /* regdef:VGPR_32 */", ""),
            "VGPR_32");
  EXPECT_EQ(classOfAsmOperand("sideeffect attdialect, regdef:VGPR_32", ""),
            "VGPR_32");
  EXPECT_TRUE(
      StringRef(notesFor("INLINEASM &\"\", 1, 2228234, def %0:vgpr_32", From21))
          .contains("no comment names this one"));
}

TEST(Translation, ReadsFloatsExactly) {
  ParsedMir Mir(mirWithBody("%0:_(f32) = G_FCONSTANT float f0x3C23D70A\n"
                            "%1:_(f16) = G_FCONSTANT half 2.509770e+00\n"
                            "%2:_(f32) = G_FCONSTANT float -inf\n"
                            "%3:_(f32) = G_FCONSTANT float f0x7F800001\n"
                            "%4:_(f64) = G_FCONSTANT double +qnan\n"
                            "%5:_(f32) = G_FCONSTANT float 1.000000e-01",
                            From23));
  std::vector<uint64_t> Bits;
  for (const MachineInstr &MI : Mir.mf().front())
    Bits.push_back(MI.getOperand(1)
                       .getFPImm()
                       ->getValue()
                       .bitcastToAPInt()
                       .getZExtValue());
  EXPECT_EQ(Bits,
            (std::vector<uint64_t>{0x3C23D70A, 0x4105, 0xFF800000, 0x7F800001,
                                   0x7FF8000000000000, 0x3DCCCCCD}));
}

TEST(Translation, ReadsOpcodesAndOperandsThatChanged) {
  ParsedMir Mir(mirWithBody("%0:_(i32) = G_IMPLICIT_DEF\n"
                            "%1:_(i32) = G_CTLZ_ZERO_POISON %0(i32)\n"
                            "%2:_(f32) = G_BITCAST %1\n"
                            "%3:vgpr_32 = lr-split IMPLICIT_DEF\n"
                            "%4:vreg_64 = SUBREG_TO_REG %3, %subreg.sub0",
                            ""));
  EXPECT_EQ(Mir.Parsed.version().First, 23U);
  auto Next = std::next(Mir.mf().front().begin());
  EXPECT_EQ(Next++->getOpcode(), TargetOpcode::G_CTLZ_ZERO_UNDEF);
  EXPECT_TRUE(Next->isCopy());
  EXPECT_EQ(Mir.mf().front().back().getNumOperands(), 4U);
  EXPECT_EQ(withOperandsOf(Mir.Parsed.version(),
                           "%4 = SUBREG_TO_REG 0, %3, %subreg.sub0"),
            "%4 = SUBREG_TO_REG %3, %subreg.sub0");
}

// The numbers are llvm-mc's for the same waits.
TEST(Translation, EncodesAWaitForTheFunctionsGpu) {
  auto Encode = [](StringRef Wait, StringRef CPU) {
    ParsedMir Mir(mirWithBody(Wait, ""), CPU);
    return Mir.mf().front().front().getOperand(0).getImm();
  };
  EXPECT_EQ(Encode("S_WAITCNT .Vmcnt_17", "gfx900"), 0x4F71);
  EXPECT_EQ(Encode("S_WAITCNT .Lgkmcnt_2", "gfx803"), 0x027F);
  EXPECT_EQ(Encode("S_WAITCNT_soft .Vmcnt_0_Expcnt_1", "gfx1030"), 0x3F10);
  EXPECT_EQ(Encode("S_WAITCNT .Vmcnt_1_Lgkmcnt_2", "gfx1100"), 0x0427);
  EXPECT_EQ(Encode("S_WAITCNT_DEPCTR .VaVdst_1_VmVsrc_2_VaVcc_0", "gfx1100"),
            0x1F89);
}

TEST(Translation, AnOldCallPreservesMoreSgprs) {
  constexpr StringRef Call =
      "$sgpr46 = S_MOV_B32 0\n"
      "dead $sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu\n"
      "S_NOP 0, implicit $sgpr46";
  ParsedMir Old(
      mirWithBody(Call, "tracksRegLiveness: true\nhasEHCatchret: false\n"));
  ASSERT_EQ(Old.Parsed.functions().size(), 1U);
  const MCPhysReg *Saved = Old.mf().getRegInfo().getCalleeSavedRegs();
  while (*Saved && *Saved != Old.mf().front().front().getOperand(0).getReg())
    ++Saved;
  EXPECT_NE(*Saved, 0);
  EXPECT_THROW(ParsedMir(mirWithBody(Call)), std::runtime_error);
}

TEST(Translation, Llvm19HasWiderClasses) {
  ParsedMir Old(
      mirWithBody("%0:sreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = IMPLICIT_DEF\n"
                  "GLOBAL_STORE_DWORD_SADDR %1, %1, %0, 0, 0, implicit $exec",
                  "hasEHCatchret: false\n"));
  EXPECT_EQ(
      withOperandsOf(Old.Parsed.version(), "%0:sreg_64_xexec_xnull = COPY %2"),
      "%0:sreg_64_xexec = COPY %2");
}

TEST(Translation, Llvm19CallsWholeRegistersTrue16) {
  auto OpcodesOf = [](StringRef Body) {
    ParsedMir Old(mirWithBody(Body, "hasEHCatchret: false\n"), "gfx1100");
    std::string Names;
    for (const MachineInstr &MI : Old.mf().front())
      Names += opcodeName(MI).str() + " ";
    return Names;
  };
  EXPECT_EQ(
      OpcodesOf(
          "$vgpr0 = V_MAX_I16_t16_e64 1, $vgpr1, implicit $exec\n"
          "$sgpr0 = V_CMP_CLASS_F16_t16_e64 0, $vgpr0, 3, implicit $exec"),
      "V_MAX_I16_fake16_e64 V_CMP_CLASS_F16_fake16_e64 ");
  EXPECT_EQ(OpcodesOf("$vgpr0 = V_CEIL_F16_t16_e32 $vgpr0, implicit $mode, "
                      "implicit $exec, implicit-def $vgpr0_lo16"),
            "V_CEIL_F16_fake16_e32 ");
  EXPECT_EQ(OpcodesOf("$vgpr0_lo16 = V_CEIL_F16_t16_e32 $vgpr0_hi16, implicit "
                      "$mode, implicit $exec"),
            "V_CEIL_F16_t16_e32 ");
  EXPECT_EQ(
      withOperandsOf({19, 19}, "%1 = V_CMP_CLASS_F16_t16_e64 2, %0, 0, 3"),
      "%1 = V_CMP_CLASS_F16_t16_e64 2, %0, 3");
}

TEST(Translation, LeavesOutWhatItWouldHaveToGuess) {
  for (auto [Body, Cause] :
       std::initializer_list<std::pair<StringRef, StringRef>>{
           {"ASYNCMARK", "has no opcode ASYNCMARK"},
           {"S_NOP 0, 1", "has other operands for S_NOP"},
           {"GLOBAL_LOAD_LDS_DWORD $vgpr0_vgpr1, 0, 0, 1, implicit $m0, "
            "implicit $exec",
            "has other operands"},
           {"%0:_(bf16) = G_IMPLICIT_DEF", "cannot tell the type bf16"},
           {"%0:vgpr_33 = IMPLICIT_DEF", "no register class 'vgpr_33'"}}) {
    EXPECT_TRUE(StringRef(notesFor(Body, From23)).contains(Cause))
        << Body.str();
    EXPECT_TRUE(
        ParsedMir(mirWithBody(Body, From23)).Parsed.functions().empty());
  }
}

TEST(Translation, NotesAnUnknownKeyOnce) {
  constexpr StringRef Fields =
      "colour: red\nstack:\n  - { id: 0, size: 4, colour: red }\n";
  EXPECT_EQ(
      notesFor("S_NOP 0", Fields),
      "LLVM 22 has no key 'colour'; it stays in the file, but is ignored");
  EXPECT_EQ(ParsedMir(mirWithBody("S_NOP 0", Fields)).mf().size(), 1U);
  EXPECT_EQ(notesFor("S_NOP 0", From23), "");
}

TEST(Translation, KnowsEveryKeyInLLVMsHeader) {
  auto Header = MemoryBuffer::getFile(
      MIRFIX_LLVM_BIN_DIR "/../include/llvm/CodeGen/MIRYamlMapping.h");
  ASSERT_TRUE(Header);
  unsigned Count = 0;
  for (StringRef Rest = (*Header)->getBuffer();
       !(Rest = Rest.split("YamlIO.map").second).empty(); ++Count) {
    StringRef Key = Rest.split('"').second.split('"').first;
    EXPECT_TRUE(isLinkedField({Key})) << Key.str();
  }
  EXPECT_GT(Count, 100U);
}

TEST(Translation, ATripleMayNameTheGpu) {
  using Pair = std::pair<std::string, std::string>;
  EXPECT_EQ(splitGpuTriple("amdgpu9.0a-amd-amdhsa"),
            Pair("amdgcn-amd-amdhsa", "gfx90a"));
  EXPECT_EQ(splitGpuTriple("amdgpu10.3"), Pair("amdgcn", "gfx10-3-generic"));
  EXPECT_EQ(splitGpuTriple("amdgpu--"), Pair("amdgcn--", ""));
  EXPECT_EQ(splitGpuTriple("r600"), Pair("r600", ""));
}

} // namespace translation_test
