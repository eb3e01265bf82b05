// Asks LLVM where a function lacks a wait.

#ifndef MIRFIX_PASSES_REWRITE_HAZARDFINDERS_H
#define MIRFIX_PASSES_REWRITE_HAZARDFINDERS_H

#include "passes/isa/Gpu.h"
#include "passes/rewrite/FunctionCopy.h"

#include "llvm/ADT/DenseSet.h"

namespace mirfix {

using InstructionSet = DenseSet<const MachineInstr *>;

/// Gives the originals of the instructions in Scratch that need a wait, and may
/// stop at Limit. LLVM mends hazards as it meets them, so finding one spoils
/// the copy.
using HazardFinder = InstructionSet (*)(MachineFunction &Scratch,
                                        const FunctionCopy &Copy, size_t Limit);

/// One for each of llc's passes that mend this GPU's hazards, in llc's order.
ArrayRef<HazardFinder> hazardFindersFor(const Gpu &Target);

} // namespace mirfix

#endif
