; RUN: llc -mtriple=amdgcn -mcpu=gfx90a < %s
; fneg only flips the sign, but selection makes an addition of it, which quiets
; a NaN and may flush a denormal.
define <2 x i32> @negated_pair(<2 x float> %pair) {
  %size = call <2 x float> @llvm.fabs.v2f32(<2 x float> %pair)
  %negated = fneg <2 x float> %size
  %bits = bitcast <2 x float> %negated to <2 x i32>
  ret <2 x i32> %bits
}
