// Shows that each opcode which a pass can create assembles on each GPU that
// the model allows it for, and checks the model's other answers.

#include "passes/isa/Gpu.h"
#include "passes/isa/Names.h"
#include "passes/isa/Registers.h"
#include "passes/isa/Traits.h"
#include "test/unit/support/ParsedMir.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

#include <gtest/gtest.h>

namespace gpu_test {

using namespace mirfix;

/// Some register for the operand, spelled as in MIR.
static std::string registerIn(const TargetRegisterClass &Class) {
  for (StringRef Name :
       {"VGPR0", "VGPR0_VGPR1", "AGPR0", "SGPR0", "SGPR0_SGPR1"})
    if (Class.contains(registerNamed(Name)))
      return "$" + Name.lower();
  throw std::runtime_error("unexpected register class");
}

static std::string exampleOf(unsigned Opcode, const TargetInstrInfo &TII) {
  const MCInstrDesc &Desc = TII.get(Opcode);
  std::vector<std::string> Results, Operands;
  for (unsigned I : seq(Desc.getNumOperands())) {
    const TargetRegisterClass *Class = TII.getRegClass(Desc, I);
    (I < Desc.getNumDefs() ? Results : Operands)
        .push_back(Class ? registerIn(*Class) : "0");
  }
  auto Spell = [](MCRegister Reg) {
    return " $" + StringRef(registerTable().getName(Reg)).lower();
  };
  for (MCRegister Reg : Desc.implicit_defs())
    Operands.push_back("implicit-def" + Spell(Reg));
  for (MCRegister Reg : Desc.implicit_uses())
    Operands.push_back("implicit" + Spell(Reg));
  return join(Results, ", ") + (Results.empty() ? "" : " = ") +
         TII.getName(Opcode).str() + " " + join(Operands, ", ") + "\n";
}

/// Whether llc makes an object file of the body, starting at this pass.
static bool assembles(StringRef Body, StringRef CPU, StringRef From) {
  SmallString<64> Path;
  int Descriptor = 0;
  if (sys::fs::createTemporaryFile("opcodes", "mir", Descriptor, Path))
    throw std::runtime_error("can't make a temporary file");
  FileRemover Remover(Path);
  raw_fd_ostream(Descriptor, /*shouldClose=*/true)
      << "--- |\n  define amdgpu_ps void @f() { ret void }\n...\n"
      << mirWithBody(Body);
  std::string CpuFlag = ("-mcpu=" + CPU).str();
  std::string Start = ("-start-before=" + From).str();
  return sys::ExecuteAndWait(MIRFIX_LLVM_BIN_DIR "/llc",
                             {"llc", "-mtriple=amdgcn", CpuFlag, Start,
                              "-filetype=obj", "-o", "/dev/null", Path},
                             std::nullopt, {"", "", ""}) == 0;
}

class Opcodes : public testing::TestWithParam<const char *> {};

TEST_P(Opcodes, ThatPassesCreateAssemble) {
  StringRef CPU = GetParam();
  ParsedMir Mir(mirWithBody("S_ENDPGM 0"), CPU);
  const TargetInstrInfo &TII = *Mir.mf().getSubtarget().getInstrInfo();
  Gpu Model(Mir.mf().getSubtarget());
  std::string Body = "liveins: $sgpr0_sgpr1, $vgpr0_vgpr1, $agpr0, $vcc\n";
  unsigned Listed = 0;
  for (unsigned Opcode : seq(TII.getNumOpcodes()))
    if (Model.mayCreate(Opcode) && traitsOf(Opcode).Pure &&
        isTargetSpecificOpcode(Opcode)) {
      Body += exampleOf(Opcode, TII);
      ++Listed;
    }
  EXPECT_GT(Listed, is_contained({9U, 10U}, Model.generation()) ? 200U : 189U);
  EXPECT_TRUE(assembles(Body + "S_ENDPGM 0", CPU, "postrapseudos"));

  // The rest are lowered earlier.
  EXPECT_TRUE(assembles(R"(bb.0:
    %0:vgpr_32 = IMPLICIT_DEF
    %2:vgpr_32 = COPY %0
    %1:vreg_64_align2 = REG_SEQUENCE %2, %subreg.sub0, %2, %subreg.sub1
    SI_KILL_I1_PSEUDO 0, 0, implicit-def $exec, implicit-def $scc, implicit $exec
    SI_KILL_I1_TERMINATOR 0, 0, implicit-def $exec, implicit-def $scc, implicit $exec
    S_BRANCH %bb.1
  bb.1:
    S_ENDPGM 0, implicit %1)",
                        CPU, "finalize-isel"));
}

