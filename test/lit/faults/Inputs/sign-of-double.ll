; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -O0 < %s
; With true16, the upper word of the double is copied to a register of 16 bits
; before its sign is shifted down.

define half @sign_of_double(half %size, double %sign) {
  %narrow = fptrunc double %sign to half
  %result = call half @llvm.copysign.f16(half %size, half %narrow)
  ret half %result
}
