; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 -O0 -o - %s
; The last pair of SGPRs that the function may use holds the stack pointer.

declare void @callee()

define void @exec_in_stack_pointer(i1 inreg %again) "amdgpu-num-sgpr"="41" {
entry:
  call void @callee()
  br i1 %again, label %twice, label %end
twice:
  call void @callee()
  br label %end
end:
  ret void
}
