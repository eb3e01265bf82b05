; The first scope that the file names is gone by the time that llc prints MIR, so
; the others have other numbers when that is read.
define amdgpu_kernel void @renumbered_scope(ptr addrspace(1) %p) {
entry:
  br label %live
dead:
  fence syncscope("wavefront") release
  br label %live
live:
  store i32 1, ptr addrspace(1) %p
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_kernel void @only_lds(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  fence syncscope("agent") release, !mmra !{!"amdgpu-synchronize-as", !"local"}
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_kernel void @only_global(ptr addrspace(3) %p) {
  store i32 1, ptr addrspace(3) %p
  fence syncscope("workgroup") release, !mmra !{!"amdgpu-synchronize-as", !"global"}
  call void @llvm.amdgcn.s.barrier()
  ret void
}
