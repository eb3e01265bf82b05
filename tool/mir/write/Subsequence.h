// Finds the most lines that can stay in place when others move.

#ifndef MIRFIX_TOOL_MIR_WRITE_SUBSEQUENCE_H
#define MIRFIX_TOOL_MIR_WRITE_SUBSEQUENCE_H

#include "passes/support/LLVM.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace mirfix {

/// The ascending indices of a longest strictly increasing subsequence.
std::vector<size_t> longestIncreasingSubsequence(ArrayRef<size_t> Values);

} // namespace mirfix

#endif
