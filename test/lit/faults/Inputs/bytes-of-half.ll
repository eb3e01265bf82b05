; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -verify-machineinstrs < %s
; With true16, selection copies a register of 32 bits to one of 64.
define amdgpu_kernel void @bytes_of_half(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load half, ptr addrspace(1) %in, align 1
  %bytes = bitcast half %x to <2 x i8>
  %spread = shufflevector <2 x i8> %bytes, <2 x i8> poison, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  store <8 x i8> %spread, ptr addrspace(1) %out
  ret void
}
