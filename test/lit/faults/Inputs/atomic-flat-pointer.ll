; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel < %s
; No pattern selects an atomic load whose value is a flat pointer.
define ptr @atomic_flat_pointer(ptr %from) {
  %pointer = load atomic ptr, ptr %from monotonic, align 8
  ret ptr %pointer
}
