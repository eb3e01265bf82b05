// What the rest of a file says about a function that is being rewritten.

#ifndef MIRFIX_PASSES_REWRITE_REWRITECONTEXT_H
#define MIRFIX_PASSES_REWRITE_REWRITECONTEXT_H

#include "passes/support/LLVM.h"

#include "llvm/CodeGen/TargetSubtargetInfo.h"

namespace mirfix {

struct RewriteContext {
  /// The GPUs on which new instructions must be legal, besides the function's.
  ArrayRef<const TargetSubtargetInfo *> AlsoFor;
  /// The passes that RUN lines name after -start-after, -start-before and
  /// -run-pass.
  ArrayRef<std::string> NamedPasses;
};

} // namespace mirfix

#endif
