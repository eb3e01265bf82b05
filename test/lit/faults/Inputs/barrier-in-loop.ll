; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -o - %s
; From the second iteration on, the release must wait for the store of the one before.

define amdgpu_kernel void @barrier_in_loop(ptr addrspace(3) %to, i32 %count) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %count, %entry ], [ %next, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store i32 %i, ptr addrspace(3) %to
  %next = lshr i32 %i, 1
  %again = icmp ne i32 %next, 0
  br i1 %again, label %loop, label %exit

exit:
  ret void
}
