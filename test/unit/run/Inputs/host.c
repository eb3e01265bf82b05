// Runs the kernels on the host. KERNELS lists them, as K(name). It reads `in` and
// `real` from standard input, and writes each kernel's `out` to standard output.

#include <stdio.h>
#include <string.h>
#include <ucontext.h>

enum { Items = 192, GroupSize = 96 };

// clang gives each OpenCL kernel an ordinary function of this name.
typedef void Kernel(unsigned *, const unsigned *, const float *, unsigned);
#define K(NAME) Kernel __clang_ocl_kern_imp_##NAME;
KERNELS
#undef K
#define K(NAME) __clang_ocl_kern_imp_##NAME,
static Kernel *const Kernels[] = {KERNELS};

static _Alignas(16) unsigned Out[4 * Items], In[Items];
static float Real[Items];
static unsigned Current, Group, Item, Running;
static ucontext_t Scheduler, Contexts[GroupSize];
static char Stacks[GroupSize][1 << 16];

unsigned host_local_id(void) { return Item; }
unsigned host_group_id(void) { return Group; }
unsigned host_group_size(void) { return GroupSize; }
void host_barrier(void) { swapcontext(&Contexts[Item], &Scheduler); }

static void runItem(void) {
  Kernels[Current](Out, In, Real, Items);
  --Running;
}

static void runGroup(void) {
  for (Item = 0; Item < GroupSize; ++Item) {
    getcontext(&Contexts[Item]);
    Contexts[Item].uc_stack = (stack_t){.ss_sp = Stacks[Item], .ss_size = sizeof(Stacks[0])};
    Contexts[Item].uc_link = &Scheduler;
    makecontext(&Contexts[Item], runItem, 0);
  }
  // All work-items pass the same barriers, so they end in the same round.
  for (Running = GroupSize; Running;)
    for (Item = 0; Item < GroupSize; ++Item)
      swapcontext(&Scheduler, &Contexts[Item]);
}

int main(void) {
  if (fread(In, sizeof(In), 1, stdin) != 1 || fread(Real, sizeof(Real), 1, stdin) != 1)
    return 1;
  for (; Current < sizeof(Kernels) / sizeof(Kernels[0]); ++Current) {
    memset(Out, 0, sizeof(Out));
    for (Group = 0; Group < Items / GroupSize; ++Group)
      runGroup();
    fwrite(Out, sizeof(Out), 1, stdout);
  }
}
