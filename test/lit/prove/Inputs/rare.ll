; Each kernel stores MARK for one 32-bit input.
target triple = "amdgcn-amd-amdhsa"

define internal i32 @mark(i32 %x) alwaysinline {
  %product = mul i32 %x, 61
  %mixed = xor i32 %product, 1515870810
  %sum = add i32 %mixed, 305419896
  %half = lshr i32 %sum, 16
  %hash = xor i32 %sum, %half
  %rare = icmp eq i32 %hash, 7
  %result = select i1 %rare, i32 MARK, i32 %x
  ret i32 %result
}

define amdgpu_kernel void @guarded(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %inside = icmp ult i32 %group, %n
  %inner = icmp ne i32 %group, 0
  %works = and i1 %inside, %inner
  br i1 %works, label %work, label %done
work:
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %group
  %x = load i32, ptr addrspace(1) %from
  %y = call i32 @mark(i32 %x)
  store i32 %y, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

define amdgpu_kernel void @scaled(ptr addrspace(3) %tile, ptr addrspace(1) %out, float %scale) {
  call void @llvm.amdgcn.s.barrier()
  %x = load i32, ptr addrspace(3) %tile
  %y = call i32 @mark(i32 %x)
  %float = uitofp i32 %y to float
  %product = fmul float %float, %scale
  store float %product, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @summed(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%more, %loop]
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %i
  %x = load i32, ptr addrspace(1) %from
  %y = call i32 @mark(i32 %x)
  %more = add i32 %sum, %y
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store i32 %more, ptr addrspace(1) %out
  ret void
}
