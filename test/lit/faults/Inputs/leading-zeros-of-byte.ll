; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
; Selection counts the leading zeros of the whole word, and does not take off
; the 24 that the byte does not have.
define i8 @leading_zeros_of_byte(i8 %x) {
  %count = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %none = icmp eq i8 %x, 0
  %result = select i1 %none, i8 -1, i8 %count
  ret i8 %result
}
