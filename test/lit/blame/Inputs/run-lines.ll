; RUN: llc -mtriple=amdgcn -mcpu gfx900 @flags -O1 -load=./evil.so --load-pass-plugin evil.so \
; RUN:   -pass-remarks-output=written -stats-file=1 -time-trace -debug-only=isel \
; RUN:   -amdgpu-load-store-vectorizer=0 -o written %s; touch ran
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -O1 -amdgpu-load-store-vectorizer=0 %s -o %t
; RUN: llc -mtriple=r600 < %s
; RUN: not llc -mtriple=amdgcn -mcpu=gfx1010 < %s
; RUN: sed s/a/b/ %s | llc -mtriple=amdgcn -mcpu=gfx1010
; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 '-mattr=+$(touch ran)' -O0 < %s
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -needs-assertions < %s
define i32 @f(i32 %x) {
  ret i32 %x
}
