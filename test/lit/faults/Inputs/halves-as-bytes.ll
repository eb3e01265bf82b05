; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -global-isel -verify-machineinstrs < %s
; With true16, the combiner makes a COPY between two different types.
define amdgpu_kernel void @halves_as_bytes(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %halves = load <2 x i16>, ptr addrspace(1) %from
  %bytes = bitcast <2 x i16> %halves to <4 x i8>
  store <4 x i8> %bytes, ptr addrspace(1) %to
  ret void
}
