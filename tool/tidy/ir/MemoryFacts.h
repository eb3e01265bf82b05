// What drop-ir must know about memory operands and cannot tell from their text.

#ifndef MIRFIX_TOOL_TIDY_IR_MEMORYFACTS_H
#define MIRFIX_TOOL_TIDY_IR_MEMORYFACTS_H

#include "tool/mir/ParsedFile.h"
#include "tool/syntax/BodyText.h"

namespace mirfix {

struct AccessFacts {
  unsigned AddressSpace = 0;
  bool IsUniformByValue = false;
};

/// What LLVM's parser tells about the memory operands of a function.
struct MemoryFacts {
  /// Whether they must keep their IR values.
  bool NeedsValues = false;
  /// In the order of the text. Empty if they must, or if the text says enough.
  std::vector<AccessFacts> Accesses;

  auto fields() { return std::tie(NeedsValues, Accesses); }
};

inline bool needsAddressSpace(const MemoryText &Text) {
  return !Text.Value.empty() && Text.addressSpace().empty();
}

inline bool mayHaveMemory(const Statement &S) {
  return S.Kind == Statement::Instruction && S.Text.ends_with(")");
}

/// Whether the text of a function leaves open what to do with its memory
/// operands. Most functions need not be parsed.
bool needsMemoryFacts(ArrayRef<Statement> Statements);

MemoryFacts findMemoryFacts(const MirFile &File,
                            const ParsedFunction &Function);

} // namespace mirfix

#endif
