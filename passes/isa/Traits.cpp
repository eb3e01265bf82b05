#include "passes/isa/Traits.h"

#include "passes/isa/Names.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/TargetOpcodes.h"

namespace mirfix {

static Control controlOf(StringRef Name) {
  return StringSwitch<Control>(Name)
      .Case("SI_INIT_M0", Control::InitM0)
      .StartsWith("SI_KILL_I1_", Control::KillMask)
      .StartsWith("SI_KILL_F32_COND_IMM_", Control::KillFloat)
      .Case("SI_DEMOTE_I1", Control::Demote)
      .Case("SI_IF", Control::If)
      .Case("SI_ELSE", Control::Else)
      .Case("SI_IF_BREAK", Control::IfBreak)
      .Case("SI_LOOP", Control::Loop)
      .Case("SI_END_CF", Control::EndCf)
      .StartsWith("S_AND_SAVEEXEC_B", Control::AndSaveExec)
      .StartsWith("S_OR_SAVEEXEC_B", Control::OrSaveExec)
      .Case("S_BRANCH", Control::Branch)
      .Case("S_CBRANCH_SCC0", Control::BranchIfScc0)
      .Case("S_CBRANCH_SCC1", Control::BranchIfScc1)
      .Case("S_CBRANCH_VCCZ", Control::BranchIfVccZero)
      .Case("S_CBRANCH_VCCNZ", Control::BranchIfVccNonZero)
      .Case("S_CBRANCH_EXECZ", Control::BranchIfExecZero)
      .Case("S_CBRANCH_EXECNZ", Control::BranchIfExecNonZero)
      .Case("S_ENDPGM", Control::EndProgram)
      .Case("S_SET_GPR_IDX_ON", Control::IndexRegisters)
      .StartsWith("ADJCALLSTACK", Control::AdjustStack)
      .StartsWith("S_MOVREL", Control::MoveIndexed)
      .StartsWith("V_MOVREL", Control::MoveIndexed)
      .StartsWith("V_SWAPREL", Control::MoveIndexed)
      .Default(Control::None);
}

/// ALU opcodes that read or do more than their descriptions say.
static bool hasHiddenEffect(StringRef Name) {
  return startsWithAny(Name, {"S_CBRANCH", "S_CMOV", "S_GET", "S_MOVREL",
                              "S_RFE", "S_SET", "V_CLREXCP", "V_CVT_PKACCUM",
                              "V_INTERP", "V_PK_FMAC", "V_MOVREL", "V_NOP",
                              "V_PIPEFLUSH", "V_PRNG", "V_SCREEN", "V_SWAP"});
}

static bool isMove(StringRef Name) {
  static constexpr StringRef Moves[] = {"S_MOV_B32",
                                        "S_MOV_B64",
                                        "S_MOV_B32_term",
                                        "S_MOV_B64_term",
                                        "S_MOV_B64_IMM_PSEUDO",
                                        "V_MOV_B32_e32",
                                        "V_MOV_B32_e64",
                                        "V_MOV_B64_e32",
                                        "V_MOV_B64_e64",
                                        "V_MOV_B64_PSEUDO",
                                        "V_ACCVGPR_READ_B32_e64",
                                        "V_ACCVGPR_WRITE_B32_e64",
                                        "V_ACCVGPR_MOV_B32",
                                        "AV_MOV_B32_IMM_PSEUDO",
                                        "AV_MOV_B64_IMM_PSEUDO"};
  return is_contained(Moves, Name);
}

static Traits targetIndependentTraits(unsigned Opcode) {
  Traits T;
  switch (Opcode) {
  case TargetOpcode::COPY:
    T.Move = true;
    [[fallthrough]];
  case TargetOpcode::PHI:
  case TargetOpcode::REG_SEQUENCE:
  case TargetOpcode::INSERT_SUBREG:
  case TargetOpcode::IMPLICIT_DEF:
    T.Pure = T.ReadsOwnLanes = true;
    break;
  default:
    break;
  }
  return T;
}

Traits findTraits(unsigned Opcode) {
  if (!isTargetSpecificOpcode(Opcode))
    return targetIndependentTraits(Opcode);

  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  StringRef Name = opcodeTable().getName(Opcode);
  bool Acts = Desc.mayLoad() || Desc.mayStore() || Desc.isCall() ||
              Desc.hasUnmodeledSideEffects() || Desc.isTerminator() ||
              hasHiddenEffect(Name);
  bool Alu =
      hasFormat(Desc, SOP1 | SOP2 | SOPC | SOPK | VOP1 | VOP2 | VOPC | VOP3) ||
      hasFormat(Desc, SDWA);
  // MAI covers the plain moves to and from AGPRs as well as the matrix ops.
  bool CrossesLanes = (Desc.isConvergent() && !hasFormat(Desc, VOPC)) ||
                      hasFormat(Desc, DPP | NeedsWholeQuads) ||
                      (hasFormat(Desc, MatrixUnit) && !isMove(Name)) ||
                      startsWithAny(Name, {"V_WMMA", "V_SWMMAC"});

  Traits T;
  T.Steers = controlOf(Name);
  T.Move = isMove(Name);
  // These pseudos set SCC to garbage and the rest from their operands.
  bool PurePseudo = startsWithAny(
      Name, {"SI_PC_ADD_REL_OFFSET", "S_ADD_U64_PSEUDO", "S_SUB_U64_PSEUDO",
             "V_ADD_U64_PSEUDO", "V_SUB_U64_PSEUDO"});
  bool WritesOtherLanes =
      startsWithAny(Name, {"V_SET_INACTIVE", "V_WRITELANE", "V_PERMLANE",
                           "V_MOV_B64_DPP"}) ||
      hasFormat(Desc, DPP);
  T.Pure = !Acts && !WritesOtherLanes && (Alu || T.Move || PurePseudo);
  T.RealAlu = T.Pure && Alu && !Name.contains("PSEUDO");
  bool Memory = hasFormat(Desc, AnyMemory);
  // Tests keep values alive with implicit operands on S_NOP and S_ENDPGM.
  T.ReadsOwnLanes =
      !CrossesLanes &&
      (T.Pure || Memory || hasFormat(Desc, EXPORT) ||
       (T.Steers != Control::None && T.Steers != Control::MoveIndexed) ||
       Name == "S_NOP");
  // From gfx10 on, a 16-bit result leaves the other half of its register alone.
  T.KeepsPartOfResult = hasFormat(Desc, SDWA) || Name.contains("D16") ||
                        (hasFormat(Desc, VALU) && Name.contains("16"));
  T.WidensLanes =
      hasFormat(Desc, NeedsWholeQuads) ||
      startsWithAny(Name, {"WQM", "SOFT_WQM", "STRICT_W", "V_SET_INACTIVE",
                           "SI_INIT_WHOLE_WAVE", "SI_WHOLE_WAVE_FUNC"});
  return T;
}

SmallVector<unsigned, 4> sourceOperands(const MCInstrDesc &Desc) {
  SmallVector<unsigned, 4> Sources;
  for (unsigned I = Desc.getNumDefs(); I < Desc.getNumOperands(); ++I)
    if (Desc.operands()[I].RegClass >= 0 || isFixedLiteral(Desc.operands()[I]))
      Sources.push_back(I);
  return Sources;
}

} // namespace mirfix
