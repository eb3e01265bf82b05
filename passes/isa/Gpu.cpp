#include "passes/isa/Gpu.h"

#include "passes/isa/LlvmNumbers.h"
#include "passes/isa/Names.h"
#include "passes/isa/Remembered.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/TargetParser/TargetParser.h"

namespace mirfix {

/// All zero for an unknown name.
static AMDGPU::IsaVersion versionOf(StringRef CPU) {
  return AMDGPU::getIsaVersion(CPU.empty() ? "generic" : CPU);
}

static bool isRewritable(AMDGPU::IsaVersion Version) {
  return Version.Major >= 6 &&
         std::pair(Version.Major, Version.Minor) <= std::pair(12U, 0U);
}

bool Gpu::exists(StringRef CPU) {
  return !CPU.empty() && versionOf(CPU).Major != 0;
}

bool Gpu::canRewriteFor(StringRef CPU) { return isRewritable(versionOf(CPU)); }

bool Gpu::hasWaveSizeChoice(StringRef CPU) {
  return versionOf(CPU).Major >= 10;
}

static bool usesWave32(const TargetSubtargetInfo &Subtarget) {
  // The class of a compare's result follows the wave size.
  static const unsigned Compare = opcodeNamed("V_CMP_EQ_U32_e64");
  const TargetInstrInfo &TII = *Subtarget.getInstrInfo();
  return Subtarget.getRegisterInfo()->getRegSizeInBits(
             *TII.getRegClass(TII.get(Compare), 0)) == 32;
}

static unsigned featureNamed(StringRef Name,
                             const TargetSubtargetInfo &Subtarget) {
  ArrayRef<SubtargetFeatureKV> Known = Subtarget.getAllProcessorFeatures();
  const SubtargetFeatureKV *Found = lower_bound(Known, Name);
  if (Found == Known.end() || Name != Found->Key)
    reportFatalInternalError("LLVM has no feature " + Name);
  return Found->Value;
}

Gpu::Gpu(const TargetSubtargetInfo &Subtarget) {
  static const auto FeatureBits = [&] {
    if (std::optional<std::string> Sample = findShiftedLlvmNumber(Subtarget))
      reportFatalInternalError(
          Twine("this LLVM describes ") + *Sample +
          " with other numbers than passes/isa/LlvmNumbers.h expects");
    constexpr std::pair<Feature, StringLiteral> Names[NumFeatures] = {
        {Agprs, "mai-insts"},
        {AlignedVgprs, "vgpr-align2"},
        {ArchitectedScratch, "architected-flat-scratch"},
        {ArchitectedSgprs, "architected-sgprs"},
        {CarrylessAdd, "add-no-carry-insts"},
        {FlatScratch, "enable-flat-scratch"},
        {Fmac, "dl-insts"},
        {Gfx940Opcodes, "gfx940-insts"},
        {Gfx950Opcodes, "gfx950-insts"},
        {HighVgprs, "1024-addressable-vgprs"},
        {InlineInversePi, "inv-2pi-inline-imm"},
        {MadMac, "mad-mac-f32-insts"},
        {Vop3Literal, "vop3-literal"},
        {WideLiterals, "64-bit-literals"}};
    std::array<unsigned, NumFeatures> Bits;
    for (auto [Ours, Name] : Names)
      Bits[Ours] = featureNamed(Name, Subtarget);
    return Bits;
  }();
  for (auto [Ours, Bit] : enumerate(FeatureBits))
    Features |= Subtarget.hasFeature(Bit) << Ours;

  AMDGPU::IsaVersion Version = versionOf(Subtarget.getCPU());
  Generation = Version.Major;
  Wave32 = usesWave32(Subtarget);
  // gfx1250 has 64-bit literals, banks of VGPRs and scaled offsets.
  Executable = Generation != 0 && !has(WideLiterals) && !has(HighVgprs);
  Rewritable = Executable && isRewritable(Version);
}

static bool isWideShift(unsigned Opcode) {
  return startsWithAny(opcodeTable().getName(Opcode),
                       {"V_LSHLREV_B64", "V_LSHRREV_B64", "V_ASHRREV_I64"});
}

unsigned Gpu::constantBusLimit(unsigned Opcode) const {
  return Generation < 10 || remembered<isWideShift>(Opcode) ? 1 : 2;
}

/// The last generation on which a 16-bit opcode clears the high half. gfx9 kept
/// that for the opcodes of gfx8, but for those that it gave an op_sel, and
/// those that accumulate.
static uint8_t lastGenerationThatZeroes(unsigned Opcode) {
  StringRef Name = opcodeTable().getName(Opcode);
  if (Name.starts_with("S_"))
    return UINT8_MAX;
  if (Name.contains("_gfx9") || Name.contains("_MIX") ||
      startsWithAny(Name, {"V_MIN3", "V_MAX3", "V_MED3", "V_ADD_I16",
                           "V_SUB_I16", "V_BITOP3"}))
    return 0;
  return startsWithAny(Name, {"V_MAC_", "V_MADAK", "V_MADMK"}) ? 8 : 9;
}

bool Gpu::zeroesHighHalf(unsigned Opcode) const {
  return Generation <= remembered<lastGenerationThatZeroes>(Opcode);
}

bool Gpu::dppMovesSecondSource(unsigned Opcode) const {
  StringRef Name = opcodeTable().getName(Opcode);
  return startsWithAny(Name, {"V_SUBREV_U", "V_SUBREV_CO", "V_SUBBREV"}) ||
         (Generation < 11 &&
          startsWithAny(Name, {"V_LSHLREV", "V_LSHRREV", "V_ASHRREV"}));
}

/// The opcodes that have an _e32 and an _e64 form, by their stem.
static Availability availabilityOfBothForms(StringRef Stem) {
  using enum Availability;
  // V_CMP_<relation>_<type>
  if (Stem.consume_front("V_CMP_")) {
    auto [Relation, Type] = Stem.split('_');
    if (is_contained({"F", "T", "TRU"}, Relation) || Type.contains('_'))
      return NeverCreated;
    return Type.ends_with("16") ? Gfx8To10 : Everywhere;
  }
  return StringSwitch<Availability>(Stem)
      .Cases({"V_MOV_B32", "V_CNDMASK_B32"}, Everywhere)
      .Cases({"V_NOT_B32", "V_AND_B32", "V_OR_B32", "V_XOR_B32"}, Everywhere)
      .Cases({"V_LSHLREV_B32", "V_LSHRREV_B32", "V_ASHRREV_I32"}, Everywhere)
      .Cases({"V_ADD_U32", "V_SUB_U32", "V_SUBREV_U32"}, WithCarrylessAdd)
      .Cases({"V_ADDC_U32", "V_SUBB_U32", "V_SUBBREV_U32"}, Everywhere)
      .Cases({"V_MIN_U32", "V_MAX_U32", "V_MIN_I32", "V_MAX_I32"}, Everywhere)
      .Cases({"V_MUL_U32_U24", "V_MUL_HI_U32_U24"}, Everywhere)
      .Cases({"V_MUL_I32_I24", "V_MUL_HI_I32_I24"}, Everywhere)
      .Cases({"V_ADD_F32", "V_SUB_F32", "V_SUBREV_F32"}, Everywhere)
      .Cases({"V_MUL_F32", "V_MIN_F32", "V_MAX_F32"}, Everywhere)
      .Cases({"V_ADD_F16", "V_SUB_F16", "V_SUBREV_F16"}, Gfx8To10)
      .Cases({"V_MUL_F16", "V_MIN_F16", "V_MAX_F16"}, Gfx8To10)
      .Cases({"V_RCP_F32", "V_RCP_IFLAG_F32", "V_RSQ_F32"}, Everywhere)
      .Cases({"V_SQRT_F32", "V_LOG_F32", "V_EXP_F32"}, Everywhere)
      .Cases({"V_CVT_F32_U32", "V_CVT_F32_I32", "V_CVT_F64_U32"}, Everywhere)
      .Cases({"V_ADD_CO_U32", "V_SUB_CO_U32", "V_SUBREV_CO_U32"}, BeforeGfx10)
      .Cases({"V_ADD_U16", "V_SUB_U16", "V_SUBREV_U16"}, Gfx8And9)
      .Cases({"V_MIN_U16", "V_MAX_U16", "V_MIN_I16", "V_MAX_I16"}, Gfx8And9)
      .Cases({"V_LSHLREV_B16", "V_LSHRREV_B16", "V_ASHRREV_I16"}, Gfx8And9)
      .Case("V_MUL_LO_U16", Gfx8And9)
      .Case("V_MAC_F32", WithMadMac)
      .Case("V_FMAC_F32", WithFmac)
      .Default(NeverCreated);
}

static Availability findAvailability(unsigned Opcode) {
  using enum Availability;
  StringRef Name = opcodeTable().getName(Opcode);
  Availability Found =
      StringSwitch<Availability>(Name)
          .Cases({"COPY", "REG_SEQUENCE", "S_BRANCH"}, Everywhere)
          .Cases({"S_MOV_B32", "S_MOV_B64"}, Everywhere)
          .Cases({"S_MOV_B64_IMM_PSEUDO", "V_MOV_B64_PSEUDO"}, Everywhere)
          .Cases({"SI_KILL_I1_PSEUDO", "SI_KILL_I1_TERMINATOR"}, Everywhere)
          .Cases({"V_FMA_F32_e64", "V_FMA_F64_e64"}, Everywhere)
          .Cases({"V_ACCVGPR_READ_B32_e64", "V_ACCVGPR_WRITE_B32_e64"},
                 WithAgprs)
          .Cases({"V_MAD_F32_e64", "V_MADAK_F32", "V_MADMK_F32"}, WithMadMac)
          .Cases({"V_FMAAK_F32", "V_FMAMK_F32"}, WithFmaLiterals)
          .Default(NeverCreated);
  if (Found == NeverCreated &&
      (Name.consume_back("_e32") || Name.consume_back("_e64")))
    return availabilityOfBothForms(Name);
  return Found;
}

Availability availabilityOf(unsigned Opcode) {
  return remembered<findAvailability>(Opcode);
}

bool Gpu::mayCreate(unsigned Opcode) const {
  if (Generation == 0)
    return false;
  switch (availabilityOf(Opcode)) {
  case Availability::NeverCreated:
    return false;
  case Availability::Everywhere:
    return true;
  case Availability::WithAgprs:
    return has(Agprs);
  case Availability::WithMadMac:
    return has(MadMac);
  case Availability::WithFmac:
    return has(Fmac);
  case Availability::WithFmaLiterals:
    return Generation >= 10 || has(Gfx940Opcodes);
  case Availability::WithCarrylessAdd:
    return has(CarrylessAdd);
  case Availability::BeforeGfx10:
    return Generation < 10;
  case Availability::Gfx8And9:
    return Generation == 8 || Generation == 9;
  case Availability::Gfx8To10:
    return Generation >= 8 && Generation <= 10;
  }
  llvm_unreachable("covered switch");
}

} // namespace mirfix
