#include "tool/tidy/ir/MemoryFacts.h"

#include "tool/mir/Parts.h"
#include "tool/mir/SourceMap.h"
#include "tool/tidy/ir/MemoryNeeds.h"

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

static std::vector<MemoryFacts> memoryFactsOf(const MirFile &File,
                                              const ParsedFunction &Function) {
  std::vector<MemoryFacts> Facts;
  // Earlier versions take an address without a value to be uniform.
  bool NeedsValues = needsMemoryValues(Function.MF) ||
                     (File.version().Last < LinkedVersion &&
                      findText(Function.Text.Body, "= G_") != StringRef::npos);
  SourceMap Map(File, Function);
  for (auto [MI, Text] : Map.instrs())
    if (!MI->memoperands_empty())
      for (auto [Operand, Access] :
           zip(splitList(splitInstruction(Text).Memory), MI->memoperands()))
        Facts.push_back({File.offsetOf(Operand), Access->getAddrSpace(),
                         isUniformByValue(*MI, *Access), NeedsValues});
  return Facts;
}

Expected<MemoryFactMap>
findMemoryFacts(const TextRewriter &R,
                const DenseSet<const FunctionText *> &Wanted) {
  MemoryFactMap Facts;
  if (Wanted.empty())
    return Facts;
  InvalidFunctions Unread;
  auto Lists = mapFunctions(
      R.file(), R.target(), R.jobs(),
      [&](const ParsedFunction &F) { return memoryFactsOf(R.file(), F); },
      [&](const FunctionText &F) { return Wanted.contains(&F); }, &Unread);
  if (!Lists)
    return Lists.takeError();
  for (const std::vector<MemoryFacts> &List : *Lists)
    for (const MemoryFacts &Found : List)
      Facts[Found.Offset] = Found;
  return Facts;
}

} // namespace mirfix
