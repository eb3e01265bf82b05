#include "tool/shortcuts/Heap.h"

#include <cstdint>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mirfix {

void tuneHeap() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr size_t HugePage = 2 << 20, Reserve = 1 << 30;
  // Large blocks come from the heap too, and freed memory stays for reuse.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, -1);
  // A block larger than what is left moves the end of the heap by the reserve,
  // which is only address space. If that is refused, so is the block.
  mallopt(M_TOP_PAD, Reserve);
  char *volatile Block = static_cast<char *>(malloc(2 * HugePage));
  mallopt(M_TOP_PAD, HugePage);
  if (Block) {
    char *Start = Block + -reinterpret_cast<uintptr_t>(Block) % HugePage;
    madvise(Start, static_cast<char *>(sbrk(0)) - Start, MADV_HUGEPAGE);
  }
  free(Block);
#endif
}

} // namespace mirfix
