// Decodes the instructions that move the stack pointer before prologepilog.

#include "passes/isa/Instructions.h"
#include "tool/interpreter/CrossLane.h"
#include "tool/interpreter/Decoders.h"

namespace mirfix {

using enum Operation;

bool decodeStackPointer(StepBuilder &B, const MachineInstr &MI) {
  Slot Scale = B.constant(B.Out.StackScale);
  auto Value = [&](unsigned Operand) {
    return B.read(MI.getOperand(Operand))[0];
  };
  switch (MI.getOpcode()) {
  case TargetOpcode::G_STACKSAVE:
    B.write(MI.getOperand(0), B.onWords(LShr, {B.stackPointer(), Scale}));
    return true;
  case TargetOpcode::G_STACKRESTORE:
    B.copy(B.stackPointer(), B.onWords(Shl, {B.asScalar(Value(0)), Scale}));
    return true;
  case TargetOpcode::G_DYN_STACKALLOC:
    break;
  default:
    // These only mark where a call's frame begins and ends.
    if (traitsOf(MI).Steers != Control::AdjustStack)
      return false;
    B.undefine(slot::Scc);
    return true;
  }
  // Every lane gets as much as the one that asks for most.
  Slot Size =
      B.asScalar(reduceLanes(B, {Value(1)}, *reductionNamed("UMAX", 32)).Lo);
  uint32_t Alignment = std::max<int64_t>(MI.getOperand(2).getImm(), 1)
                       << B.Out.StackScale;
  Slot Start = B.onWords(
      And, {B.onWords(Add, {B.stackPointer(), B.constant(Alignment - 1)}),
            B.constant(-Alignment)});
  B.copy(B.stackPointer(), B.onWords(ShlAdd, {Size, Scale, Start}));
  B.write(MI.getOperand(0), B.onWords(LShr, {Start, Scale}));
  return true;
}

} // namespace mirfix
