// Adds to an instruction's entry in the listing what a comparison needs to know
// of it besides its steps, and gathers the evidence of the function's stage.

#ifndef MIRFIX_TOOL_INTERPRETER_DESCRIBE_H
#define MIRFIX_TOOL_INTERPRETER_DESCRIBE_H

#include "tool/interpreter/StepBuilder.h"

namespace mirfix {

class Describer {
public:
  explicit Describer(StepBuilder &B);

  /// MI has just been decoded.
  void operator()(const MachineInstr &MI) const;

private:
  void describeArithmetic(const MachineInstr &MI, ListingEntry &Entry) const;
  void describeTiming(const MachineInstr &MI, ListingEntry &Entry) const;

  void countWait(const MachineInstr &MI) const;

  StepBuilder &B;
  /// The fast-math flags that the function's attributes give every instruction.
  uint32_t FloatFlags = 0;
};

} // namespace mirfix

#endif
