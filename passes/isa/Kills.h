// Which lanes a kill or a demote ends.

#ifndef MIRFIX_PASSES_ISA_KILLS_H
#define MIRFIX_PASSES_ISA_KILLS_H

#include "passes/support/LLVM.h"

#include <cstdint>

namespace llvm {
class MachineInstr;
} // namespace llvm

namespace mirfix {

struct KillCondition {
  enum Kind : uint8_t {
    Never,
    /// All active lanes die.
    Always,
    /// The active lanes whose bit in operand 0 is clear die.
    WhereClear,
    /// The lanes whose bit in operand 0 is set die, active or not.
    WhereSet,
    /// An active lane dies unless the floats in operands 0 and 1 are in one of
    /// the relations in Survives.
    UnlessRelated,
  };
  Kind Is;
  /// A set of Relation bits.
  uint8_t Survives = 0;
  /// False for the condition codes that llc rejects or lowers backwards.
  bool IsLoweredAsWritten = true;
};

/// MI must be a kill or a demote.
KillCondition killConditionOf(const MachineInstr &MI);

/// The opcode that ends all active lanes as MI does when its two operands are
/// 0.
unsigned unconditionalKillOpcode(const MachineInstr &MI);

} // namespace mirfix

#endif
