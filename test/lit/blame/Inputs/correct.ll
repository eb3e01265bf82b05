target triple = "amdgcn-amd-amdpal"

; The lanes must agree on the address in LDS, so llc may read just one.
define void @load_to_lds(ptr addrspace(1) %from, ptr addrspace(3) %to) {
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) %to, i32 4, i32 0, i32 0)
  ret void
}

; The same goes for an operand of an intrinsic that has no definition.
define i32 @consume(ptr addrspace(3) %counter) {
  %old = call i32 @llvm.amdgcn.ds.consume(ptr addrspace(3) %counter, i1 false)
  ret i32 %old
}

; The register has no value until the prologue gives it one.
define amdgpu_kernel void @flat_scratch(ptr addrspace(1) %out) {
  %base = call i64 @llvm.read_register(metadata !{!"flat_scratch"})
  store i64 %base, ptr addrspace(1) %out
  ret void
}

; $vgpr40 holds a result, so it is not saved.
define amdgpu_gfx <48 x i32> @many_results() {
  ret <48 x i32> zeroinitializer
}

; The shifts do nothing to a value in that range.
define i64 @wide_range(ptr addrspace(1) %from) {
  %value = load i64, ptr addrspace(1) %from, !range !{i64 -4096, i64 4096}
  %up = shl i64 %value, 30
  %down = ashr i64 %up, 30
  ret i64 %down
}

; The return address is spilled through the descriptor that the assembly names.
define void @clobbers_descriptor() {
  call void asm sideeffect "", "~{s0},~{s30}"()
  ret void
}

; The address is poison if %n is 0.
define amdgpu_kernel void @atomic_at_remainder(ptr addrspace(1) %at, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = urem i32 %id, %n
  %own = getelementptr inbounds i32, ptr addrspace(1) %at, i32 %index
  %pair = cmpxchg ptr addrspace(1) %own, i32 1, i32 %id monotonic monotonic
  ret void
}

; Selection writes the offset as -256.
define void @far_offset(ptr addrspace(3) %at, i32 %x, i32 %y) {
  %far = getelementptr i8, ptr addrspace(3) %at, i32 65280
  store i32 %x, ptr addrspace(3) %at
  store i32 %y, ptr addrspace(3) %far
  ret void
}

; The result is poison for an amount of 128 or more.
define i128 @wide_shift(i128 %x, i128 %amount) {
  %shifted = ashr i128 %x, %amount
  ret i128 %shifted
}

define ptr @not_null(ptr addrspace(3) %at) {
  %flat = call ptr @llvm.amdgcn.addrspacecast.nonnull(ptr addrspace(3) %at)
  ret ptr %flat
}

define i64 @scalar_intrinsic(i32 %x) {
  %doubled = call i64 @llvm.amdgcn.s.bitreplicate(i32 %x)
  ret i64 %doubled
}

; Nothing says what this gives for a negative number.
define float @clamped_root(float %x) {
  %root = call float @llvm.amdgcn.rsq.clamp(float %x)
  ret float %root
}

; The frame pointer gets its value from the prologue.
define void @reads_frame_pointer() {
  %old = call i32 asm sideeffect "", "={s33}"()
  call void @reads_frame_pointer()
  call void asm sideeffect "", "{s33}"(i32 %old)
  ret void
}

; At -O0 the count is read from a lane of a VGPR that nothing has written.
define amdgpu_kernel void @undefined_count(ptr addrspace(1) %at) {
entry:
  br label %loop
loop:
  %count = phi i32 [ poison, %entry ], [ %next, %again ]
  %next = add i32 %count, 1
  %done = icmp sgt i32 %next, 0
  br i1 %done, label %end, label %again
again:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %loaded = load volatile i32, ptr addrspace(1) %at
  %more = icmp ult i32 %loaded, %id
  br i1 %more, label %loop, label %end
end:
  ret void
}

; From gfx11 on, llc itself sends this message to give up the VGPRs.
define amdgpu_ps void @message() {
  call void @llvm.amdgcn.s.sendmsg(i32 3, i32 0)
  ret void
}

; The result is approximate, so a denormal may count as 0.
define float @quick_root(float %x) {
  %root = call afn float @llvm.sqrt(float %x)
  ret float %root
}

; The lanes must agree on the offset.
define void @semaphore(i32 %count, i32 %offset) {
  call void @llvm.amdgcn.ds.gws.init(i32 %count, i32 %offset)
  ret void
}

; The scheduler moves the store ahead of the write to the stack pointer.
define amdgpu_kernel void @dynamic_array(i32 %count) "target-features"="+enable-flat-scratch" {
  %array = alloca i32, i32 %count, align 128, addrspace(5)
  store volatile i32 10, ptr addrspace(5) %array
  ret void
}

; The vote sees whatever the lanes that are not active left in the mask.
define amdgpu_ps float @vote(i32 %x, float %y) {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %clear, label %join
clear:
  br label %join
join:
  %keep = phi i1 [ true, %entry ], [ false, %clear ]
  %any = call i1 @llvm.amdgcn.wqm.vote(i1 %keep)
  %result = select i1 %any, float %y, float 0.0
  ret float %result
}

; A demoted lane goes on to help its quad.
define amdgpu_ps float @helper(i1 %done, i32 %x) {
entry:
  br i1 %done, label %demote, label %join
demote:
  call void @llvm.amdgcn.wqm.demote(i1 false)
  br label %join
join:
  %live = call i1 @llvm.amdgcn.live.mask()
  %mark = select i1 %live, i32 0, i32 %x
  %next = call i32 @llvm.amdgcn.mov.dpp(i32 %mark, i32 85, i32 15, i32 15, i1 true)
  %whole = call i32 @llvm.amdgcn.wqm(i32 %next)
  %result = bitcast i32 %whole to float
  ret float %result
}
