// Tunes the C library's allocator for a process that builds a large heap fast.

#ifndef MIRFIX_TOOL_SHORTCUTS_HEAP_H
#define MIRFIX_TOOL_SHORTCUTS_HEAP_H

namespace mirfix {

/// Makes the heap grow in huge pages from here on. Faulting it in 4 KB at a
/// time costs a sixth of the time that reading a large file takes.
void growHeapInHugePages();

} // namespace mirfix

#endif
