// What tidying must not change in the assembly that a dump compiles to.

#ifndef MIRFIX_TEST_STAGES_ASSEMBLY_H
#define MIRFIX_TEST_STAGES_ASSEMBLY_H

#include "passes/support/LLVM.h"

#include "llvm/Support/Error.h"

namespace mirfix {

/// Fails unless both have the same metadata for the kernels' arguments, and the
/// same instructions but for their order and what follows from it: registers,
/// moves, spills and waits.
Error compareSelection(StringRef Before, StringRef After);

} // namespace mirfix

#endif
