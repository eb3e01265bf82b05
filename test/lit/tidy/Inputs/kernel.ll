target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [64 x i32] poison

declare void @callee(ptr)

define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %n) "amdgpu-waves-per-eu"="2,4" {
entry:
  %slot = alloca i32, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %few = icmp ult i32 %id, %n
  br i1 %few, label %"then, maybe", label %end

"then, maybe":
  %at = getelementptr i32, ptr addrspace(3) @lds, i32 %id
  %value = load i32, ptr addrspace(3) %at
  store volatile i32 %value, ptr addrspace(5) %slot
  fence syncscope("workgroup") release, !mmra !0
  store i32 %value, ptr addrspace(1) %out
  br label %end

end:
  ret void
}

define float @caller(ptr %p, float %x, float %y) {
  call void @callee(ptr %p)
  %z = load float, ptr %p
  %quotient = fdiv float %x, %y
  %less = fcmp olt float %quotient, %z
  %result = select i1 %less, float %x, float %z
  ret float %result
}

!0 = !{!"amdgpu-synchronize-as", !"local"}
