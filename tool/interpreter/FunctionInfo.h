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

  /// Whether the hardware starts it: it is a kernel or a shader.
  bool isEntry() const;
  /// $mode on entry.
  uint32_t mode() const;
  /// The bytes of LDS whose addresses are given out already.
  uint32_t staticLdsSize() const;

  /// The value of a field such as `ldsSize`, or of `argumentInfo`'s with a Part
  /// such as `reg`. Empty if it has its default.
  StringRef field(StringRef Key, StringRef Part = "") const;

private:
  const MachineFunction &MF;
  /// Without the fields that have their default.
  std::string Text;
};

} // namespace mirfix

#endif
