; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -o - %s
; The load must be made once.

define <2 x i16> @volatile_load_twice(ptr addrspace(1) %from, <2 x i16> %old) {
  %half = load volatile i16, ptr addrspace(1) %from
  %new = insertelement <2 x i16> %old, i16 %half, i32 0
  ret <2 x i16> %new
}
