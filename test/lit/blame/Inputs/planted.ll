; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s
define i32 @innocent(i32 %x) {
  %y = xor i32 %x, 77
  ret i32 %y
}

define i32 @planted(i32 %x) {
  %y = xor i32 %x, 1234
  ret i32 %y
}
