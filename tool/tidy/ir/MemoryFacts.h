// What drop-ir must know about memory operands and cannot tell from their text.

#ifndef MIRFIX_TOOL_TIDY_IR_MEMORYFACTS_H
#define MIRFIX_TOOL_TIDY_IR_MEMORYFACTS_H

#include "tool/syntax/BodyText.h"
#include "tool/tidy/TextPass.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace mirfix {

/// What LLVM's parser tells about a memory operand.
struct MemoryFacts {
  /// In the file.
  size_t Offset = 0;
  unsigned AddressSpace = 0;
  bool IsUniformByValue = false, NeedsValue = false;
};

/// By offset. An operand whose text says enough has no entry.
using MemoryFactMap = DenseMap<size_t, MemoryFacts>;

inline bool needsAddressSpace(const MemoryText &Text) {
  return !Text.Value.empty() && Text.addressSpace().empty();
}

inline bool mayHaveMemory(const Statement &S) {
  return S.Kind == Statement::Instruction && S.Text.ends_with(")");
}

/// Whether the text of a function leaves open what to do with its memory
/// operands. Most functions need not be parsed.
bool needsMemoryFacts(ArrayRef<Statement> Statements);

/// Asks LLVM's parser, which reads only the wanted functions.
Expected<MemoryFactMap>
findMemoryFacts(const TextRewriter &R,
                const DenseSet<const FunctionText *> &Wanted);

} // namespace mirfix

#endif
