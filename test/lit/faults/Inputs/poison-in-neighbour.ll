; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
; An element that does not fit is poison, but the others are not. Selection
; packs the bytes without masking them, so it spoils its neighbours.
define <4 x i8> @poison_in_neighbour(<4 x float> %x) {
  %bytes = fptoui <4 x float> %x to <4 x i8>
  ret <4 x i8> %bytes
}
