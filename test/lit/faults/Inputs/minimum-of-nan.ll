; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel < %s
; llvm.minimum gives a NaN if either operand is one. The legalizer leaves out
; that test as soon as it knows that the first is no NaN.
define float @minimum_of_nan(i32 %count, float %x) {
  %number = uitofp i32 %count to float
  %twice = fmul nnan float %number, 2.0
  %least = call float @llvm.minimum.f32(float %twice, float %x)
  ret float %least
}
