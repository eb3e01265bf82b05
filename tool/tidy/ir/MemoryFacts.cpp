#include "tool/tidy/ir/MemoryFacts.h"

#include "tool/tidy/ir/MemoryNeeds.h"

#include "llvm/CodeGen/MachineFunction.h"

namespace mirfix {

bool needsMemoryFacts(ArrayRef<Statement> Statements) {
  unsigned Accesses = 0;
  bool StoresFromVirtual = false, NamesIR = false;
  for (const Statement &S : make_filter_range(Statements, mayHaveMemory)) {
    InstrText Parts = splitInstruction(S.Text);
    for (StringRef Operand : splitList(Parts.Memory)) {
      MemoryText Text(Operand);
      if (needsAddressSpace(Text) ||
          (!Text.Value.empty() && Parts.Opcode.starts_with("G_")))
        return true;
      ++Accesses;
      NamesIR |= !Text.Value.empty() || Operand.contains('!');
      StoresFromVirtual |=
          Operand.contains("store") &&
          between(S.Text.begin(), Parts.Memory.begin()).contains('%');
    }
  }
  return NamesIR && StoresFromVirtual && Accesses >= 3;
}

static size_t countMemoryOperands(ArrayRef<Statement> Statements) {
  size_t Count = 0;
  for (const Statement &S : make_filter_range(Statements, mayHaveMemory))
    Count += splitList(splitInstruction(S.Text).Memory).size();
  return Count;
}

MemoryFacts findMemoryFacts(const MirFile &File,
                            const ParsedFunction &Function) {
  std::vector<Statement> Statements = splitStatements(Function.Text.Body);
  if (!needsMemoryFacts(Statements))
    return {};
  // Earlier versions take an address without a value to be uniform.
  if (needsMemoryValues(Function.MF) ||
      (File.version().Last < LinkedVersion &&
       findText(Function.Text.Body, "= G_") != StringRef::npos))
    return {.NeedsValues = true};
  MemoryFacts Facts;
  for (const MachineBasicBlock &MBB : Function.MF)
    for (const MachineInstr &MI : MBB.instrs())
      for (const MachineMemOperand *Access : MI.memoperands())
        Facts.Accesses.push_back(
            {Access->getAddrSpace(), isUniformByValue(MI, *Access)});
  // If the two cannot be paired, nothing is known to be safe.
  if (Facts.Accesses.size() != countMemoryOperands(Statements))
    return {.NeedsValues = true};
  return Facts;
}

} // namespace mirfix
