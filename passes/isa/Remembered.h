// Tables by opcode or register that are filled in on demand. There are tens of
// thousands of each, and a run meets a few hundred.

#ifndef MIRFIX_PASSES_ISA_REMEMBERED_H
#define MIRFIX_PASSES_ISA_REMEMBERED_H

#include "passes/support/LLVM.h"

#include "llvm/Support/Compiler.h"
#include "llvm/Support/ErrorHandling.h"

#include <type_traits>

namespace mirfix {

/// Find(Number), worked out once.
template <auto Find> const auto &remembered(unsigned Number) {
  using Answer = std::invoke_result_t<decltype(Find), unsigned>;
  // Only the pages that are touched cost anything.
  static const Answer *Known[1 << 16];
  if (LLVM_UNLIKELY(Number >= std::size(Known)))
    reportFatalInternalError("an opcode or register number is out of range");
  if (LLVM_UNLIKELY(!Known[Number]))
    Known[Number] = new Answer(Find(Number));
  return *Known[Number];
}

} // namespace mirfix

#endif
