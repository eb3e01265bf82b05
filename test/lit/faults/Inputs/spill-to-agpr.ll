; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O0 < %s
; A callee must keep the inactive lanes of every vector register. Here all the
; lanes of an AGPR take a spill, and the prologue does not save them.
define i32 @spill_to_agpr(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %then, label %end

then:
  br label %end

end:
  %result = phi i32 [ 1, %then ], [ 2, %entry ]
  ret i32 %result
}
