; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel < %s
; M0 counts registers of 32 bits. Selection gives it the index of an element of
; 64 bits as it is.
define amdgpu_ps <2 x i32> @wide_element_index(<8 x i64> inreg %all, i32 inreg %index) {
  %element = extractelement <8 x i64> %all, i32 %index
  %halves = bitcast i64 %element to <2 x i32>
  ret <2 x i32> %halves
}
