target triple = "amdgcn-amd-amdhsa"

@counter = addrspace(1) global i32 40

define amdgpu_kernel void @saxpy(ptr addrspace(1) %y, ptr addrspace(1) %x, float %a, i32 %n) #0 {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %size.at = getelementptr i8, ptr addrspace(4) %hidden, i32 12
  %size.16 = load i16, ptr addrspace(4) %size.at
  %size = zext i16 %size.16 to i32
  %first = mul i32 %group, %size
  %i = add i32 %first, %item
  %inside = icmp ult i32 %i, %n
  br i1 %inside, label %work, label %end
work:
  %p = getelementptr float, ptr addrspace(1) %x, i32 %i
  %q = getelementptr float, ptr addrspace(1) %y, i32 %i
  %u = load float, ptr addrspace(1) %p
  %v = load float, ptr addrspace(1) %q
  %r = call float @llvm.fma.f32(float %a, float %u, float %v)
  store float %r, ptr addrspace(1) %q
  br label %end
end:
  ret void
}

; Each work-item of a 4 by 2 by 2 grid stores the digits of its ids.
define amdgpu_kernel void @ids(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workgroup.id.z()
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %width.at = getelementptr i8, ptr addrspace(4) %packet, i32 12
  %width = load i32, ptr addrspace(4) %width.at
  %z2 = shl i32 %z, 1
  %row = add i32 %z2, %y
  %start = mul i32 %row, %width
  %i = add i32 %start, %x
  %tens = mul i32 %y, 10
  %hundreds = mul i32 %z, 100
  %upper = add i32 %tens, %hundreds
  %digits = add i32 %upper, %x
  %p = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %digits, ptr addrspace(1) %p
  ret void
}

; Each work-item gets its neighbour's value through LDS, plus a variable's.
define amdgpu_kernel void @neighbours(ptr addrspace(1) %data, ptr addrspace(3) %tile, <2 x i32> %pair) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %data, i32 %i
  %own = load i32, ptr addrspace(1) %p
  %q = getelementptr i32, ptr addrspace(3) %tile, i32 %i
  store i32 %own, ptr addrspace(3) %q
  call void @llvm.amdgcn.s.barrier()
  %r = getelementptr i32, ptr addrspace(3) %q, i32 1
  %next = load i32, ptr addrspace(3) %r
  %base = load i32, ptr addrspace(1) @counter
  %second = extractelement <2 x i32> %pair, i32 1
  %sum = add i32 %next, %base
  %all = add i32 %sum, %second
  store i32 %all, ptr addrspace(1) %p
  ret void
}

; Each work-item stores the values that it gets from other lanes.
define amdgpu_kernel void @lanes(ptr addrspace(1) %out) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %reversed = call i32 @llvm.amdgcn.mov.dpp8.i32(i32 %i, i32 342391)
  %across = call i32 @llvm.amdgcn.permlanex16.i32(i32 0, i32 %i, i32 1985229328, i32 -19088744, i1 false, i1 false)
  %tripled = mul i32 %i, 12
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %tripled, i32 %i)
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 %tripled, i32 %i)
  %a = insertelement <4 x i32> poison, i32 %reversed, i32 0
  %b = insertelement <4 x i32> %a, i32 %across, i32 1
  %c = insertelement <4 x i32> %b, i32 %pulled, i32 2
  %d = insertelement <4 x i32> %c, i32 %pushed, i32 3
  %p = getelementptr <4 x i32>, ptr addrspace(1) %out, i32 %i
  store <4 x i32> %d, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @clock(ptr addrspace(1) %out) {
  %now = call i64 @llvm.readcyclecounter()
  store i64 %now, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @echo(ptr addrspace(1) %data) {
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,128" }
