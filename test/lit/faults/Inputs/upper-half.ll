; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -global-isel -o - %s
; Both halves of the result must be the upper half of %pair.

define <2 x i16> @upper_half(<2 x i16> inreg %pair) {
  %both = shufflevector <2 x i16> %pair, <2 x i16> poison, <2 x i32> <i32 1, i32 1>
  ret <2 x i16> %both
}
