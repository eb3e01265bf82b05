// The machine verifier takes half of the time of a compilation, and most passes
// change nothing.

#ifndef MIRFIX_TEST_STAGES_VERIFYCHANGES_H
#define MIRFIX_TEST_STAGES_VERIFYCHANGES_H

#include "passes/support/LLVM.h"

#include "llvm/Pass.h"

namespace mirfix {

/// A pass that runs the verifier, unless the function and its liveness analyses
/// are as they were when Verified was set. The passes of one pipeline share it.
Pass *createVerifyChangesPass(size_t &Verified);

} // namespace mirfix

#endif
