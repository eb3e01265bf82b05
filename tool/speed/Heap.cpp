#include "tool/speed/Heap.h"

#include <cstdint>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mirfix {

void growHeapInHugePages() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr size_t HugePage = 2 << 20, Reserve = 96 << 20;
  // Large blocks come from the heap too, and freed memory stays for reuse.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
  mallopt(M_TOP_PAD, Reserve);
  // A block larger than what is left moves the end of the heap by the reserve.
  void *volatile Block = malloc(2 * HugePage);
  auto Start = (reinterpret_cast<uintptr_t>(Block) + HugePage) & -HugePage;
  free(Block);
  madvise(reinterpret_cast<void *>(Start),
          reinterpret_cast<uintptr_t>(sbrk(0)) - Start, MADV_HUGEPAGE);
#endif
}

} // namespace mirfix
