// What kind of instruction an opcode is, and what its operands take.

#ifndef MIRFIX_PASSES_ISA_TRAITS_H
#define MIRFIX_PASSES_ISA_TRAITS_H

#include "passes/isa/LlvmNumbers.h"
#include "passes/isa/Remembered.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/MC/MCInstrDesc.h"

namespace mirfix {

/// Whether the opcode has any of these Format bits.
inline bool hasFormat(const MCInstrDesc &Desc, uint64_t Formats) {
  return (Desc.TSFlags & Formats) != 0;
}

/// The opcodes that steer the wave or its special registers.
enum class Control : uint8_t {
  None,
  InitM0,
  KillMask,  ///< SI_KILL_I1_*
  KillFloat, ///< SI_KILL_F32_COND_IMM_*
  Demote,
  If,
  Else,
  IfBreak,
  Loop,
  EndCf,
  AndSaveExec,
  OrSaveExec,
  Branch,
  BranchIfScc0,
  BranchIfScc1,
  BranchIfVccZero,
  BranchIfVccNonZero,
  BranchIfExecZero,
  BranchIfExecNonZero,
  EndProgram,
  AdjustStack,
  IndexRegisters, ///< S_SET_GPR_IDX_ON
  MoveIndexed,    ///< S_MOVRELS_B32 and its kin
};

/// Whether it is SI_IF or one of its kin, which si-lower-control-flow lowers.
inline bool isStructured(Control Steers) {
  return Steers >= Control::If && Steers <= Control::EndCf;
}

struct Traits {
  Control Steers = Control::None;
  /// Its results depend on its operands alone, and are all that it does.
  bool Pure : 1 = false;
  /// It is a machine instruction with ALU sources, not a pseudo.
  bool RealAlu : 1 = false;
  /// It reads each vector operand in the active lanes only.
  bool ReadsOwnLanes : 1 = false;
  /// It may leave some bits of its destination as they were.
  bool KeepsPartOfResult : 1 = false;
  /// si-wqm will run what feeds it with more lanes than EXEC shows.
  bool WidensLanes : 1 = false;
  /// It sets its destination to its one source.
  bool Move : 1 = false;
};

/// The slow part of traitsOf().
Traits findTraits(unsigned Opcode);

/// An opcode that we do not know has the default traits, which promise nothing.
inline const Traits &traitsOf(unsigned Opcode) {
  return remembered<findTraits>(Opcode);
}

/// The indices of src0, src1 and so on: the uses that can be registers, and K.
SmallVector<unsigned, 4> sourceOperands(const MCInstrDesc &Desc);

} // namespace mirfix

#endif
