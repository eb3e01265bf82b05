; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s
; 1.5 rounds to 1, which fits. Selection only compares with 1.0.
define i1 @float_to_bit(float %x) {
  %bit = fptoui float %x to i1
  ret i1 %bit
}
