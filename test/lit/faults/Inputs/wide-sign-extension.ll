; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -global-isel -o - %s
; The upper word must come from the upper word of %x.

define i64 @wide_sign_extension(i64 %x) {
  %low = trunc i64 %x to i48
  %wide = sext i48 %low to i64
  ret i64 %wide
}
