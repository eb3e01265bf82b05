; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel -verify-machineinstrs < %s
; A lane mask of the inner loop ends up in a VGPR, and is copied to an SGPR.
define void @loop_in_loop(i1 %leaves) {
entry:
  br label %inner
inner:
  br i1 %leaves, label %outer, label %inner
outer:
  br i1 false, label %end, label %inner
end:
  ret void
}
