// Each MIR parser would make tables of all the 50,000 opcodes and registers,
// which takes longer than reading a small file. They are the same for every
// GPU, so all parsers share one set, and it holds only the names that have come
// up.

#ifndef MIRFIX_TOOL_SHORTCUTS_NAMETABLES_H
#define MIRFIX_TOOL_SHORTCUTS_NAMETABLES_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
struct PerTargetMIParsingState;
class TargetSubtargetInfo;
} // namespace llvm

namespace mirfix {

PerTargetMIParsingState &sharedNameTables(const TargetSubtargetInfo &Subtarget);

/// Another set, which LLVM fills by itself, once. With it, a name is unknown
/// only if LLVM does not have it.
PerTargetMIParsingState &
completeNameTables(const TargetSubtargetInfo &Subtarget);

void learnOpcode(PerTargetMIParsingState &Tables, StringRef Instruction);

/// Adds the physical registers that the text names.
void learnRegisters(PerTargetMIParsingState &Tables, StringRef Text);

} // namespace mirfix

#endif
