#include "passes/isa/LlvmNumbers.h"

#include "passes/isa/Names.h"

#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/TargetRegistry.h"

namespace mirfix {
namespace {

/// A value of AMDGPU::OperandType, and an operand that has it.
struct OperandKind {
  uint8_t Number;
  SourceType Type;
  StringLiteral Sample;
  unsigned Operand;
};

constexpr uint8_t FixedLiteral = 38, FixedHalfLiteral = 39,
                  SourceModifiers = 45;

constexpr OperandKind OperandKinds[] = {
    {13, SourceType::Bits32, "S_AND_B32", 1},
    {14, SourceType::Int64, "S_AND_B64", 1},
    {15, SourceType::Bits16, "V_ADD_U16_e32", 1},
    {16, SourceType::Bits32, "V_ADD_F32_e32", 1},
    {17, SourceType::Float64, "V_ADD_F64_e64", 2},
    {19, SourceType::Bits16, "V_ADD_F16_e32", 1},
    {21, SourceType::Packed16, "V_PK_ADD_F16", 2},
    {23, SourceType::Packed16, "V_PK_ADD_U16", 2},
    {25, SourceType::Packed32, "V_PK_MOV_B32", 2},
    {26, SourceType::Packed32, "V_PK_ADD_F32", 2},
    // These take inline constants only.
    {27, SourceType::Bits16, "V_ADD_U16_sdwa", 2},
    {28, SourceType::Bits32, "V_ADD_U32_sdwa", 2},
    {31, SourceType::Bits16, "V_ADD_F16_sdwa", 2},
    {32, SourceType::Bits32, "V_ADD_F32_sdwa", 2},
    {FixedLiteral, SourceType::None, "V_FMAAK_F32", 3},
    {FixedHalfLiteral, SourceType::None, "V_FMAAK_F16", 3},
    {SourceModifiers, SourceType::None, "V_ADD_F32_e64", 1}};

constexpr std::pair<StringLiteral, uint64_t> FormatSamples[] = {
    {"S_MOV_B32", SALU | SOP1},
    {"S_AND_B32", SALU | SOP2},
    {"S_CMP_EQ_U32", SALU | SOPC},
    {"S_MOVK_I32", SALU | SOPK},
    {"V_MOV_B32_e32", VALU | VOP1},
    {"V_AND_B32_e32", VALU | VOP2},
    {"V_CMP_EQ_U32_e32", VALU | VOPC},
    {"V_PK_ADD_U16", VALU | VOP3 | VOP3P | HasClamp},
    {"V_MOV_B32_sdwa", VALU | SDWA},
    {"V_MOV_B32_dpp", VALU | DPP},
    {"V_ACCVGPR_READ_B32_e64", VALU | VOP3 | MatrixUnit},
    {"BUFFER_LOAD_DWORD_OFFEN", MUBUF},
    {"TBUFFER_LOAD_FORMAT_X_OFFEN", MTBUF},
    {"S_LOAD_DWORD_IMM", SMEM},
    {"IMAGE_SAMPLE_V1_V2", MIMG | NeedsWholeQuads},
    {"IMAGE_LOAD_V1_V1_gfx12", VIMAGE},
    {"IMAGE_SAMPLE_V1_V2_gfx12", VSAMPLE | NeedsWholeQuads},
    {"V_RCP_F32_e32", VALU | VOP1 | TRANS},
    {"LDS_PARAM_LOAD", LDSDIR},
    {"EXP", EXPORT},
    {"GLOBAL_LOAD_DWORD", FLAT},
    {"DS_READ_B32", DS},
    {"SI_SPILL_V32_SAVE", VALU | SPILL}};

/// Opcodes whose result has a class with just this flag.
constexpr std::pair<StringLiteral, ClassFlag> ClassSamples[] = {
    {"S_MOV_B32", HasSgpr},
    {"V_MOV_B32_e32", HasVgpr},
    {"V_ACCVGPR_WRITE_B32_e64", HasAgpr}};

/// What LLVM's assembly printer makes of these modifiers on src0.
struct ModifierSample {
  StringLiteral Opcode;
  unsigned Modifiers;
  StringLiteral Printed;
};

constexpr ModifierSample ModifierSamples[] = {
    {"V_ADD_F32_e64_vi", modifier::Neg, "neg(0)"},
    {"V_ADD_F32_e64_vi", modifier::Abs, "|0|"},
    {"V_ADD_U32_sdwa_gfx9", modifier::SignExtend, "sext(0)"},
    {"V_PK_ADD_F16_vi", modifier::OpSel, "op_sel:[1,0]"},
    {"V_PK_ADD_F16_vi", modifier::OpSelHi, "op_sel_hi:[1,0]"}};

const MCInstrDesc &descOf(StringRef Name) {
  return opcodeTable().get(opcodeNamed(Name));
}

bool printsAsExpected(const ModifierSample &Sample, MCInstPrinter &Printer,
                      const TargetSubtargetInfo &Subtarget) {
  const MCInstrDesc &Desc = descOf(Sample.Opcode);
  MCInst Inst;
  Inst.setOpcode(Desc.getOpcode());
  Inst.addOperand(MCOperand::createReg(
      Subtarget.getInstrInfo()->getRegClass(Desc, 0)->getRegister(0)));
  for (unsigned I = 1; I < Desc.getNumOperands(); ++I)
    Inst.addOperand(MCOperand::createImm(I == 1 ? Sample.Modifiers : 0));
  SmallString<128> Text;
  raw_svector_ostream OS(Text);
  Printer.printInst(&Inst, 0, "", Subtarget, OS);
  return Text.str().contains(Sample.Printed);
}

} // namespace

SourceType sourceTypeOf(const MCOperandInfo &Operand) {
  static constexpr auto Types = [] {
    std::array<SourceType, 256> ByNumber = {};
    for (const OperandKind &Kind : OperandKinds)
      ByNumber[Kind.Number] = Kind.Type;
    return ByNumber;
  }();
  return Types[Operand.OperandType];
}

bool isSourceModifiers(const MCOperandInfo &Operand) {
  return Operand.OperandType == SourceModifiers;
}

bool isFixedLiteral(const MCOperandInfo &Operand) {
  return Operand.OperandType == FixedLiteral;
}

bool isLiteralOperand(const MCOperandInfo &Operand) {
  return isFixedLiteral(Operand) || Operand.OperandType == FixedHalfLiteral;
}

std::optional<std::string>
findShiftedLlvmNumber(const TargetSubtargetInfo &Subtarget) {
  uint64_t AllFormats = 0;
  for (auto [Name, Formats] : FormatSamples)
    AllFormats |= Formats;
  for (auto [Name, Formats] : FormatSamples)
    if ((descOf(Name).TSFlags & AllFormats) != Formats)
      return Name.str();

  for (const OperandKind &Kind : OperandKinds)
    if (descOf(Kind.Sample).operands()[Kind.Operand].OperandType != Kind.Number)
      return Kind.Sample.str();

  for (auto [Name, Flag] : ClassSamples)
    if ((Subtarget.getInstrInfo()->getRegClass(descOf(Name), 0)->TSFlags &
         (HasSgpr | HasVgpr | HasAgpr)) != Flag)
      return Name.str();

  MCAsmInfo Syntax;
  std::unique_ptr<MCInstPrinter> Printer(amdgpuTarget().createMCInstPrinter(
      Subtarget.getTargetTriple(), 0, Syntax, opcodeTable(), registerTable()));
  for (const ModifierSample &Sample : ModifierSamples)
    if (!printsAsExpected(Sample, *Printer, Subtarget))
      return Sample.Opcode.str();
  return std::nullopt;
}

} // namespace mirfix