INSTANTIATE_TEST_SUITE_P(Gpu, Opcodes,
                         testing::Values("gfx900", "gfx906", "gfx908", "gfx90a",
                                         "gfx942", "gfx950", "gfx1010",
                                         "gfx1030", "gfx600", "gfx803",
                                         "gfx1100", "gfx1200", "generic",
                                         "gfx700", "gfx1150"));

static Gpu modelOf(StringRef CPU, StringRef Features = "") {
  return Gpu(
      ParsedMir(mirWithBody("S_ENDPGM 0"), CPU, Features).mf().getSubtarget());
}

TEST(Gpu, AnOpcodeThatTheTableLeavesOutDoesNotAssemble) {
  EXPECT_FALSE(modelOf("gfx900").mayCreate(opcodeNamed("V_FMAAK_F32")));
  StringRef Body = "liveins: $vgpr0\n$vgpr0 = V_FMAAK_F32 $vgpr0, $vgpr0, 0, "
                   "implicit $mode, implicit $exec\nS_ENDPGM 0";
  EXPECT_FALSE(assembles(Body, "gfx900", "postrapseudos"));
  EXPECT_TRUE(assembles(Body, "gfx1030", "postrapseudos"));
}

TEST(Gpu, IsKnownByItsWholeName) {
  for (StringRef CPU :
       {"gfx900", "gfx90c", "gfx9-4-generic", "gfx1036", "generic", "tahiti",
        "gfx803", "gfx1100", "gfx1153", "gfx12-generic"})
    EXPECT_TRUE(Gpu::exists(CPU) && Gpu::canRewriteFor(CPU)) << CPU.str();
  for (StringRef CPU : {"gfx1250", "gfx1251"})
    EXPECT_TRUE(Gpu::exists(CPU) && !Gpu::canRewriteFor(CPU)) << CPU.str();
  // No name at all stands for the generic GPU.
  EXPECT_TRUE(!Gpu::exists("") && Gpu::canRewriteFor(""));
  for (StringRef CPU : {"gfx90z", "gfx9000", "cypress"})
    EXPECT_FALSE(Gpu::exists(CPU) || Gpu::canRewriteFor(CPU)) << CPU.str();
}

TEST(Gpu, FollowsTheSubtarget) {
  Gpu Vega = modelOf("gfx900"), Navi = modelOf("gfx1030"),
      Latest = modelOf("gfx1250");
  EXPECT_EQ(Vega.waveSize(), 64U);
  EXPECT_EQ(Navi.waveSize(), 32U);
  EXPECT_EQ(modelOf("gfx1030", "+wavefrontsize64").waveSize(), 64U);
  EXPECT_EQ(Vega.numAgprs(), 0U);
  EXPECT_EQ(modelOf("gfx908").numAgprs(), 256U);
  EXPECT_TRUE(Navi.vop3TakesLiteral() && !Vega.vop3TakesLiteral());
  EXPECT_TRUE(modelOf("gfx1200").canExecute() && !Latest.canExecute());
}

TEST(Gpu, ConstantBusLimitIsTheVerifiers) {
  for (StringRef CPU : {"gfx900", "gfx1030"})
    for (StringRef Line :
         {"$vgpr0 = V_MUL_LO_U32_e64 $sgpr0, $sgpr1",
          "$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $sgpr0, $sgpr2_sgpr3"}) {
      unsigned Opcode = opcodeNamed(Line.split("= ").second.split(' ').first);
      std::string Text = mirWithBody((Line + ", implicit $exec").str(), "");
      if (modelOf(CPU).constantBusLimit(Opcode) == 2)
        EXPECT_NO_THROW(ParsedMir(Text, CPU));
      else
        EXPECT_ANY_THROW(ParsedMir(Text, CPU));
    }
}

} // namespace gpu_test
