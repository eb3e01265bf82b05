// Runs the machine verifier without letting it end the process.

#ifndef MIRFIX_TOOL_MIR_VERIFIER_H
#define MIRFIX_TOOL_MIR_VERIFIER_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace llvm {
class MachineBasicBlock;
class MachineFunction;
class MachineInstr;
} // namespace llvm

namespace mirfix {

struct VerifierError {
  /// The verifier's first complaint, on one line.
  std::string Cause;
  /// What it is about. Either may be null.
  const MachineBasicBlock *Block = nullptr;
  const MachineInstr *Instr = nullptr;
};

std::optional<VerifierError> verifyFunction(const MachineFunction &MF);

/// The first complaint in what the verifier printed. Empty if there is none.
StringRef firstComplaint(StringRef Report);

} // namespace mirfix

#endif
