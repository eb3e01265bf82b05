// Cuts the ties between the functions and the IR section, then removes the IR
// that nothing needs any more. The steps are in ir/.

#include "tool/tidy/FileCheckRule.h"
#include "tool/tidy/TidyPasses.h"
#include "tool/tidy/ir/Names.h"
#include "tool/tidy/ir/Section.h"

namespace mirfix {

static Error dropIR(TextRewriter &R) {
  // llc prints the IR section and every name in it.
  if (whatToPreserve(R) != Preserve::Meaning)
    return Error::success();
  Expected<IRUses> Uses = dropIRNames(R);
  if (!Uses)
    return Uses.takeError();
  shrinkIRSection(R, *Uses);
  return Error::success();
}

const TextPass DropIRPass = {
    {"drop-ir", "Remove IR names, unused IR, and the IR section if it can go",
     R"(Removes IR names from block labels, stack objects and memory operands, then
unused IR and metadata, then the IR section itself. What matters stays: calling
conventions, attributes that affect code generation, the globals and callees in
use, each memory operand's size, alignment, address space and ordering, and the
target unless a RUN line gives it. So does the IR that decides which instructions
llc selects, or how it describes a kernel's arguments. It leaves a file with
FileCheck lines alone unless --test is given.
)",
     R"(--- |
  define amdgpu_ps void @f(ptr addrspace(1) %out) #0 {
  entry:
    store i32 0, ptr addrspace(1) %out, !tbaa !0
    ret void
  }
  declare void @unused()
  attributes #0 = { nounwind }
  !0 = !{!1, !1, i64 0}
  !1 = !{!"int", !2}
  !2 = !{!"root"}
...
---
name: f
body: |
  bb.0.entry:
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec :: (store (s32) into %ir.out, !tbaa !0)
)",
     R"(--- |
  define amdgpu_ps void @f(ptr addrspace(1) %out) { unreachable }
...
---
name: f
body: |
  bb.0:
    GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 0, 0, implicit $exec :: (store (s32), addrspace 1)
)"},
    dropIR};

} // namespace mirfix
