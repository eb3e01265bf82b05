// LLVM's machine passes, by the names that `llc -run-pass` knows.

#ifndef MIRFIX_TOOL_PIPELINE_LLVMREGISTRY_H
#define MIRFIX_TOOL_PIPELINE_LLVMREGISTRY_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/MachineFunctionPass.h"

namespace mirfix {

/// Null unless the name is that of a pass on one machine function.
std::unique_ptr<MachineFunctionPass> createLLVMPass(StringRef Name);

/// The names of all of LLVM's passes, sorted. Only some are machine passes.
std::vector<StringRef> llvmPassNames();

/// Whether LLVM knows the pass, and says that it is an analysis.
bool isLLVMAnalysis(StringRef Name);

/// LLVM's own title for a pass that exists.
StringRef llvmPassTitle(StringRef Name);

/// If the pass accepts a function in this form, makes it the form that the pass
/// leaves and returns true.
bool advanceForm(const MachineFunctionPass &P, MachineFunctionProperties &Form);

} // namespace mirfix

#endif
