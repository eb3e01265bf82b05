#include "tool/mir/Verifier.h"

#include "tool/mir/ParsedFile.h"
#include "tool/mir/VirtualLiveness.h"
#include "tool/support/Recovery.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/IR/ModuleSlotTracker.h"

namespace mirfix {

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

std::optional<VerifierError> verifyFunction(const MachineFunction &MF) {
  std::string Report;
  raw_string_ostream OS(Report);
  bool Valid = false;
  // It puts back the flags that it changes.
  HiddenVirtualLiveness Hidden(const_cast<MachineFunction &>(MF));
  // Having found one fault, the verifier often crashes on its consequences.
  std::optional<Failure> Failed = runRecoverably([&] {
    Valid = MF.verify(nullptr, nullptr, &OS, /*AbortOnError=*/false);
  });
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
