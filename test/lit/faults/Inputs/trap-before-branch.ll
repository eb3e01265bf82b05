; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -verify-machineinstrs -o - %s
; The trap splits its block between a compare and the branch that reads SCC.

define void @trap_before_branch(i32 inreg %x, ptr addrspace(1) %out) {
entry:
  %zero = icmp eq i32 %x, 0
  call void @llvm.trap()
  br i1 %zero, label %store, label %end
store:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
