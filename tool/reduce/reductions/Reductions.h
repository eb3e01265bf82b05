// Every way of making a file smaller. ReductionTable.cpp gives their order.

#ifndef MIRFIX_TOOL_REDUCE_REDUCTIONS_REDUCTIONS_H
#define MIRFIX_TOOL_REDUCE_REDUCTIONS_REDUCTIONS_H

#include "tool/reduce/Oracle.h"
#include "tool/syntax/MirFile.h"

namespace llvm {
class MachineFunction;
} // namespace llvm

namespace mirfix {

/// Returns edits, in any order.
using TextReduction = EditList(const MirFile &, Oracle &);

/// Changes a function, but only as far as the oracle agrees. A Mender runs
/// afterwards, so it may leave uses with no definition and PHIs that don't
/// match their block's predecessors.
using FunctionReduction = void(MachineFunction &, Oracle &);

// Documents.cpp
TextReduction removeFunctions, removeComments;
EditList removeOtherFunctions(const MirFile &File, StringRef Kept);
/// The declaration that can stand for a function's definition.
std::string declarationOf(const IRItem &Definition);

// Fields.cpp
TextReduction inlineRegisterClasses, removeFields, removeNestedFields,
    removeInnermostFields;

// IRSection.cpp
TextReduction removeIRSection, hollowIRFunctions, removeIRItems,
    simplifyIRFunctions, removeIRAttributes;

// Annotations.cpp
TextReduction removeAnnotations, removePadding;

// Blocks.cpp
FunctionReduction straightenBranches, removeBlocks;

// Instructions.cpp
FunctionReduction cutInstructions, deleteStandIns, deleteInstructions,
    openBundles, runCleanupPasses;

// Results.cpp
FunctionReduction forwardOperands, makeConstants, makeImplicitDefs,
    shareImplicitDefs;

// Operands.cpp
FunctionReduction removeImplicitOperands, removePhiInputs, removeLiveIns;

// LiveIns.cpp
FunctionReduction readLiveIns, defineByStandIns, shareLiveIns;
TextReduction trackLiveness;

} // namespace mirfix

#endif
