// Tunes the C library's allocator for a process that builds a large heap fast.

#ifndef MIRFIX_TOOL_SHORTCUTS_HEAP_H
#define MIRFIX_TOOL_SHORTCUTS_HEAP_H

namespace mirfix {

/// Makes the heap grow in huge pages from here on, which saves page faults.
void tuneHeap();

} // namespace mirfix

#endif
