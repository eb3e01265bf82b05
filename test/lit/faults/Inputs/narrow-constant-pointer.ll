; RUN: llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1030 -O0 < %s
; Selection copies the pointer of 32 bits to a register of 64, and no
; instruction can do that.

define amdgpu_kernel void @narrow_constant_pointer(ptr addrspace(6) %in, ptr addrspace(1) %out) {
  %x = load i16, ptr addrspace(6) %in, align 4
  store i16 %x, ptr addrspace(1) %out
  ret void
}
