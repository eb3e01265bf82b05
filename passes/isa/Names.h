// Opcodes and registers by name. LLVM does not install the AMDGPU enums, and
// their numbers are the same for every GPU.

#ifndef MIRFIX_PASSES_ISA_NAMES_H
#define MIRFIX_PASSES_ISA_NAMES_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"

namespace llvm {
class Target;
} // namespace llvm

namespace mirfix {

/// Registers the AMDGPU target with LLVM, once, and returns it.
const llvm::Target &amdgpuTarget();

/// The description and name of every opcode.
const MCInstrInfo &opcodeTable();

/// The name, units and subregisters of every register.
const MCRegisterInfo &registerTable();

/// The opcode that MIR spells this way. It is a binary search.
std::optional<unsigned> findOpcode(StringRef Name);

/// As findOpcode, for a name that must exist.
unsigned opcodeNamed(StringRef Name);

/// The register with this name in capitals, such as "EXEC_LO", if there is one.
/// It is a linear search, so keep the result.
MCRegister findRegister(StringRef Name);

/// As findRegister, for a name that must exist.
MCRegister registerNamed(StringRef Name);

inline bool startsWithAny(StringRef Name,
                          std::initializer_list<StringRef> Prefixes) {
  return any_of(Prefixes, [&](StringRef P) { return Name.starts_with(P); });
}

} // namespace mirfix

#endif
