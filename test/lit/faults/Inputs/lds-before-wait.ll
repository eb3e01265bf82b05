; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o - %s
; The read must wait for the load, which has no alias scope and so may write anywhere.

define i32 @lds_before_wait(ptr addrspace(1) %from, ptr addrspace(3) inreg %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  %first = load i32, ptr addrspace(3) %to, !alias.scope !0
  ret i32 %first
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
