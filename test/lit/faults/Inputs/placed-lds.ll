; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -o - %s
; The variable has an address, so a function that is no kernel may use it.

@shared = addrspace(3) global i32 poison, !absolute_symbol !{i32 0, i32 1}

define void @placed_lds(i32 %x) {
  store i32 %x, ptr addrspace(3) @shared
  ret void
}
