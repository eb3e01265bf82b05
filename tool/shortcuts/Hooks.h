// Two hooks in LLVM's MIR parser that spare it the work that it would repeat.

#ifndef MIRFIX_TOOL_SHORTCUTS_HOOKS_H
#define MIRFIX_TOOL_SHORTCUTS_HOOKS_H

#include "tool/mir/Shortcuts.h"

namespace mirfix {

ParserShortcuts &parserHooks();

} // namespace mirfix

#endif
