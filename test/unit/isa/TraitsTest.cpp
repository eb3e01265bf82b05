// Checks what we assume of LLVM's private AMDGPU tables.

#include "passes/isa/Instructions.h"
#include "passes/isa/Names.h"
#include "passes/isa/Opcodes.h"
#include "passes/isa/Registers.h"
#include "test/unit/support/ParsedMir.h"

#include "llvm/CodeGen/TargetInstrInfo.h"

#include <gtest/gtest.h>

namespace traits_test {

using namespace mirfix;

static const MCInstrDesc &descOf(StringRef Name) {
  return opcodeTable().get(opcodeNamed(Name));
}

TEST(Traits, FormatBitsAreWhereLlvmHasThem) {
  const std::pair<StringRef, uint64_t> Examples[] = {
      {"S_MOV_B32", SALU | SOP1},
      {"S_AND_B32", SALU | SOP2},
      {"S_CMP_EQ_U32", SALU | SOPC},
      {"S_MOVK_I32", SALU | SOPK},
      {"V_MOV_B32_e32", VALU | VOP1},
      {"V_AND_B32_e32", VALU | VOP2},
      {"V_CMP_EQ_U32_e32", VALU | VOPC},
      {"V_PK_ADD_U16", VALU | VOP3 | VOP3P},
      {"V_MOV_B32_sdwa", VALU | SDWA},
      {"V_MOV_B32_dpp", VALU | DPP},
      {"V_ACCVGPR_READ_B32_e64", VALU | VOP3 | MatrixUnit},
      {"BUFFER_LOAD_DWORD_OFFEN", MUBUF},
      {"TBUFFER_LOAD_FORMAT_X_OFFEN", MTBUF},
      {"S_LOAD_DWORD_IMM", SMEM},
      {"IMAGE_SAMPLE_V1_V2", MIMG | NeedsWholeQuads},
      {"EXP", EXPORT},
      {"GLOBAL_LOAD_DWORD", FLAT},
      {"DS_READ_B32", DS},
      {"SI_SPILL_V32_SAVE", VALU | SPILL}};
  uint64_t Named = 0;
  for (auto [Name, Bits] : Examples)
    Named |= Bits;
  for (auto [Name, Bits] : Examples)
    EXPECT_EQ(descOf(Name).TSFlags & Named, Bits) << Name.str();
}

TEST(Traits, OperandTypesAreWhereLlvmHasThem) {
  auto TypeOf = [](StringRef Name, unsigned Source) {
    const MCInstrDesc &Desc = descOf(Name);
    return sourceTypeOf(Desc.operands()[sourceOperands(Desc)[Source]]);
  };
  for (StringRef Name : {"V_ADD_U16_e32", "V_ADD_F16_e32", "V_FMA_MIX_F32"})
    EXPECT_EQ(TypeOf(Name, 0), SourceType::Bits16) << Name.str();
  for (StringRef Name : {"S_AND_B32", "V_ADD_F32_e32", "V_MOV_B32_sdwa"})
    EXPECT_EQ(TypeOf(Name, 0), SourceType::Bits32) << Name.str();
  EXPECT_EQ(TypeOf("S_AND_B64", 0), SourceType::Int64);
  EXPECT_EQ(TypeOf("V_ADD_F64_e64", 0), SourceType::Float64);
  EXPECT_EQ(TypeOf("V_PK_ADD_F16", 0), SourceType::Packed16);
  EXPECT_EQ(TypeOf("V_PK_ADD_U16", 0), SourceType::Packed16);
  EXPECT_EQ(TypeOf("V_PK_FMA_F32", 0), SourceType::Packed32);
  EXPECT_EQ(TypeOf("V_AND_B32_e32", 1), SourceType::None);
  EXPECT_TRUE(isSourceModifiers(descOf("V_ADD_F32_e64").operands()[1]));
  EXPECT_TRUE(isFixedLiteral(descOf("V_FMAAK_F32").operands()[3]));
}

TEST(Traits, TheProgramsOwnCheckAcceptsEveryGeneration) {
  for (StringRef CPU : {"gfx600", "gfx803", "gfx942", "gfx1100", "gfx1250"}) {
    ParsedMir Mir(mirWithBody("S_ENDPGM 0"), CPU);
    EXPECT_EQ(findShiftedLlvmNumber(Mir.mf().getSubtarget()), std::nullopt);
  }
}

TEST(Traits, HiddenInputsAndOtherLanesAreKnown) {
  for (StringRef Name : {"S_GETPC_B64", "S_CMOV_B32", "V_MOVRELS_B32_e32",
                         "V_MOV_B32_dpp", "V_WRITELANE_B32", "WQM", "WWM_COPY"})
    EXPECT_FALSE(traitsOf(opcodeNamed(Name)).Pure) << Name.str();
  for (StringRef Name : {"V_READLANE_B32", "V_READFIRSTLANE_B32", "SI_CALL",
                         "DS_BPERMUTE_B32", "V_PERMLANE16_B32_e64",
                         "V_MFMA_F32_4X4X1F32_e64", "IMAGE_SAMPLE_V1_V2"})
    EXPECT_FALSE(traitsOf(opcodeNamed(Name)).ReadsOwnLanes) << Name.str();
}

TEST(Traits, CommutesAsLlvmDoes) {
  ParsedMir Mir(mirWithBody("%0:sreg_32 = IMPLICIT_DEF"), "gfx90a");
  MachineFunction &MF = Mir.mf();
  const TargetInstrInfo &TII = *MF.getSubtarget().getInstrInfo();
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  unsigned Compared = 0;
  for (unsigned Opcode : seq(TII.getNumOpcodes())) {
    const MCInstrDesc &Desc = TII.get(Opcode);
    if (!Desc.isPseudo() || !commutedOpcode(Opcode))
      continue;
    MachineInstr *MI = MF.CreateMachineInstr(Desc, DebugLoc());
    MF.front().push_back(MI);
    for (unsigned I : seq(Desc.getNumOperands())) {
      const TargetRegisterClass *Class = TII.getRegClass(Desc, I);
      MI->addOperand(Class ? MachineOperand::CreateReg(
                                 MF.getRegInfo().createVirtualRegister(
                                     TRI.getAllocatableClass(Class)),
                                 I < Desc.getNumDefs())
                           : MachineOperand::CreateImm(0));
    }
    // LLVM declines where this GPU lacks the other opcode.
    if (TII.commuteInstruction(*MI)) {
      EXPECT_EQ(commutedOpcode(Opcode), MI->getOpcode())
          << TII.getName(Opcode).str();
      ++Compared;
    }
  }
  EXPECT_GT(Compared, 200U);
}

TEST(Registers, WordsAndRegistersCorrespond) {
  const std::pair<StringRef, WordRange> Examples[] = {
      {"SGPR4_SGPR5", {word::Sgpr0 + 4, 2}},
      {"VGPR3_VGPR4_VGPR5", {word::Vgpr0 + 3, 3}},
      {"AGPR255", {word::Agpr0 + 255, 1}},
      {"VCC", {word::VccLo, 2}},
      {"EXEC_HI", {word::ExecHi, 1}},
      {"M0", {word::M0, 1}},
      {"SCC", {word::Scc, 1}}};
  for (auto [Name, Words] : Examples) {
    EXPECT_EQ(physicalWords(registerNamed(Name)), Words) << Name.str();
    EXPECT_EQ(physicalRegister(Words), registerNamed(Name)) << Name.str();
  }
  EXPECT_TRUE(physicalWords(registerNamed("VGPR1_HI16")).Half);
  EXPECT_EQ(physicalWords(registerNamed("SGPR_NULL")).Count, 0);
  EXPECT_FALSE(physicalRegister({word::Sgpr0 + 1, 2}));
}

TEST(Registers, HighVgprsAreNoOtherRegisters) {
  for (StringRef Name : {"VGPR256", "VGPR300", "VGPR1023", "VGPR255_VGPR256"})
    EXPECT_TRUE(isHighVgpr(registerNamed(Name))) << Name.str();
  for (StringRef Name : {"VGPR255", "AGPR0", "SGPR0", "VCC"})
    EXPECT_FALSE(isHighVgpr(registerNamed(Name))) << Name.str();
  EXPECT_EQ(physicalWords(registerNamed("VGPR300")).Count, 0);
  EXPECT_FALSE(physicalWords(registerNamed("VGPR255_VGPR256"))
                   .overlaps(physicalWords(registerNamed("AGPR0"))));
}

TEST(Traits, OpcodesAndRegistersFitTheRememberedTables) {
  EXPECT_LE(opcodeTable().getNumOpcodes(), 1U << 16);
  EXPECT_LE(registerTable().getNumRegs(), 1U << 16);
}

} // namespace traits_test
