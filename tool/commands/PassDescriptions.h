// What --list-passes and --explain print.

#ifndef MIRFIX_TOOL_COMMANDS_PASSDESCRIPTIONS_H
#define MIRFIX_TOOL_COMMANDS_PASSDESCRIPTIONS_H

#include "passes/support/LLVM.h"

#include "llvm/Support/Error.h"

namespace mirfix {

std::string listPasses();

/// An unknown name gets a suggestion. `llvm:NAME` itself lists LLVM's passes.
Expected<std::string> explainPass(StringRef Name);

} // namespace mirfix

#endif
