; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 -O0 -o - %s
; All six bytes of %x must reach the result.

define i48 @swap_of_halves(i48 %x) {
  %swapped = call i48 @llvm.bswap(i48 %x)
  ret i48 %swapped
}
