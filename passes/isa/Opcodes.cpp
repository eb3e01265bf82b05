#include "passes/isa/Opcodes.h"

#include "passes/isa/Gpu.h"
#include "passes/isa/Names.h"
#include "passes/isa/Traits.h"

namespace mirfix {

const CommonOpcodes &commonOpcodes() {
  static const CommonOpcodes Opcodes = {
      opcodeNamed("S_BRANCH"), opcodeNamed("S_NOP"),
      opcodeNamed("V_READFIRSTLANE_B32"), opcodeNamed("V_WRITELANE_B32"),
      opcodeNamed("S_MOV_B64_IMM_PSEUDO")};
  return Opcodes;
}

std::optional<unsigned> moveOpcodeFor(Bank To, WordRange Words) {
  static const unsigned Scalar[] = {opcodeNamed("S_MOV_B32"),
                                    opcodeNamed("S_MOV_B64")};
  static const unsigned Vector[] = {opcodeNamed("V_MOV_B32_e32"),
                                    opcodeNamed("V_MOV_B64_PSEUDO")};
  static const unsigned Accumulator = opcodeNamed("V_ACCVGPR_WRITE_B32_e64");
  if (Words.Half || Words.Count == 0 || Words.Count > 2)
    return std::nullopt;
  if (To == Bank::Scalar || To == Bank::Vgpr)
    return (To == Bank::Scalar ? Scalar : Vector)[Words.Count - 1];
  if (To == Bank::Agpr && Words.Count == 1)
    return Accumulator;
  return std::nullopt;
}

/// LLVM's commuteInstruction knows this too, but needs an instruction whose
/// operands are legal both ways round. TraitsTest checks that the two agree.
static std::optional<unsigned> findCommuted(unsigned Opcode) {
  const MCInstrDesc &Desc = opcodeTable().get(Opcode);
  if (!Desc.isCommutable() || !traitsOf(Opcode).RealAlu ||
      hasFormat(Desc, SOPK | SDWA | VOP3P))
    return std::nullopt;

  StringRef Name = opcodeTable().getName(Opcode);
  static constexpr std::pair<StringRef, StringRef> Mirrors[] = {
      {"CMP_LT_", "CMP_GT_"},   {"CMP_LE_", "CMP_GE_"},
      {"CMP_NLT_", "CMP_NGT_"}, {"CMP_NLE_", "CMP_NGE_"},
      {"SUB_", "SUBREV_"},      {"SUBB_", "SUBBREV_"}};
  StringRef Unit = Name.take_front(2), Rest = Name.drop_front(2);
  // Their SCC says which operand won.
  if (startsWithAny(Name, {"S_MIN_", "S_MAX_"}))
    return std::nullopt;
  for (auto [One, Other] : Mirrors) {
    if (Rest.starts_with(Other))
      std::swap(One, Other);
    if (Rest.consume_front(One))
      return findOpcode((Unit + Other + Rest).str());
  }
  if (startsWithAny(Rest,
                    {"ADD_U",    "ADD_I",   "ADD_F",   "ADD_CO_",  "ADDC_",
                     "ADD3_",    "MUL_",    "AND_",    "OR_",      "OR3_",
                     "XOR_",     "XNOR_",   "NAND_",   "NOR_",     "MIN_U",
                     "MIN_I",    "MIN_F",   "MAX_U",   "MAX_I",    "MAX_F",
                     "FMA_F",    "FMAC_F",  "FMAAK_",  "MAD_",     "MAC_",
                     "MADAK_",   "CMP_EQ_", "CMP_NE_", "CMP_NEQ_", "CMP_LG_",
                     "CMP_NLG_", "CMP_O_",  "CMP_U_"}))
    return Opcode;
  return std::nullopt;
}

std::optional<unsigned> commutedOpcode(unsigned Opcode) {
  return remembered<findCommuted>(Opcode);
}

std::optional<unsigned> opcodeWithSwappedSources(unsigned Opcode) {
  // LLVM does not call these commutable, as K can't move. The factors still
  // can.
  static const unsigned Fmamk = opcodeNamed("V_FMAMK_F32");
  static const unsigned Madmk = opcodeNamed("V_MADMK_F32");
  return Opcode == Fmamk || Opcode == Madmk ? Opcode : commutedOpcode(Opcode);
}

static std::optional<unsigned> otherEncoding(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  if (Name.consume_back("_e32"))
    return findOpcode((Name + "_e64").str());
  if (Name.consume_back("_e64"))
    return findOpcode((Name + "_e32").str());
  return std::nullopt;
}

static SmallVector<unsigned, 4> findEquivalents(unsigned Opcode) {
  SmallVector<unsigned, 4> Found;
  if (std::optional<unsigned> Twin = otherEncoding(Opcode);
      Twin && availabilityOf(*Twin) != Availability::NeverCreated)
    Found.push_back(*Twin);
  auto AddFamily = [&](StringRef Tied,
                       std::initializer_list<StringRef> Untied) {
    StringRef Name = opcodeTable().getName(Opcode);
    if (Name.starts_with(Tied) || is_contained(Untied, Name))
      for (StringRef Other : Untied)
        if (Other != Name)
          Found.push_back(opcodeNamed(Other));
  };
  AddFamily("V_FMAC_F32_e", {"V_FMA_F32_e64", "V_FMAAK_F32", "V_FMAMK_F32"});
  AddFamily("V_MAC_F32_e", {"V_MAD_F32_e64", "V_MADAK_F32", "V_MADMK_F32"});
  AddFamily("V_FMAC_F64_e", {"V_FMA_F64_e64"});
  return Found;
}

ArrayRef<unsigned> equivalentOpcodes(unsigned Opcode) {
  return remembered<findEquivalents>(Opcode);
}

} // namespace mirfix
