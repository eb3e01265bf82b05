#include "passes/isa/Names.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Triple.h"

namespace mirfix {

const llvm::Target &amdgpuTarget() {
  static const llvm::Target *const Found = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    std::string Error;
    return TargetRegistry::lookupTarget(Triple("amdgcn"), Error);
  }();
  return *Found;
}

const MCInstrInfo &opcodeTable() {
  static const MCInstrInfo *const Table = amdgpuTarget().createMCInstrInfo();
  return *Table;
}

const MCRegisterInfo &registerTable() {
  static const MCRegisterInfo *const Table =
      amdgpuTarget().createMCRegInfo(Triple("amdgcn"));
  return *Table;
}

std::optional<unsigned> findOpcode(StringRef Name) {
  // TableGen numbers the target-independent opcodes first, in no order, then
  // the target's pseudos by name, then its encoded instructions by name.
  const MCInstrInfo &Table = opcodeTable();
  constexpr unsigned FirstPseudo = TargetOpcode::GENERIC_OP_END + 1;
  static const unsigned FirstEncoded =
      *partition_point(seq(FirstPseudo, Table.getNumOpcodes()),
                       [&](unsigned Op) { return Table.get(Op).isPseudo(); });

  for (auto Sorted : {seq(FirstPseudo, FirstEncoded),
                      seq(FirstEncoded, Table.getNumOpcodes())}) {
    auto Found = partition_point(
        Sorted, [&](unsigned Op) { return Table.getName(Op) < Name; });
    if (Found != Sorted.end() && Table.getName(*Found) == Name)
      return *Found;
  }
  for (unsigned Op : seq(FirstPseudo))
    if (Table.getName(Op) == Name)
      return Op;
  return std::nullopt;
}

unsigned opcodeNamed(StringRef Name) {
  if (std::optional<unsigned> Opcode = findOpcode(Name))
    return *Opcode;
  reportFatalInternalError("LLVM has no opcode " + Name);
}

MCRegister findRegister(StringRef Name) {
  const MCRegisterInfo &Table = registerTable();
  // Most names differ at once, and then their length is not needed.
  for (unsigned Reg : seq(1U, Table.getNumRegs()))
    if (const char *Own = Table.getName(Reg);
        Name.starts_with(*Own) && Name == Own)
      return Reg;
  return {};
}

MCRegister registerNamed(StringRef Name) {
  if (MCRegister Reg = findRegister(Name))
    return Reg;
  reportFatalInternalError("LLVM has no register " + Name);
}

} // namespace mirfix
