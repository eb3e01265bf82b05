; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -o - %s
; The stack pointer counts the bytes of all lanes, and a pointer those of one.

define ptr addrspace(5) @dynamic_alloca(i32 inreg %words) {
  %object = alloca i32, i32 %words, addrspace(5)
  ret ptr addrspace(5) %object
}
