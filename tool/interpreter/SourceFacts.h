// What a function's IR says that its selected code no longer shows.

#ifndef MIRFIX_TOOL_INTERPRETER_SOURCEFACTS_H
#define MIRFIX_TOOL_INTERPRETER_SOURCEFACTS_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

struct SourceFacts {
  /// A hash of the IR's opcodes and of the selector, or 0 if there is no IR to
  /// speak of. All stages of one compilation have the same.
  uint64_t Compilation = 0;
  /// Something in the IR for which two compilations may rightly give different
  /// results, if there is any.
  StringRef OpenResult;
  /// It calls llvm.fmuladd, which selection may or may not fuse.
  bool HasMultiplyAdd = false;
  /// Something in its signature or in a callee's that the two selectors pass in
  /// different ways, if there is any.
  StringRef OtherConvention;
  /// It has none of GlobalISel's properties.
  bool IsFromDag = false;
  unsigned NumAllocas = 0;
  /// The StoreKinds that some releasing fence need not wait for. A fence in MIR
  /// can't be trusted with that: its mmra is not read, and its scope is a
  /// number that may have meant another scope to the llc that printed it.
  uint8_t StoresLeftByFences = 0;
};

SourceFacts describeSource(const MachineFunction &MF);

} // namespace mirfix

#endif
