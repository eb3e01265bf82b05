// A function's `machineFunctionInfo`. LLVM shows it only as YAML.

#ifndef MIRFIX_TOOL_INTERPRETER_FUNCTIONINFO_H
#define MIRFIX_TOOL_INTERPRETER_FUNCTIONINFO_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

class FunctionInfo {
public:
  explicit FunctionInfo(const MachineFunction &MF);

  /// $mode on entry.
  uint32_t mode() const;

private:
  /// Without the fields that have their default.
  std::string Text;
};

} // namespace mirfix

#endif
