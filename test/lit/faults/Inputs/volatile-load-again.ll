; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -o - %s
; No SGPR survives the assembly, but the load must still be made once.

define amdgpu_kernel void @volatile_load_again() "amdgpu-num-sgpr"="14" {
  %word = load volatile i32, ptr addrspace(4) poison
  call void asm sideeffect "", "s"(i32 %word)
  call void asm sideeffect "", "~{s[0:3]},~{s[4:7]},~{s[8:11]},~{s[12:15]},~{vcc}"()
  call void asm sideeffect "", "s"(i32 %word)
  ret void
}
