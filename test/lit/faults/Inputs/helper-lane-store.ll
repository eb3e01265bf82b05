; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -o - %s
; A helper lane must not store.

define amdgpu_ps void @helper_lane_store(ptr addrspace(1) %out, i32 %x) {
  %quad = call i32 @llvm.amdgcn.wqm.i32(i32 %x)
  store i32 %quad, ptr addrspace(1) %out
  ret void
}
