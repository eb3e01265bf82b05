; Each function leaves something open that selection makes use of.

declare float @sets_mode()

define float @after_strict_call(float %x) strictfp {
  %y = call float @sets_mode() strictfp
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %x, float %y, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %sum
}

define void @odd_width(ptr addrspace(1) %out, ptr addrspace(1) %in, i33 %limit) {
  %x = load i33, ptr addrspace(1) %in
  %most = call i33 @llvm.umax.i33(i33 %x, i33 %limit)
  %low = trunc i33 %most to i32
  store i32 %low, ptr addrspace(1) %out
  ret void
}

define <4 x i32> @past_the_end(<4 x i32> %x) {
  %slot = alloca <4 x i32>, addrspace(5)
  store volatile <4 x i32> %x, ptr addrspace(5) %slot
  %middle = getelementptr i8, ptr addrspace(5) %slot, i32 8
  %y = load volatile <4 x i32>, ptr addrspace(5) %middle, align 8
  ret <4 x i32> %y
}

define amdgpu_kernel void @partial_wave(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) !reqd_work_group_size !{i32 65, i32 1, i32 1} {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %item, 6
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %wave
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %wave
  %x = load i32, ptr addrspace(1) %from
  store i32 %x, ptr addrspace(1) %to
  ret void
}

define amdgpu_ps float @varying_m0(i32 %m0, float %x) {
  %y = call float @llvm.amdgcn.interp.p1(float %x, i32 0, i32 0, i32 %m0)
  ret float %y
}

define <4 x bfloat> @vector_of_bfloat(ptr addrspace(1) %in) {
  %x = load <4 x bfloat>, ptr addrspace(1) %in
  ret <4 x bfloat> %x
}

define amdgpu_gfx <40 x i32> @huge_result(i32 %x) "amdgpu-num-vgpr"="32" {
  %all = insertelement <40 x i32> zeroinitializer, i32 %x, i32 3
  ret <40 x i32> %all
}
