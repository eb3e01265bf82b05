// Names the two sides of a call that the linker's --wrap has redirected. Each
// symbol must be listed in tool/CMakeLists.txt.

#ifndef MIRFIX_TOOL_SHORTCUTS_WRAP_H
#define MIRFIX_TOOL_SHORTCUTS_WRAP_H

/// Marks the function that LLVM's other object files call in place of Symbol.
#define MIRFIX_WRAPPER(Symbol) __asm__("__wrap_" Symbol)

/// Marks the declaration through which the wrapper calls LLVM's own function.
#define MIRFIX_ORIGINAL(Symbol) __asm__("__real_" Symbol)

#endif
