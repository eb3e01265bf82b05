; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
; Selection takes the vector for one wide number, and flips only its last sign.
; This spoils libclc's sin and cos.

define <3 x float> @negated_vector(<3 x i32> %x, <3 x i32> %y, <3 x float> %z) {
  %c = icmp ugt <3 x i32> %x, splat (i32 1061683200)
  %d = icmp ult <3 x i32> %y, splat (i32 11429479)
  %some = select <3 x i1> %d, <3 x i32> %x, <3 x i32> zeroinitializer
  %bits = select <3 x i1> %c, <3 x i32> splat (i32 1049624576), <3 x i32> %some
  %float = bitcast <3 x i32> %bits to <3 x float>
  %negated = fneg <3 x float> %float
  %sum = call <3 x float> @llvm.fma.v3f32(<3 x float> %z, <3 x float> %z, <3 x float> %negated)
  %rest = fsub <3 x float> splat (float 1.0), %float
  %product = fmul <3 x float> %sum, %rest
  ret <3 x float> %product
}
