#include "tool/syntax/Versions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Config/llvm-config.h"

namespace mirfix {

static_assert(LinkedVersion == LLVM_VERSION_MAJOR,
              "the table gives the differences from another version");

static constexpr VersionRange upTo(unsigned Last) {
  return {VersionRange::Oldest, Last};
}
static constexpr VersionRange from(unsigned First) {
  return {First, VersionRange::Future};
}

// The rows come from comparing each version's output and its table of opcodes
// with ours. An opcode that is missing here and differs is refused.
// clang-format off
static constexpr VersionRule Table[] = {
    {VersionRule::Key, upTo(20), "hasEHCatchret", "false"},
    {VersionRule::Key, from(20), "isSSA", ""},
    {VersionRule::Key, from(20), "noPhis", ""},
    {VersionRule::Key, from(20), "noVRegs", ""},
    {VersionRule::Key, from(21), "hasEHContTarget", "false"},
    // We have these two keys as well, but they hold lists.
    {VersionRule::Key, upTo(21), "savePoint", ""},
    {VersionRule::Key, upTo(21), "restorePoint", ""},
    {VersionRule::Key, from(23), "framePointerPolicy", ""},
    {VersionRule::Key, from(23), "minNumAGPRs", "4294967295"},
    {VersionRule::Key, from(23), "split-from", ""},

    {VersionRule::VitalKey, from(23), "assigned-phys", ""},

    {VersionRule::Opcode, upTo(19), "V_*_t16", "V_*_fake16"},
    {VersionRule::Opcode, upTo(19), "V_*_t16_e32", "V_*_fake16_e32"},
    {VersionRule::Opcode, upTo(19), "V_*_t16_e64", "V_*_fake16_e64"},
    {VersionRule::Opcode, upTo(19), "V_*_t16_dpp", "V_*_fake16_dpp"},
    {VersionRule::Opcode, upTo(19), "V_*_t16_e64_dpp", "V_*_fake16_e64_dpp"},
    {VersionRule::Opcode, upTo(19), "V_*_t16_nosdst_e32", "V_*_fake16_nosdst_e32"},
    {VersionRule::Opcode, upTo(19), "V_*_t16_nosdst_e64", "V_*_fake16_nosdst_e64"},
    {VersionRule::Opcode, upTo(21), "DS_COND_SUB_*_gfx9", "DS_COND_SUB_*"},
    {VersionRule::Opcode, upTo(21), "DS_PK_ADD_*_gfx9", "DS_PK_ADD_*"},
    {VersionRule::Opcode, upTo(21), "DS_SUB_CLAMP_*_gfx9", "DS_SUB_CLAMP_*"},
    {VersionRule::Opcode, from(23), "G_CTLZ_ZERO_POISON", "G_CTLZ_ZERO_UNDEF"},
    {VersionRule::Opcode, from(23), "G_CTTZ_ZERO_POISON", "G_CTTZ_ZERO_UNDEF"},
    {VersionRule::Opcode, from(23), "SI_SPILL_*_CFI_SAVE", "SI_SPILL_*_SAVE"},

    // op_sel.
    {VersionRule::ExtraOperand, upTo(19), "V_FMAC_F16_*16_e64", "0"},
    // Whether the load is asynchronous.
    {VersionRule::ExtraOperand, from(23), "BUFFER_LOAD_*_LDS_*", "0"},
    {VersionRule::ExtraOperand, from(23), "GLOBAL_LOAD_LDS_*", "0"},

    // The modifiers of the mask.
    {VersionRule::MissingOperand, upTo(19), "V_CMP*_CLASS_F16_*16_e64", "0", 2},
    {VersionRule::MissingOperand, upTo(19), "V_CMPX_CLASS_*_nosdst_e64", "0", 2},
    {VersionRule::MissingOperand, from(23), "SUBREG_TO_REG", "0"},

    {VersionRule::NarrowerClass, upTo(19), "", "_xnull"},

    {VersionRule::StricterClass, upTo(20), "", "_xm0"},

    {VersionRule::UnstripedSgprs, upTo(20), "csr_amdgpu csr_amdgpu_gfx90ainsts", ""},

    {VersionRule::Hint, from(23), "lr-split", ""},
    {VersionRule::Hint, from(23), "\"amdgpu-thread-private\"", ""},

    {VersionRule::FrameDirective, from(23), "llvm_register_pair", ""},
    {VersionRule::FrameDirective, from(23), "llvm_vector_*", ""},

    {VersionRule::ScalarType, from(23), "i", "s"},
    {VersionRule::ScalarType, from(23), "f", "s"},

    {VersionRule::SymbolicAsm, from(23), "", ""},

    {VersionRule::SymbolicWait, from(23), "", ""},

    {VersionRule::FastMathFlags, from(23), "sitofp", ""},
    {VersionRule::FastMathFlags, from(23), "uitofp", ""},

    {VersionRule::Attribute, from(23), "denormal_fpenv", ""},
    {VersionRule::Attribute, from(23), "flatten", ""},
    {VersionRule::Attribute, from(23), "noipa", ""},
    {VersionRule::Attribute, from(23), "nooutline", ""},

    {VersionRule::FloatLiteral, from(23), "", ""},

    {VersionRule::TripleArch, from(23), "amdgpu", "amdgcn"},

    {VersionRule::GpuName, upTo(20), "gfx940", "gfx942"},
    {VersionRule::GpuName, upTo(20), "gfx941", "gfx942"},
};
// clang-format on

static_assert(std::ranges::is_sorted(Table, {}, &VersionRule::Kind));

ArrayRef<VersionRule> rulesFor(VersionRule::KindType Kind) {
  auto Rows = std::ranges::equal_range(Table, Kind, {}, &VersionRule::Kind);
  return {Rows.begin(), Rows.end()};
}

/// Pattern has up to two `*`. If Name matches, returns what they span.
static std::optional<StringRef> matchPattern(StringRef Pattern,
                                             StringRef Name) {
  if (!Pattern.contains('*'))
    return Name == Pattern ? std::optional(Name.take_front(0)) : std::nullopt;
  auto [Prefix, Rest] = Pattern.split('*');
  auto [Middle, Suffix] =
      Rest.contains('*') ? Rest.split('*') : std::pair(StringRef(), Rest);
  bool Matches = Name.consume_front(Prefix) && Name.consume_back(Suffix) &&
                 Name.contains(Middle);
  return Matches ? std::optional(Name) : std::nullopt;
}

const VersionRule *findRule(VersionRule::KindType Kind, StringRef Theirs) {
  for (const VersionRule &Row : rulesFor(Kind))
    if (matchPattern(Row.Theirs, Theirs))
      return &Row;
  return nullptr;
}

std::string linkedOpcodeName(StringRef Name) {
  const VersionRule *Row = findRule(VersionRule::Opcode, Name);
  if (!Row)
    return Name.str();
  auto [Prefix, Suffix] = Row->Ours.split('*');
  return (Prefix + *matchPattern(Row->Theirs, Name) + Suffix).str();
}

StringRef linkedGpuName(StringRef Name) {
  const VersionRule *Row = findRule(VersionRule::GpuName, Name);
  return Row ? Row->Ours : Name;
}

/// `9.0a` is a GPU, while `10.3` and `11` are families.
static std::string gpuNumbered(StringRef Number) {
  auto [Major, Minor] = Number.split('.');
  if (Number.empty() || Minor.size() >= 2)
    return Number.empty() ? "" : ("gfx" + Major + Minor).str();
  // These families have no generic GPU, so their first member stands for them.
  if (Number == "6" || Number == "7" || Number == "8")
    return ("gfx" + Major + (Number == "8" ? "01" : "00")).str();
  return ("gfx" + Major + (Minor.empty() ? "" : "-") + Minor + "-generic")
      .str();
}

std::pair<std::string, std::string> splitGpuTriple(StringRef Triple) {
  for (const VersionRule &Row : rulesFor(VersionRule::TripleArch))
    if (StringRef Rest = Triple; Rest.consume_front(Row.Theirs)) {
      StringRef Number = Rest.split('-').first;
      return {(Row.Ours + Rest.drop_front(Number.size())).str(),
              gpuNumbered(Number)};
    }
  return {Triple.str(), ""};
}

} // namespace mirfix
