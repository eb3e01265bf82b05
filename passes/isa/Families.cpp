#include "passes/isa/Gpu.h"

#include "passes/isa/Names.h"
#include "passes/isa/Remembered.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/TargetInstrInfo.h"

namespace mirfix {

std::optional<Family> familyOf(StringRef CPU) {
  return StringSwitch<std::optional<Family>>(CPU)
      .Case("gfx908", Gfx908)
      .Case("gfx90a", Gfx90a)
      .Cases({"gfx942", "gfx950", "gfx9-4-generic"}, Gfx942)
      .StartsWith("gfx90", Gfx900)
      .Case("gfx9-generic", Gfx900)
      .StartsWith("gfx101", Gfx1010)
      .Case("gfx10-1-generic", Gfx1010)
      .StartsWith("gfx103", Gfx1030)
      .Case("gfx10-3-generic", Gfx1030)
      .Default(std::nullopt);
}

constexpr unsigned Everywhere = AnyGfx9 | AnyGfx10;
constexpr unsigned WithAgprs = Gfx908 | Gfx90a | Gfx942;
constexpr unsigned WithMad = Gfx900 | Gfx908 | Gfx90a | Gfx1010;

/// The opcodes that have an _e32 and an _e64 form, by their stem.
static unsigned familiesWithBothForms(StringRef Stem) {
  // V_CMP_<relation>_<type>
  if (Stem.consume_front("V_CMP_")) {
    auto [Relation, Type] = Stem.split('_');
    return is_contained({"F", "T", "TRU"}, Relation) || Type.contains('_')
               ? 0
               : Everywhere;
  }
  return StringSwitch<unsigned>(Stem)
      .Cases({"V_MOV_B32", "V_CNDMASK_B32"}, Everywhere)
      .Cases({"V_NOT_B32", "V_AND_B32", "V_OR_B32", "V_XOR_B32"}, Everywhere)
      .Cases({"V_LSHLREV_B32", "V_LSHRREV_B32", "V_ASHRREV_I32"}, Everywhere)
      .Cases({"V_ADD_U32", "V_SUB_U32", "V_SUBREV_U32"}, Everywhere)
      .Cases({"V_ADDC_U32", "V_SUBB_U32", "V_SUBBREV_U32"}, Everywhere)
      .Cases({"V_MIN_U32", "V_MAX_U32", "V_MIN_I32", "V_MAX_I32"}, Everywhere)
      .Cases({"V_MUL_U32_U24", "V_MUL_HI_U32_U24"}, Everywhere)
      .Cases({"V_MUL_I32_I24", "V_MUL_HI_I32_I24"}, Everywhere)
      .Cases({"V_ADD_F32", "V_SUB_F32", "V_SUBREV_F32"}, Everywhere)
      .Cases({"V_MUL_F32", "V_MIN_F32", "V_MAX_F32"}, Everywhere)
      .Cases({"V_ADD_F16", "V_SUB_F16", "V_SUBREV_F16"}, Everywhere)
      .Cases({"V_MUL_F16", "V_MIN_F16", "V_MAX_F16"}, Everywhere)
      .Cases({"V_RCP_F32", "V_RCP_IFLAG_F32", "V_RSQ_F32"}, Everywhere)
      .Cases({"V_SQRT_F32", "V_LOG_F32", "V_EXP_F32"}, Everywhere)
      .Cases({"V_CVT_F32_U32", "V_CVT_F32_I32", "V_CVT_F64_U32"}, Everywhere)
      .Cases({"V_ADD_CO_U32", "V_SUB_CO_U32", "V_SUBREV_CO_U32"}, AnyGfx9)
      .Cases({"V_ADD_U16", "V_SUB_U16", "V_SUBREV_U16"}, AnyGfx9)
      .Cases({"V_MIN_U16", "V_MAX_U16", "V_MIN_I16", "V_MAX_I16"}, AnyGfx9)
      .Cases({"V_LSHLREV_B16", "V_LSHRREV_B16", "V_ASHRREV_I16"}, AnyGfx9)
      .Case("V_MUL_LO_U16", AnyGfx9)
      .Case("V_MAC_F32", WithMad)
      .Case("V_FMAC_F32", WithAgprs | AnyGfx10)
      .Default(0);
}

static uint8_t findFamilies(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  unsigned Families =
      StringSwitch<unsigned>(Name)
          .Cases({"COPY", "REG_SEQUENCE", "S_BRANCH"}, Everywhere)
          .Cases({"S_MOV_B32", "S_MOV_B64"}, Everywhere)
          .Cases({"S_MOV_B64_IMM_PSEUDO", "V_MOV_B64_PSEUDO"}, Everywhere)
          .Cases({"SI_KILL_I1_PSEUDO", "SI_KILL_I1_TERMINATOR"}, Everywhere)
          .Cases({"V_FMA_F32_e64", "V_FMA_F64_e64"}, Everywhere)
          .Cases({"V_ACCVGPR_READ_B32_e64", "V_ACCVGPR_WRITE_B32_e64"},
                 WithAgprs)
          .Cases({"V_MAD_F32_e64", "V_MADAK_F32", "V_MADMK_F32"}, WithMad)
          .Cases({"V_FMAAK_F32", "V_FMAMK_F32"}, Gfx942 | AnyGfx10)
          .Default(0);
  if (!Families && (Name.consume_back("_e32") || Name.consume_back("_e64")))
    return familiesWithBothForms(Name);
  return Families;
}

unsigned familiesWith(unsigned Opcode) {
  return remembered<findFamilies>(Opcode);
}

} // namespace mirfix
