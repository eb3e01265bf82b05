; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
; The result is the carry of adding a bit to the wrapped sum a + b. Selection
; adds all three at once, so the carry is also set if a + b wraps.
define i1 @carry_of_sum(i32 %a, i32 %b, i32 %c, i32 %d) {
  %sum = add i32 %a, %b
  %low = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %c, i32 %d)
  %bit = extractvalue { i32, i1 } %low, 1
  %in = zext i1 %bit to i32
  %high = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %sum, i32 %in)
  %out = extractvalue { i32, i1 } %high, 1
  ret i1 %out
}
