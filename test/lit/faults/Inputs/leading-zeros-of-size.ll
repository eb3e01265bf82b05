; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel < %s
; Selection folds the fabs into V_FFBH_U32, which has no modifiers, and so
; drops it. libclc's logb is then wrong for negative denormals.
define i32 @leading_zeros_of_size(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  %bits = bitcast float %size to i32
  %count = call i32 @llvm.ctlz.i32(i32 %bits, i1 false)
  ret i32 %count
}
