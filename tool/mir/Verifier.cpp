#include "tool/mir/Verifier.h"

#include "passes/isa/Names.h"
#include "tool/mir/ParsedFile.h"
#include "tool/mir/VirtualLiveness.h"
#include "tool/support/Recovery.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace mirfix {

namespace {

/// Until finalize-isel, code that uses the stack names placeholder registers.
/// They are in no register class, and llc does not verify such code. While this
/// lives, real registers stand in for them, so that all else is checked.
class ReplacedPlaceholders {
public:
  explicit ReplacedPlaceholders(MachineFunction &MF);
  ReplacedPlaceholders(const ReplacedPlaceholders &) = delete;
  ~ReplacedPlaceholders();

private:
  struct Saved {
    MachineOperand *Operand;
    Register Placeholder;
    bool WasUndef;
  };
  SmallVector<Saved, 0> Replaced;
};

} // namespace

ReplacedPlaceholders::ReplacedPlaceholders(MachineFunction &MF) {
  MachineRegisterInfo &MRI = MF.getRegInfo();
  if (!MRI.isSSA() || MRI.getNumVirtRegs() == 0)
    return;
  static const std::pair<MCRegister, StringRef> StandIns[] = {
      {registerNamed("PRIVATE_RSRC_REG"), "SGPR0_SGPR1_SGPR2_SGPR3"},
      {registerNamed("SP_REG"), "SGPR32"},
      {registerNamed("FP_REG"), "SGPR33"}};
  for (auto [Placeholder, Name] : StandIns) {
    if (MRI.use_empty(Placeholder))
      continue;
    MCRegister Real = registerNamed(Name);
    for (MachineOperand &Op :
         make_early_inc_range(MRI.use_operands(Placeholder))) {
      Replaced.push_back({&Op, Placeholder, Op.isUndef()});
      Op.setReg(Real);
      Op.setIsUndef();
    }
  }
}

ReplacedPlaceholders::~ReplacedPlaceholders() {
  for (auto [Operand, Placeholder, WasUndef] : Replaced) {
    Operand->setReg(Placeholder);
    Operand->setIsUndef(WasUndef);
  }
}

static constexpr StringRef Banner = "*** Bad machine code: ";

StringRef firstComplaint(StringRef Report) {
  return Report.split(Banner).second.split(" ***").first;
}

/// Finds the block and instruction that the first complaint names.
static void locate(const MachineFunction &MF, StringRef Report,
                   VerifierError &Error) {
  StringRef Details = Report.split(Banner).second.split(Banner).first;
  unsigned Number = 0;
  StringRef Block = Details.split("- basic block: %bb.").second;
  if (Block.consumeInteger(10, Number) || Number >= MF.getNumBlockIDs())
    return;
  Error.Block = MF.getBlockNumbered(Number);
  StringRef Printed = Details.split("- instruction: ").second;
  if (!Error.Block || Printed.empty())
    return;
  ModuleSlotTracker Slots(MF.getFunction().getParent());
  Slots.incorporateFunction(MF.getFunction());
  for (const MachineInstr &MI : Error.Block->instrs()) {
    std::string Text;
    raw_string_ostream OS(Text);
    MI.print(OS, Slots);
    if (Printed.starts_with(Text)) {
      Error.Instr = &MI;
      return;
    }
  }
}

/// The verifier recurses once for each block of a path, in about 50 bytes.
static std::optional<unsigned> stackToVerify(const MachineFunction &MF) {
  constexpr unsigned FewBlocks = 10'000, UsualStack = 8 << 20;
  if (MF.getNumBlockIDs() <= FewBlocks)
    return std::nullopt;
  return std::min<size_t>(UsualStack + size_t{128} * MF.getNumBlockIDs(),
                          INT_MAX);
}

std::optional<VerifierError> verifyFunction(const MachineFunction &MF) {
  std::string Report;
  raw_string_ostream OS(Report);
  bool Valid = false;
  // These put back what they change.
  ReplacedPlaceholders Placeholders(const_cast<MachineFunction &>(MF));
  HiddenVirtualLiveness Hidden(const_cast<MachineFunction &>(MF));
  // Having found one fault, the verifier often crashes on its consequences.
  std::optional<Failure> Failed = runRecoverably(
      [&] { Valid = MF.verify(nullptr, nullptr, &OS, /*AbortOnError=*/false); },
      stackToVerify(MF));
  if (Valid)
    return std::nullopt;
  VerifierError Error = {firstComplaint(Report).str()};
  if (Error.Cause.empty() && Failed)
    Error.Cause = "the verifier " + Failed->Cause;
  runRecoverably([&] { locate(MF, Report, Error); });
  return Error;
}

std::optional<std::string> findVerifierError(const MachineFunction &MF) {
  if (std::optional<VerifierError> Error = verifyFunction(MF))
    return Error->Cause;
  return std::nullopt;
}

} // namespace mirfix
