; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -O0 -verify-machineinstrs < %s
; The size turns out to be 0 during selection. The stack pointer still counts as
; divergent, and comes back from a VGPR.

define void @empty_alloca(i32 %index) {
  %size = extractelement <4 x i32> zeroinitializer, i32 %index
  %array = alloca [64 x i8], i32 %size, align 8, addrspace(5)
  br label %next

next:
  store i8 1, ptr addrspace(5) %array
  ret void
}
