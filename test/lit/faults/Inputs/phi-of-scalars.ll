; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -o - %s
; Both inputs of the PHI are the same in all lanes, but the branch is not.

define amdgpu_kernel void @phi_of_scalars(ptr addrspace(1) %out, ptr addrspace(4) %in) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %load, label %store
load:
  %loaded = load i32, ptr addrspace(4) %in
  br label %store
store:
  %value = phi i32 [ 0, %entry ], [ %loaded, %load ]
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %value, ptr addrspace(1) %own
  ret void
}
