// Makes LLVM's names usable unqualified inside namespace mirfix.

#ifndef MIRFIX_PASSES_SUPPORT_LLVM_H
#define MIRFIX_PASSES_SUPPORT_LLVM_H

namespace llvm {}

namespace mirfix {
using namespace llvm;
} // namespace mirfix

#endif
