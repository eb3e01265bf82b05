; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel < %s
; A uniform condition that is read after a divergent loop leaves a G_PHI of lane
; masks, which nothing lowers.
define amdgpu_ps void @condition_after_loop(i1 %leaves, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ 1, %latch ]
  %first = icmp eq i32 %round, 0
  br i1 %first, label %latch, label %after
latch:
  br i1 %leaves, label %after, label %loop
after:
  br i1 %first, label %store, label %end
store:
  store i32 1, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
