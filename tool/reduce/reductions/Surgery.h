// The changes to instructions and edges that the reductions have in common.

#ifndef MIRFIX_TOOL_REDUCE_REDUCTIONS_SURGERY_H
#define MIRFIX_TOOL_REDUCE_REDUCTIONS_SURGERY_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"

namespace mirfix {

using InstrList = std::vector<MachineInstr *>;

/// The instructions that satisfy the predicate, those inside bundles too.
InstrList instructionsWhere(MachineFunction &MF,
                            function_ref<bool(const MachineInstr &)> Wanted);

/// Takes out an instruction, and the bundle that it heads, but does not free
/// them: an address must go on meaning one line of the text.
void discard(MachineInstr &MI);

/// Starts an instruction before Where.
MachineInstrBuilder insertBefore(MachineBasicBlock &MBB,
                                 MachineBasicBlock::iterator Where,
                                 unsigned Opcode);

/// Whether the instruction only makes up values or keeps them alive.
bool isStandIn(const MachineInstr &MI);

/// Whether it is a GlobalISel register with no class, which can't be `undef`.
bool isGeneric(Register Reg, const MachineRegisterInfo &MRI);

/// The blocks that the instruction names.
SmallVector<MachineBasicBlock *, 2> branchTargets(const MachineInstr &MI);

/// Sets the successors to the blocks that the terminators go to.
void updateSuccessors(MachineBasicBlock &MBB);

/// Adds a branch to a successor that the block can no longer fall into.
void updateBranch(MachineBasicBlock &MBB);

} // namespace mirfix

#endif
