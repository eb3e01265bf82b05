@fixed = internal addrspace(3) global [3 x i8] poison
@sized_by_launch = external addrspace(3) global [0 x i64]

define amdgpu_kernel void @alone(i32 %i, i64 %x) {
  %p = getelementptr i64, ptr addrspace(3) @sized_by_launch, i32 %i
  store i64 %x, ptr addrspace(3) %p
  ret void
}

define amdgpu_kernel void @after_others(i32 %i, i64 %x) {
  %q = getelementptr i8, ptr addrspace(3) @fixed, i32 %i
  store i8 1, ptr addrspace(3) %q
  store i64 %x, ptr addrspace(3) getelementptr (i64, ptr addrspace(3) @sized_by_launch, i32 5)
  ret void
}
