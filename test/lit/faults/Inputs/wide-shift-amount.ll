; RUN: llc -mtriple=amdgcn -mcpu=gfx90a -global-isel < %s
; The combiner makes a shift of the select, with an amount of 64 bits. This
; stops libclc's pow.
define <2 x i64> @wide_shift_amount(<2 x i1> %clears) {
  %chosen = select <2 x i1> %clears, <2 x i64> zeroinitializer, <2 x i64> splat (i64 2)
  ret <2 x i64> %chosen
}
